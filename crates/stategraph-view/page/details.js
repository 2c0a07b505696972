// The chosen instance's state, tags, vars and timers.

/** @import {Detail, StateOutline, Timer, Var} from "./api.js" */
import { order, reasonOf } from "./api.js";
import { byId, lines, list, make, setText } from "./dom.js";

const showFacts = lines("facts");
const showTimers = lines("timers");
const showTags = list(byId("tags"), String, (/** @type {string} */ tag) => ({
  node: make("span", tag === "busy" || tag === "atomic" ? "tag firm" : "tag", tag),
}));
const showVars = list(byId("vars"), ({ id, name }) => `${id} ${name}`, varRow);

/**
 * The most that each running timer has been seen to have left, which is its full bar.
 * @type {Map<string, number>}
 */
let spans = new Map();

/** @param {Var & {id: number}} first */
function varRow({ id, name, text }) {
  const input = make("input", "");
  Object.assign(input, { spellcheck: false, ariaLabel: name, value: text });
  const label = Object.assign(make("span", "name", name), { title: name });
  input.addEventListener("keydown", async ({ key, isComposing }) => {
    if (key === "Escape") input.blur();
    if (key !== "Enter" || isComposing || input.readOnly) return;
    try {
      await order(id, "set", name, input.value);
      input.blur();
    } catch (error) {
      input.ariaInvalid = "true";
      setText(byId("var-error"), reasonOf(error));
    }
  });
  input.addEventListener("focus", () => {
    if (input.value !== text) input.value = text;
  });
  input.addEventListener("blur", () => {
    input.ariaInvalid = null;
    setText(byId("var-error"), "");
  });
  return {
    node: make("label", "var", label, input),
    /** @param {Var} latest */
    update({ text: exact, editable }) {
      if (document.activeElement === input) return;
      text = exact;
      input.readOnly = !editable;
      input.title = editable ? "Type JSON, then Enter" : "Too long, or not plain data, so it cannot be edited here";
      const brief = text.replace(/^(-?\d+\.\d{4})\d{2,}$/, "$1…");
      if (input.value !== brief) input.value = brief;
    },
  };
}

/** @param {Timer} timer */
function timeLeft({ left, unit }) {
  return { seconds: `${left.toFixed(2)}s`, ticks: `${left} frames`, blocked: "waits for atomic", off: "off" }[unit];
}

/**
 * @param {Timer} timer
 * @param {StateOutline[]} states
 */
function purpose({ state, index, event }, states) {
  const owner = state === null ? states[0] : states.find(({ name, parent }) => name === state && parent !== null);
  const what = index !== null ? (owner?.timers[index] ?? "timer") : event !== null ? `send ${event}` : "task waits";
  return state === null ? what : `${state}: ${what}`;
}

/**
 * @param {Detail | null} instance
 * @param {StateOutline[]} states
 */
export function showDetails(instance, states) {
  byId("nobody").hidden = instance !== null;
  byId("instance").hidden = instance === null;
  if (!instance) return;
  setText(byId("state"), instance.leaves.join(" · ") || "stopped");
  showTags(instance.tags);
  const facts = {
    "Time in state": `${instance.time_in_state.toFixed(2)}s`,
    Previous: instance.previous ?? "none",
    Suspended: instance.suspended.join(", "),
    "Held command": instance.held ?? "none",
    "Can move, rotate": [instance.can_move, instance.can_rotate].map((can) => (can ? "yes" : "no")).join(", "),
    Clock: `${instance.clock} ${instance.now.toFixed(2)}s${instance.time_scale === 1 ? "" : ` ×${instance.time_scale}`}`,
  };
  showFacts(Object.entries(facts).map(([name, value]) => ({ key: name, name, value: value || "none" })));
  showVars(instance.vars.map((entry) => ({ ...entry, id: instance.id })));

  const earlier = spans;
  spans = new Map();
  showTimers(instance.timers.map((timer, place) => {
    const key = JSON.stringify([instance.id, timer.state, timer.index ?? [timer.event, place]]);
    const span = Math.max(earlier.get(key) ?? 0, timer.left);
    spans.set(key, span);
    return { key, name: purpose(timer, states), value: timeLeft(timer), share: timer.left / span };
  }));
}
