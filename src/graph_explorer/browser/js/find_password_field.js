// Whether a password field is on show, and whether something is typed in it. What is typed never leaves the page.
() => {
  const fieldsIn = (root) =>
    [...root.querySelectorAll("*")].flatMap((element) =>
      element.shadowRoot ? fieldsIn(element.shadowRoot) : element.matches("input[type=password]") ? [element] : [],
    );
  const shown = fieldsIn(document).filter((field) => field.checkVisibility());
  return shown.some((field) => field.value) ? "filled" : shown.length ? "empty" : "none";
}
