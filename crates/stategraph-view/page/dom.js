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

/** @typedef {{key: string, name: string, value: string, share?: number, depth?: number, chosen?: boolean, lit?: boolean}} Line */

/**
 * A list of names, each with a value and perhaps a bar.
 * @param {string} id
 * @param {(key: string) => void} [onClick]
 * @returns {(lines: Line[]) => void}
 */
export function lines(id, onClick) {
  return list(byId(id), (line) => line.key, ({ key }) => {
    const [name, value] = [make("span", "name"), make("span", "value")];
    const node = make(onClick ? "button" : "div", "row", name, value);
    node.addEventListener("click", () => onClick?.(key));
    return {
      node,
      update(line) {
        setText(name, line.name);
        setText(value, line.value);
        name.title = line.name;
        node.style.setProperty("--share", percent(line.share ?? 0));
        node.style.setProperty("--depth", String(line.depth ?? 0));
        node.classList.toggle("lit", line.lit === true);
        if (onClick) node.ariaPressed = String(line.chosen === true);
      },
    };
  });
}
