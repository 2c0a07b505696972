// What the game and the page say to each other; `src/inspector/protocol.rs` is the other end.

/**
 * @typedef {object} Focus
 * @property {{graph: string | null, state: string | null, search: string}} filter
 * @property {number | null} instance
 * @property {string[]} breakpoints
 * @property {boolean} timings
 */

/**
 * @typedef {object} Frame
 * @property {string} revision
 * @property {string | null} paused
 * @property {string[]} graphs
 * @property {Tally | null} tally
 * @property {Detail | null} instance
 * @property {Entry[]} timeline
 * @property {Moment[]} moments
 * @property {number | null} tick_seconds
 * @property {Problem[]} problems
 * @property {Timing[]} timings
 */

/**
 * @typedef {object} Detail
 * @property {number} id
 * @property {string} graph
 * @property {string} clock
 * @property {number} now
 * @property {number} time_scale
 * @property {number} time_in_state
 * @property {string[]} leaves
 * @property {string[]} active
 * @property {number[]} ages
 * @property {string[]} suspended
 * @property {string | null} previous
 * @property {string[]} tags
 * @property {boolean} can_move
 * @property {boolean} can_rotate
 * @property {string[]} held
 * @property {string[]} deferred
 * @property {[state: string | null, index: number][]} spans
 * @property {[state: string, seconds: number][]} cooldowns
 * @property {number | null} parent
 * @property {Timer[]} timers
 * @property {Var[]} vars
 * @property {number} [varsReadAt] The page sets it on a past moment that borrows an earlier one's vars.
 */

/**
 * @typedef {object} Tally
 * @property {Record<string, number>} graphs
 * @property {Record<string, number>} states
 * @property {number} found
 * @property {number | null} by_number
 * @property {[id: number, leaves: string[]][]} listed
 * @property {number | null} parent
 * @property {[id: number, graph: string][]} children
 */

/**
 * @typedef {object} StateOutline
 * @property {string} name
 * @property {number | null} parent
 * @property {boolean} parallel
 * @property {string[]} tags
 * @property {string[]} later_tags
 * @property {string[]} events
 * @property {string[]} timers
 * @property {string[]} spans
 */

/**
 * Each number is a place in its panel's `knobs`.
 * @typedef {object} StateKnobs
 * @property {string} name
 * @property {Labelled[][]} timers
 * @property {Labelled[][]} spans
 * @property {number[]} tags
 * @property {number | null} new_tag
 * @property {Labelled[]} values
 */

/** @typedef {{number: number, instance: Omit<Detail, "vars"> & {vars?: Var[]}}} Moment */
/** @typedef {{state: string | null, index: number | null, event: string | null, left: number, unit: "seconds" | "ticks" | "blocked" | "off"}} Timer */
/** @typedef {{name: string, text: string, editable: boolean}} Var */
/** @typedef {{file: string, line: number, text: string}} SourceLine */
/** @typedef {{text: string, source: SourceLine | null}} Note */
/** @typedef {Note & {kind: string, time: number | null, state: string | null, event: string | null, moment: number | null, notes: Note[]}} Entry */
/** @typedef {{is_error: boolean, text: string, count: number | null, file: string, line: number}} Problem */
/** @typedef {{graph: string, state: string | null, seconds: number, ticks: number}} Timing */
/** @typedef {{tag: string, attributes: [string, string][], text: string, children: Shape[]}} Shape */
/** @typedef {{folded: string[], alone: string | null}} View */
/** @typedef {{picture: Shape, drawn: number[], states: StateOutline[], vars: string[]}} Drawing */
/** @typedef {SourceLine & {number: number | null, users: [graph: string, state: string | null][]}} Knob */
/** @typedef {[label: string, knob: number]} Labelled */
/** @typedef {{stamp: string, fps: number | null, knobs: Knob[], states: StateKnobs[], vars: Labelled[]}} Panel */
/** @typedef {{folder: string | null, editor: string, is_writable: boolean, undo: string | null}} Project */
/** @typedef {{turn: {graph: string, stamp: string, knobs: Record<number, string>}} | "undo"} Change */

/** A little longer than the server waits for a tick. */
const PATIENCE_MS = 4000;
/** For laying out a graph, and for loading the project on the side. */
const SLOW_PATIENCE_MS = 60_000;

const page = crypto.getRandomValues(new Uint32Array(1))[0];

/** The server answered, and the answer is no. */
export class Refusal extends Error {}

/** @type {(path: string, patience: number, options?: RequestInit) => Promise<any>} */
async function request(path, patience, options) {
  const response = await fetch(path, { ...options, signal: AbortSignal.timeout(patience) });
  if (!response.ok) throw new Refusal(await response.text());
  return response.json();
}

/** @type {(body: unknown) => RequestInit} */
const posting = (body) => ({ method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) });

/** @param {unknown} ask */
const call = (ask) => request("api", PATIENCE_MS, { ...posting({ page, ask }), keepalive: ask === "leave" });

/** @type {(focus: Focus) => Promise<Frame>} */
export const fetchFrame = (focus) => call({ frame: focus });

/** @type {(graph: string, view: View) => Promise<Drawing>} */
export const fetchDrawing = (graph, view) => request("api", SLOW_PATIENCE_MS, posting({ page, ask: { drawing: graph }, view }));

/** @type {(graph: string) => Promise<Panel>} */
export const fetchPanel = (graph) => request("api", SLOW_PATIENCE_MS, posting({ page, ask: { knobs: graph } }));

/** @type {() => Promise<Project>} */
export const fetchProject = () => request("project", PATIENCE_MS);

/** @type {(change: Change) => Promise<string>} */
export const changeFile = (change) => request("change", SLOW_PATIENCE_MS, posting(change));

/** @type {(id: number, verb: string, name: string, json: string) => Promise<string>} */
export const order = (id, verb, name, value) => call({ order: { id, verb, name, value } });

/**
 * A failure is left for the next frame to report, since it will meet the same.
 * @type {(what: "pause" | "resume" | "step" | "leave") => void}
 */
export const tell = (what) => void call(what).catch(() => {});

/** @param {unknown} error */
export const isTimeout = (error) => error instanceof DOMException;

/** @param {unknown} error */
export function reasonOf(error) {
  if (error instanceof Refusal) return error.message;
  return isTimeout(error) ? "the game is not answering" : "the game has closed";
}
