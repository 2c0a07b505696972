// Writing values into the graph's files: the fields, the question before, the answer after, and undo.

/** @import {Change, Panel, StateKnobs} from "./protocol.js" */
import { changeFile, reasonOf } from "./api.js";
import { byId, make, setText, typed } from "./dom.js";
import { project, refreshProject } from "./sources.js";
import { ronKindOf, typeWarning } from "./values.js";

/** The knobs that the user was looking at, and whose they are. @typedef {{graph: string, panel: Panel, own: StateKnobs}} Desk */

const MAX_NAMED = 8;

/** What the user is in the middle of, which a new panel must not sweep away. */
export const work = { isBusy: false, isStale: false };

/**
 * The knob that gives a time its number: its own, or that of the `data` value or var which it only names.
 * @type {(place: number, panel: Panel, own: StateKnobs) => number}
 */
export function sourceOf(place, panel, own) {
  const [, data, variable] = panel.knobs[place].text.match(/^"\s*(?:data\.([\w.]+)|self\.([\w.]+))\s*"$/) ?? [];
  const named = own.values.find(([label]) => label === `data.${data}`) ?? panel.vars.find(([label]) => label === variable);
  return named && panel.knobs[named[1]].number !== null ? named[1] : place;
}

/** @type {(desk: Desk, place: number) => string[]} */
function othersWith({ graph, panel, own }, place) {
  const readers = panel.states.filter((state) =>
    [...state.timers, ...state.spans].flat().some(([, time]) => sourceOf(time, panel, state) === place));
  const users = panel.knobs[place].users.flatMap(([other, state]) => {
    if (other !== graph) return state === null ? `the graph ${other}` : `${state} in ${other}`;
    return state ?? [];
  });
  return [...users, ...readers.map(({ name }) => name)].filter((name) => name !== own.name);
}

/** @type {(text: string, isFine?: boolean) => void} */
export function report(text, isFine = false) {
  setText(byId("tuned"), text);
  byId("tuned").classList.toggle("fine", isFine);
}

/**
 * @param {string} question
 * @returns {Promise<boolean>}
 */
function confirm(question) {
  const dialog = typed("ask", HTMLDialogElement);
  setText(byId("question"), question);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

/** @param {Change} change */
async function send(change) {
  report("Writing…");
  const isDone = await changeFile(change).then((words) => (report(words, true), true), (error) => (report(reasonOf(error)), false));
  await refreshProject().catch(() => {});
  return isDone;
}

/**
 * Gives knobs new texts, after asking if that would surprise.
 * @type {(desk: Desk, texts: [place: number, text: string][], isTag?: boolean) => Promise<void>}
 */
export async function turn(desk, texts, isTag = false) {
  const { graph, panel } = desk;
  const others = [...new Set(texts.flatMap(([place]) => othersWith(desk, place)))];
  const more = others.length > MAX_NAMED ? ` and ${others.length - MAX_NAMED} more` : "";
  const warnings = [
    ...(others.length > 0 ? [`This is shared with ${others.slice(0, MAX_NAMED).join(", ")}${more}, and would change there too.`] : []),
    ...texts.flatMap(([place, text]) => (isTag ? [] : (typeWarning(ronKindOf(panel.knobs[place].text), ronKindOf(text)) ?? []))),
  ];
  work.isBusy = true;
  const isWanted = warnings.length === 0 || (await confirm(warnings.join(" ")));
  const isDone = isWanted && (await send({ turn: { graph, stamp: panel.stamp, knobs: Object.fromEntries(texts) } }));
  // After a write, what the user made stays on show until the reload brings it back.
  Object.assign(work, { isBusy: false, isStale: !isDone });
}

/**
 * A knob's text, which Enter writes and Escape puts back.
 * @type {(desk: Desk, place: number, label: string, isTag?: boolean) => HTMLInputElement}
 */
export function field(desk, place, label, isTag = false) {
  const { text, file, line } = desk.panel.knobs[place];
  const input = make("input", "knob");
  Object.assign(input, { defaultValue: text, ariaLabel: label, title: `${file}:${line}`, spellcheck: false, readOnly: !project?.is_writable });
  input.addEventListener("keydown", ({ key, isComposing }) => {
    if (key === "Escape") input.value = input.defaultValue;
    if (key !== "Enter" || isComposing || input.value === input.defaultValue) return;
    input.defaultValue = input.value;
    // Later, so that this press of Enter does not answer the question.
    setTimeout(() => turn(desk, [[place, input.value.trim()]], isTag));
  });
  input.addEventListener("blur", () => (input.value = input.defaultValue));
  return input;
}

byId("undo").addEventListener("click", () => send("undo"));
