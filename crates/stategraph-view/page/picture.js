// Which part of the graph is drawn, and which state is kept in sight.

/** @import {Detail} from "./protocol.js" */
/** @import {Move} from "./timeline.js" */
import { fetchDrawing } from "./api.js";
import { fit, reveal, setUpCanvas, view } from "./canvas.js";
import { byId, setText, typed } from "./dom.js";
import { Outline } from "./outline.js";
import { draw, light, nameOf, nodeFor } from "./sheet.js";

/** A graph that fits only at a smaller scale opens with Follow on. */
const LEGIBLE = 0.45;

/** @type {Set<string>} */
export const folded = new Set();
export let outline = new Outline();
/** @type {string[]} */
export let declaredVars = [];

let shown = { graph: "", key: "", shape: "" };
let isDrawing = false;
/** The state that the tools act on. */
let target = "";
/**
 * To reveal once the next drawing is in.
 * @type {string | undefined}
 */
let wanted;
/**
 * The active state that Follow keeps in sight: of several, the one entered last.
 * @type {string | undefined}
 */
let current;

const isOn = (/** @type {string} */ id) => byId(id).ariaPressed === "true";
/** @type {(id: string, on: boolean) => void} */
const turn = (id, on) => void (byId(id).ariaPressed = String(on));
const viewAsked = () => ({ folded: [...folded], alone: isOn("alone") ? target : null });
/** The state that the Fold button folds. */
const foldable = () => [target, ...outline.around(target)].find((name) => outline.holders.has(name));

/**
 * Draws again if need be. Frames go on meanwhile, since a large graph takes a while.
 * @type {(graph: string, revision: string) => Promise<void>}
 */
export async function redraw(graph, revision) {
  if (isDrawing) return;
  const isAnotherGraph = graph !== shown.graph;
  if (isAnotherGraph) {
    folded.clear();
    turn("alone", false);
  }
  const asked = viewAsked();
  const shape = JSON.stringify(asked);
  const key = JSON.stringify([graph, revision]);
  if (key === shown.key && shape === shown.shape) return;
  isDrawing = true;
  const drawing = await fetchDrawing(graph, asked).finally(() => (isDrawing = false));
  draw(drawing);
  if (key !== shown.key) [outline, declaredVars] = [new Outline(drawing.states), drawing.vars];
  // A reload keeps the view where the user put it.
  if (isAnotherGraph || shape !== shown.shape || view.isFitted) fit();
  if (isAnotherGraph) turn("follow", view.scale < LEGIBLE);
  const subject = wanted ?? (asked.alone && shape !== shown.shape && view.scale < LEGIBLE ? asked.alone : undefined);
  [shown, wanted] = [{ graph, key, shape }, undefined];
  if (subject !== undefined) peekAt(subject);
}

/** @param {string | null} graph */
export const isDrawn = (graph) => graph === shown.graph;

/**
 * Reveals what stands for a state in the present drawing.
 * @param {string | null} state
 */
export function peekAt(state) {
  const node = nodeFor(state, outline);
  turn("follow", false);
  if (node) reveal(node);
}

/**
 * Reveals a state, and unfolds those around it.
 * @param {string} state
 */
export function goTo(state) {
  target = state;
  for (const outer of outline.around(state)) folded.delete(outer);
  if (JSON.stringify(viewAsked()) === shown.shape) peekAt(state);
  else if (!isOn("alone")) wanted = state;
}

/** @type {(state: string, folds: boolean) => void} */
export function fold(state, folds) {
  folded[folds ? "add" : "delete"](state);
  turn("alone", false);
  if (!view.isFitted && !isOn("follow")) wanted = state;
}

/**
 * @param {Detail | null} instance
 * @param {Move | null} move
 * @param {{target: string, breakpoints: string[], found: string[]}} marked
 */
export function showPicture(instance, move, marked) {
  target = marked.target;
  const hasChanged = light({
    "is-active": instance?.active ?? [],
    "is-suspended": instance?.suspended ?? [],
    "is-left": move?.left.slice(0, 1) ?? [],
    "is-target": [target],
    "is-breakpoint": marked.breakpoints,
    "is-found": marked.found,
  }, move, outline);
  current = instance?.leaves.findLast((leaf) => move?.entered.includes(leaf)) ?? instance?.leaves[0];
  if (hasChanged) follow();

  const state = foldable();
  setText(byId("fold"), folded.has(state ?? "") ? "Unfold" : "Fold");
  typed("fold", HTMLButtonElement).disabled = state === undefined;
  setText(byId("fold-all"), folded.size > 0 ? "Unfold all" : "Fold all");
  typed("fold-all", HTMLButtonElement).disabled = outline.holders.size === 0;
}

function follow() {
  const node = current !== undefined && isOn("follow") && nodeFor(current, outline);
  if (node) reveal(node);
}

/** @param {(state: string) => void} onPick */
export function setUpPicture(onPick) {
  const toggle = (/** @type {string | null | undefined} */ state) =>
    state && outline.holders.has(state) && fold(state, !folded.has(state));
  setUpCanvas({
    click(node) {
      const state = nameOf(node);
      if (state !== null) onPick(state);
    },
    doubleClick: (node) => toggle(nameOf(node)),
    pan: () => turn("follow", false),
  });
  byId("follow").addEventListener("click", () => {
    turn("follow", !isOn("follow"));
    follow();
  });
  byId("fold").addEventListener("click", () => toggle(foldable()));
  byId("fold-all").addEventListener("click", () => {
    if (folded.size > 0) folded.clear();
    else for (const state of outline.holders) folded.add(state);
    turn("alone", false);
  });
  byId("alone").addEventListener("click", () => {
    turn("alone", !isOn("alone"));
    turn("follow", false);
    if (!isOn("alone")) wanted = target;
  });
}
