// Building the page. Strings become text nodes, never markup.

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} #${id}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} T
 * @param {T} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function make(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/**
 * Leaves equal text alone, so that a selection in it survives.
 * @param {Element} node
 * @param {string} text
 */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {number} share From 0 to 1. */
export const percent = (share) => `${(Math.min(1, share || 0) * 100).toFixed(1)}%`;

/**
 * A list whose rows last as long as their keys, so that clicks and focus outlive updates.
 * @template T
 * @param {HTMLElement} parent
 * @param {(item: T) => string} keyOf
 * @param {(item: T) => {node: HTMLElement, update?: (item: T) => void}} create
 * @returns {(items: T[]) => void}
 */
export function list(parent, keyOf, create) {
  /** @type {Map<string, ReturnType<typeof create>>} */
  const rows = new Map();
  return (items) => {
    const wanted = new Map(items.map((item) => [keyOf(item), item]));
    for (const [key, row] of rows) {
      if (!wanted.has(key) && rows.delete(key)) row.node.remove();
    }
    let next = parent.firstChild;
    for (const [key, item] of wanted) {
      const row = rows.get(key) ?? create(item);
      rows.set(key, row);
      row.update?.(item);
      if (row.node === next) next = next.nextSibling;
      else parent.insertBefore(row.node, next);
    }
  };
}

/**
 * Makes a list one stop for Tab, in which the arrow keys go from row to row.
 * @param {HTMLElement} parent
 */
export function rove(parent) {
  const goTo = (/** @type {Element | null | undefined} */ row) => row instanceof HTMLElement && row.focus();
  parent.tabIndex = 0;
  parent.addEventListener("focusin", ({ target }) => {
    if (target !== parent) parent.tabIndex = -1;
    else if (parent.matches(":focus-visible")) goTo(parent.querySelector("[aria-pressed=true]") ?? parent.firstElementChild);
  });
  parent.addEventListener("focusout", () => (parent.tabIndex = 0));
  parent.addEventListener("keydown", (event) => {
    const row = [...parent.children].find((child) => child.contains(document.activeElement));
    const next = {
      ArrowDown: row?.nextElementSibling,
      ArrowUp: row?.previousElementSibling,
      Home: parent.firstElementChild,
      End: parent.lastElementChild,
    }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    goTo(next);
  });
}

/**
 * Lets a part grow but not shrink, so that what is below it stays under the pointer.
 * @param {HTMLElement} node
 * @param {boolean} startsAfresh
 */
export function keepHeight(node, startsAfresh) {
  if (startsAfresh) node.style.minHeight = "";
  node.style.minHeight = `${node.offsetHeight}px`;
}

/**
 * @typedef {object} Line
 * @property {string} key
 * @property {string} name
 * @property {string} value
 * @property {number} [share] The length of its bar.
 * @property {number} [depth]
 * @property {boolean} [chosen]
 * @property {boolean} [lit]
 * @property {boolean} [dim]
 * @property {boolean} [unfolded] Only for a row that can fold.
 */

/**
 * A list of names, each with a value and perhaps a bar.
 * @param {string} id
 * @param {(key: string) => void} [onClick]
 * @param {(key: string, folds: boolean) => void} [onFold]
 * @returns {(lines: Line[]) => void}
 */
export function lines(id, onClick, onFold) {
  if (onClick) rove(byId(id));
  return list(byId(id), (line) => line.key, ({ key }) => {
    const [handle, name, value] = [make("span", "handle"), make("span", "name"), make("span", "value")];
    const node = make(onClick ? "button" : "div", "row", ...(onFold ? [handle] : []), name, value);
    if (onClick) node.tabIndex = -1;
    node.addEventListener("click", ({ target }) =>
      target === handle && node.ariaExpanded ? onFold?.(key, node.ariaExpanded === "true") : onClick?.(key));
    node.onkeydown = (event) => {
      if (node.ariaExpanded && ["ArrowLeft", "ArrowRight"].includes(event.key)) onFold?.(key, event.key === "ArrowLeft");
    };
    let shown = "";
    return {
      node,
      update(line) {
        const latest = JSON.stringify(line);
        if (latest === shown) return;
        shown = latest;
        setText(name, line.name);
        setText(value, line.value);
        node.title = `${line.name} ${line.value}`;
        node.style.setProperty("--share", percent(line.share ?? 0));
        node.style.setProperty("--depth", String(line.depth ?? 0));
        node.classList.toggle("lit", line.lit === true);
        node.classList.toggle("dim", line.dim === true);
        node.ariaExpanded = line.unfolded?.toString() ?? null;
        if (onClick) node.ariaPressed = String(line.chosen === true);
      },
    };
  });
}
