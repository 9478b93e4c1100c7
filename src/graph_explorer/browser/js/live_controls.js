// Runs in an isolated world of each frame of a live view. Chromium draws lists and pickers outside the page's
// picture, so this keeps them shut and reports them, for the explorer to draw. It never reports a key.
(() => {
  const PICKERS = ["date", "time", "datetime-local", "month", "week", "color"];
  const tell = (kind, details) => report(JSON.stringify({ kind, ...details }));
  const targetOf = (event) => event.composedPath()[0];
  const isDropDown = (element) =>
    element instanceof HTMLSelectElement &&
    !(element.multiple || element.size > 1 || getComputedStyle(element).appearance === "base-select");
  const hasPicker = (element) =>
    element instanceof HTMLInputElement && PICKERS.includes(element.type) && !element.readOnly;
  let asking, options, cursor;

  function ask(event) {
    asking = targetOf(event);
    if (asking.matches(":disabled")) return;
    event.preventDefault();
    asking.focus();
    if (hasPicker(asking)) return tell("prompt", { type: "picker", text: asking.type, value: asking.value });
    options = [...asking.options].filter((each) => getComputedStyle(each).display !== "none");
    tell("prompt", {
      type: "select",
      value: String(options.findIndex((each) => each.selected)),
      options: options.map((each) => ({
        label: each.label.toWellFormed(),
        group: each.closest("optgroup")?.label.toWellFormed() ?? "",
        disabled: each.matches(":disabled"),
      })),
    });
  }

  globalThis.choose = (value) => {
    const [element, property, chosen] = hasPicker(asking) ? [asking, "value", value] : [options[value], "selected", true];
    if (element[property] === chosen || element.matches(":disabled")) return;
    element[property] = chosen;
    asking.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    asking.dispatchEvent(new Event("change", { bubbles: true }));
  };

  function focused() {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element;
  }

  // Returns whether the page took the text itself, as a row of boxes for a one-time code does.
  globalThis.offerPaste = (text) => {
    if (!document.hasFocus() || !focused() || focused().matches("iframe, frame")) return false;
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", text);
    const init = { clipboardData, bubbles: true, cancelable: true, composed: true };
    return !focused().dispatchEvent(new ClipboardEvent("paste", init));
  };

  function copy() {
    const text = String(getSelection()).toWellFormed();
    if (text && focused()?.type !== "password" && navigator.userActivation.isActive) tell("copied", { text });
  }

  const listeners = Object.entries({
    focusin: () => tell("focus"),
    mousedown(event) {
      tell("focus");
      if (event.button === 0 && isDropDown(targetOf(event))) ask(event);
    },
    click: (event) => hasPicker(targetOf(event)) && ask(event),
    keydown(event) {
      if (event.ctrlKey || event.metaKey) return tell("focus");
      const opens = event.key === " " || event.key === "F4" || (event.altKey && /^Arrow(Up|Down)$/.test(event.key));
      const target = targetOf(event);
      if (isDropDown(target) ? opens || event.key === "Enter" : hasPicker(target) && opens) ask(event);
    },
    mouseover(event) {
      const last = cursor;
      cursor = getComputedStyle(targetOf(event)).cursor.split(" ").at(-1);
      if (cursor !== last || !event.relatedTarget) tell("cursor", { text: cursor });
    },
    copy,
    cut: copy,
  }).map(([type, listen]) => [type, (event) => event.isTrusted && listen(event)]);
  const arm = () => listeners.forEach(([type, listen]) => window.addEventListener(type, listen, true));
  arm();
  new MutationObserver(arm).observe(document, { childList: true }); // document.open() drops every listener
})();
