// Driving the game: events, moves, breakpoints and the pause.

/** @import {Drawing, Focus} from "./api.js" */
import { order, reasonOf, tell } from "./api.js";
import { fit } from "./canvas.js";
import { byId, list, setText, typed } from "./dom.js";

const target = typed("target", HTMLSelectElement);
const breakpoint = typed("breakpoint", HTMLInputElement);
const option = (/** @type {string} */ name) => ({ node: new Option(name, name) });
const showTargets = list(target, String, option);
const showEvents = list(byId("events"), String, option);
let isPaused = false;

/** The state that the buttons act on. */
export const targetState = () => target.value;

/** @param {string} state */
export function aimAt(state) {
  target.value = state;
}

/** @param {Drawing} drawing */
export function offerNames({ states, events }) {
  showTargets(states.slice(1).map(({ name }) => name));
  showEvents(events);
}

/** @type {(focus: Focus, paused: boolean) => void} */
export function showControls(focus, paused) {
  isPaused = paused;
  setText(byId("pause"), paused ? "Resume" : "Pause");
  byId("pause").classList.toggle("primary", paused);
  breakpoint.checked = focus.breakpoints.includes(target.value);
}

/** @param {Focus} focus */
export function setUpControls(focus) {
  /** @type {(form: string, read: () => [name: string, json: string]) => void} */
  const onSubmit = (form, read) => typed(form, HTMLFormElement).addEventListener("submit", async (event) => {
    event.preventDefault();
    if (focus.instance === null) return;
    const [name, json] = read();
    const verb = event.submitter?.getAttribute("value") ?? "send";
    const outcome = await order(focus.instance, verb, name, json).catch(reasonOf);
    setText(byId("outcome"), `${name}: ${outcome}`);
    byId("outcome").classList.toggle("fine", outcome === "taken");
  });
  onSubmit("send-form", () => [typed("event", HTMLInputElement).value, typed("payload", HTMLInputElement).value]);
  onSubmit("move-form", () => [target.value, ""]);

  breakpoint.addEventListener("input", () => {
    const others = focus.breakpoints.filter((state) => state !== target.value);
    focus.breakpoints = breakpoint.checked ? [...others, target.value] : others;
  });

  const togglePause = () => tell(isPaused ? "resume" : "pause");
  const step = () => tell("step");
  byId("pause").addEventListener("click", togglePause);
  byId("step").addEventListener("click", step);
  const shortcuts = new Map([["p", togglePause], [".", step], ["f", fit]]);
  addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    const isTyping = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    if (!isTyping && !ctrlKey && !metaKey && !altKey) shortcuts.get(key)?.();
  });
}
