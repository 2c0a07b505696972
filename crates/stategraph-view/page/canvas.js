// The graph's picture: pan, zoom, and what is lit.

/** @import {Detail, Drawing, Shape} from "./api.js" */
/** @import {Move} from "./timeline.js" */
import { byId } from "./dom.js";

const MARGIN = 28;
/** A press that travels further than this is a drag, not a click. */
const CLICK_SLACK = 4;

const canvas = byId("canvas");
const sheet = byId("sheet");
const followButton = byId("follow");

const view = { x: 0, y: 0, scale: 1, isFitted: true };
/** @type {Map<string, {index: number, node: Element}>} */
let states = new Map();
/** What is lit now, so that an unchanged frame costs nothing. */
let marks = "";

/**
 * @param {Shape} shape
 * @returns {SVGElement}
 */
function build({ tag, attributes, text, children }) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of attributes) node.setAttribute(name, value);
  node.textContent = text;
  for (const child of children) node.append(build(child));
  return node;
}

/**
 * @param {Drawing} drawing
 * @param {boolean} isAnotherGraph A reload keeps the view where the user put it.
 */
export function showDrawing(drawing, isAnotherGraph) {
  sheet.replaceChildren(build(drawing.picture));
  states = new Map();
  for (const node of sheet.querySelectorAll(".state:not(.graph)")) {
    const index = Number(node.getAttribute("data-state"));
    states.set(drawing.states[index].name, { index, node });
  }
  marks = "";
  if (isAnotherGraph || view.isFitted) fit();
}

/**
 * @param {Detail | null} instance
 * @param {Move | null} move
 * @param {string} target
 * @param {string[]} breakpoints
 */
export function light(instance, move, target, breakpoints) {
  const classes = {
    "is-active": instance?.active ?? [],
    "is-suspended": instance?.suspended ?? [],
    "is-left": move?.left.slice(0, 1) ?? [],
    "is-target": [target],
    "is-breakpoint": breakpoints,
  };
  const latest = JSON.stringify([classes, move]);
  if (latest === marks) return;
  marks = latest;
  for (const name of [...Object.keys(classes), "is-last"]) {
    for (const node of sheet.querySelectorAll(`.${name}`)) node.classList.remove(name);
  }
  for (const [name, members] of Object.entries(classes)) {
    for (const member of members) states.get(member)?.node.classList.add(name);
  }
  for (const link of move ? linksOf(move) : []) {
    link.classList.add("is-last");
    link.closest(".arrow")?.classList.add("is-last");
  }
  if (followButton.ariaPressed === "true") reveal(instance?.leaves[0]);
}

/**
 * The labels that tell of a move: those that lead to its innermost named target, by its very line if known.
 * @param {Move} move
 */
function linksOf({ owner, entered, place }) {
  if (place === null) return [];
  const from = owner === null ? 0 : states.get(owner)?.index;
  for (const to of [...entered.map((name) => states.get(name)?.index).reverse(), "pop"]) {
    const links = [...sheet.querySelectorAll(`[data-from="${from}"][data-to="${to}"]`)];
    const exact = links.filter((link) => link.getAttribute("data-line") === String(place.line));
    if (links.length > 0) return exact.length > 0 ? exact : links;
  }
  return [];
}

/**
 * Pans to a state that is out of sight.
 * @param {string | undefined} name
 */
export function reveal(name) {
  const box = states.get(name ?? "")?.node.getBoundingClientRect();
  const room = canvas.getBoundingClientRect();
  if (!box || (box.left >= room.left && box.right <= room.right && box.top >= room.top && box.bottom <= room.bottom)) return;
  pan((room.left + room.right - box.left - box.right) / 2, (room.top + room.bottom - box.top - box.bottom) / 2);
}

export function fit() {
  const [width, height] = [sheet.offsetWidth, sheet.offsetHeight];
  const scale = Math.min((canvas.clientWidth - 2 * MARGIN) / width, (canvas.clientHeight - 2 * MARGIN) / height, 1.25);
  view.scale = Math.max(scale, 0.01);
  view.x = (canvas.clientWidth - width * view.scale) / 2;
  view.y = (canvas.clientHeight - height * view.scale) / 2;
  pan(0, 0);
  view.isFitted = true;
}

/** @type {(x: number, y: number) => void} */
function pan(x, y) {
  Object.assign(view, { x: view.x + x, y: view.y + y, isFitted: false });
  sheet.style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.scale})`;
}

/**
 * Zooms about a point of the canvas.
 * @param {number} factor
 */
function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const change = Math.min(Math.max(view.scale * factor, 0.01), 4) / view.scale;
  view.scale *= change;
  pan((view.x - x) * (change - 1), (view.y - y) * (change - 1));
}

/** @param {(state: string) => void} onPick */
export function setUpCanvas(onPick) {
  /** @type {{state: Element | null, travel: number, x: number, y: number} | null} */
  let press = null;
  canvas.addEventListener("pointerdown", ({ button, target, pointerId, clientX, clientY }) => {
    if (button > 1) return;
    press = { state: target instanceof Element ? target.closest(".state") : null, travel: 0, x: clientX, y: clientY };
    canvas.setPointerCapture(pointerId);
  });
  canvas.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!press) return;
    const [x, y] = [clientX - press.x, clientY - press.y];
    press = { ...press, travel: press.travel + Math.hypot(x, y), x: clientX, y: clientY };
    if (press.travel > CLICK_SLACK) pan(x, y);
  });
  canvas.addEventListener("lostpointercapture", () => {
    const clicked = press && press.travel <= CLICK_SLACK ? press.state : null;
    press = null;
    for (const [name, { node }] of states) if (node === clicked) onPick(name);
  });
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const { left, top } = canvas.getBoundingClientRect();
    // A pinch arrives as a wheel with Ctrl, in much smaller steps.
    zoom(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.0015)), event.clientX - left, event.clientY - top);
  }, { passive: false });
  byId("zoom-in").addEventListener("click", () => zoom(1.3));
  byId("zoom-out").addEventListener("click", () => zoom(1 / 1.3));
  byId("fit").addEventListener("click", fit);
  followButton.addEventListener("click", () => {
    followButton.ariaPressed = String(followButton.ariaPressed !== "true");
    marks = "";
  });
  new ResizeObserver(() => view.isFitted && fit()).observe(canvas);
}
