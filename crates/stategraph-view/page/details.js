// The chosen instance's state, tags, vars and timers.

/** @import {Detail, StateOutline, Timer, Var} from "./api.js" */
/** @import {Line} from "./dom.js" */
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
let fullBars = new Map();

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
 * Words about something that a state has, after the state's name. `null` is the graph itself.
 * @param {string | null} state
 * @param {StateOutline[]} states
 * @param {(owner: StateOutline | undefined) => string} describe
 */
function within(state, states, describe) {
  if (state === null) return describe(states[0]);
  return `${state}: ${describe(states.find(({ name, parent }) => name === state && parent !== null))}`;
}

/**
 * @param {Timer} timer
 * @param {StateOutline[]} states
 */
function purpose({ state, index, event }, states) {
  return within(state, states, (owner) =>
    index !== null ? (owner?.timers[index] ?? "timer") : event !== null ? `send ${event}` : "task waits");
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
    "Held commands": instance.held.join(", "),
    "Deferred events": instance.deferred.join(", "),
    "Can move, rotate": [instance.can_move, instance.can_rotate].map((can) => (can ? "yes" : "no")).join(", "),
    Clock: `${instance.clock} ${instance.now.toFixed(2)}s${instance.time_scale === 1 ? "" : ` ×${instance.time_scale}`}`,
    ...(instance.parent !== null && { Parent: `#${instance.parent}` }),
  };
  showFacts(Object.entries(facts).map(([name, value]) => ({ key: name, name, value: value || "none" })));
  showVars(instance.vars.map((entry) => ({ ...entry, id: instance.id })));

  const earlier = fullBars;
  fullBars = new Map();
  /** @type {(identity: unknown[], name: string, value: string, left: number) => Line} */
  const countdown = (identity, name, value, left) => {
    const key = JSON.stringify([instance.id, ...identity]);
    const full = Math.max(earlier.get(key) ?? 0, left);
    fullBars.set(key, full);
    return { key, name, value, share: left / full };
  };
  showTimers([
    ...instance.timers.map((timer, place) =>
      countdown([timer.state, timer.index ?? [timer.event, place]], purpose(timer, states), timeLeft(timer), timer.left)),
    ...instance.spans.map(([state, index]) =>
      countdown([state, "span", index], within(state, states, (owner) => owner?.spans[index] ?? "span"), "open", 1)),
    ...instance.cooldowns.map(([state, left]) =>
      countdown([state, "cooldown"], `${state}: cooldown`, `${left.toFixed(2)}s`, left)),
  ]);
}
