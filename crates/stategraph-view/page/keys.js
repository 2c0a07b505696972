// The keys. Each presses or enters the control that names it in `aria-keyshortcuts`.

/** @param {EventTarget | null} target */
const takesText = (target) => target instanceof Element && target.matches("select, input:not([type=checkbox], [type=range])");

export function setUpKeys() {
  /** @type {Map<string, HTMLElement>} */
  const controls = new Map();
  for (const control of document.querySelectorAll("[aria-keyshortcuts]")) {
    const keys = control.ariaKeyShortcuts?.split(" ") ?? [];
    if (!(control instanceof HTMLElement)) continue;
    control.title += ` (${keys[0]})`;
    for (const key of keys) controls.set(key.toLowerCase(), control);
  }
  addEventListener("keydown", (event) => {
    const control = controls.get(event.key?.toLowerCase());
    if (!control?.checkVisibility() || takesText(event.target) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    if (control instanceof HTMLInputElement) control.focus();
    else control.click();
  });
}
