// Driving the game: events, moves, breakpoints and the pause.

/** @import {Focus} from "./protocol.js" */
/** @import {Outline} from "./outline.js" */
import { order, reasonOf, tell } from "./api.js";
import { byId, list, setText, typed } from "./dom.js";
import { awaitOutcome, showOutcome } from "./outcome.js";
import { NOT_JSON, kindOf } from "./values.js";

const target = typed("target", HTMLSelectElement);
const breakpoint = typed("breakpoint", HTMLInputElement);
const option = (/** @type {string} */ name) => ({ node: new Option(name, name) });
const showTargets = list(target, String, option);
const showEvents = list(byId("events"), String, option);
let isPaused = false;

/** The chosen state, which the buttons and Tune act on. */
export const targetState = () => target.value;

/** @param {string} state */
export function aimAt(state) {
  target.value = state;
}

/** @param {Outline} outline */
export function offerNames({ all, states }) {
  showTargets(states.map(({ name }) => name));
  showEvents(all.flatMap(({ events }) => events).sort());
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
  /** @type {(form: string, name: {value: string}) => void} */
  const onSubmit = (form, name) => typed(form, HTMLFormElement).addEventListener("submit", (event) => {
    event.preventDefault();
    if (focus.instance === null) return;
    const json = typed("payload", HTMLInputElement).value.trim();
    if (json !== "" && !kindOf(json)) return showOutcome(`The payload: ${NOT_JSON}`);
    const verb = event.submitter?.getAttribute("value") ?? "send";
    void awaitOutcome(name.value, order(focus.instance, verb, name.value, json).catch(reasonOf));
  });
  onSubmit("send-form", typed("event", HTMLInputElement));
  onSubmit("move-form", target);

  breakpoint.addEventListener("input", () => {
    const others = focus.breakpoints.filter((state) => state !== target.value);
    focus.breakpoints = breakpoint.checked ? [...others, target.value] : others;
  });
  byId("pause").addEventListener("click", () => tell(isPaused ? "resume" : "pause"));
  byId("step").addEventListener("click", () => tell("step"));
}
