// What the chosen instance did, and why. The newest row is at the top.

/** @import {Entry, Note, SourceLine} from "./api.js" */
import { byId, make, setText, typed } from "./dom.js";

/** @typedef {{owner: string | null, place: SourceLine | null, left: string[], entered: string[]}} Move */

const MAX_ROWS = 300;
const CHANGES = ["enter", "exit", "pause", "resume"];

const panel = byId("timeline");
const sift = typed("sift", HTMLInputElement);

/** @type {Move | null} */
export let lastMove = null;
/**
 * The newest row, which counts its repeats.
 * @type {{key: string, count: number, time: HTMLElement, times: HTMLElement} | null}
 */
let newest = null;

/** @param {Entry[]} entries */
export function extendTimeline(entries) {
  for (const { entry, changes } of group(entries)) {
    /** @type {(...kinds: string[]) => string[]} */
    const named = (...kinds) => changes.filter(({ kind }) => kinds.includes(kind)).map(({ state }) => state ?? "");
    const [left, entered] = [named("exit", "pause"), named("enter", "resume")];
    if (changes.length > 0) {
      lastMove = { owner: entry.state, place: entry.source, left, entered };
      const how = named("pause").length > 0 ? "push" : named("resume").length > 0 ? "pop" : "move";
      addRow(entry, how, [make("b", "", `${left.join(", ")} → ${entered.join(", ")}`), make("span", "cause", entry.text)]);
    } else {
      const owner = entry.state === null ? [] : [make("span", "cause", `in ${entry.state}`)];
      addRow(entry, entry.kind, [entry.text, ...owner]);
    }
  }
  while (panel.childElementCount > MAX_ROWS) panel.lastElementChild?.remove();
}

export function clearTimeline() {
  panel.replaceChildren();
  lastMove = newest = null;
}

/**
 * Puts each change of state with the step that caused it.
 * @param {Entry[]} entries
 */
function group(entries) {
  /** @type {{entry: Entry, changes: Entry[]}[]} */
  const groups = [];
  /** @type {Entry[] | null} */
  let changes = null;
  for (const entry of entries) {
    if (!CHANGES.includes(entry.kind)) {
      const own = /** @type {Entry[]} */ ([]);
      groups.push({ entry, changes: own });
      if (entry.kind === "step") changes = own;
    } else if (changes) {
      changes.push(entry);
    } else {
      changes = [entry];
      groups.push({ entry: { ...entry, state: null }, changes });
    }
  }
  return groups;
}

/** @type {(entry: Entry, kind: string, words: (Node | string)[]) => void} */
function addRow(entry, kind, words) {
  const [time, times] = [make("time", ""), make("span", "times")];
  const what = make("span", "what", ...words, times);
  const key = JSON.stringify([kind, what.textContent, entry.source, entry.notes]);
  if (newest?.key === key) {
    setText(newest.times, `×${++newest.count}`);
  } else {
    newest = { key, count: 1, time, times };
    const row = make("div", `entry ${kind}`, time, make("span", "kind", kind), what, sourceOf(entry));
    for (const note of entry.notes) row.append(make("span", "note", note.text), sourceOf(note));
    applySift(row);
    panel.prepend(row);
  }
  setText(newest.time, entry.time?.toFixed(3) ?? "");
}

/** @param {Note} note */
function sourceOf({ source }) {
  if (!source) return make("span", "source");
  const node = make("span", "source", make("span", "place", `${source.file}:${source.line}`), source.text);
  return Object.assign(node, { title: source.text });
}

/** @param {Element} row */
function applySift(row) {
  row.toggleAttribute("hidden", !row.textContent?.toLowerCase().includes(sift.value.toLowerCase()));
}

sift.addEventListener("input", () => [...panel.children].forEach(applySift));
byId("clear").addEventListener("click", clearTimeline);
