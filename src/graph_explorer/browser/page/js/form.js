// Filling in the controls of a search form.

const SET_WHOLE = new Set(["date", "month", "week", "time", "datetime-local", "range", "color", "hidden"]);
const NOT_FILLED = new Set(["password", "file", "submit", "button", "image", "reset"]);
let filling = null;

const sameText = (one, other) => collapse(one).localeCompare(collapse(other), "en", { sensitivity: "base" }) === 0;

function announceChange(control) {
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  return "changed";
}

// Says "type" when the control has the focus and awaits the keyboard, "changed" or "unchanged" when it is done,
// and otherwise what is wrong.
function fillControl(selector, value) {
  const matches = select(selector).filter((each) => each.matches("input, select, textarea") || each.isContentEditable);
  // A styled list or tick box hides the real control.
  const control = (filling = matches.find(isShown) ?? matches[0]);
  if (!control || NOT_FILLED.has(control.type)) return "not_a_control";
  control.form?.matches("[target=_blank]") && control.form.removeAttribute("target");
  if (control.localName === "select") {
    const options = [...control.options];
    const option = options.find((each) => each.value === value)
      ?? options.find((each) => sameText(each.value, value) || sameText(each.label, value));
    if (!option) return "no_option";
    if (option.selected) return "unchanged";
    control.selectedIndex = option.index;
    return announceChange(control);
  }
  if (control.type === "checkbox" || control.type === "radio") {
    const isSwitch = /^(true|yes|on|false|no|off)$/i.test(value);
    const box = matches.find((each) => sameText(each.value, value)) ?? (isSwitch ? control : null);
    if (!box) return "no_option";
    if (box.checked === (box.type === "radio" || !/^(false|no|off)$/i.test(value))) return "unchanged";
    box.click();
    return "changed";
  }
  if (SET_WHOLE.has(control.type)) {
    control.value = value;
    return control.value === value ? announceChange(control) : "no_option";
  }
  control.focus();
  if (control.getRootNode().activeElement !== control) return "not_a_control";
  if (control.isContentEditable) getSelection().selectAllChildren(control);
  else control.select();
  return "type";
}

const typedText = () => filling.value ?? filling.textContent;

function focusControl(selector) {
  select(selector).find(isShown)?.focus();
}
