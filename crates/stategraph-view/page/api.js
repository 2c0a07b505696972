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
 */

/** @typedef {{graphs: Record<string, number>, states: Record<string, number>, found: number, listed: [number, string[]][]}} Tally */
/** @typedef {{state: string | null, index: number | null, event: string | null, left: number, unit: "seconds" | "ticks" | "blocked" | "off"}} Timer */
/** @typedef {{name: string, text: string, editable: boolean}} Var */
/** @typedef {{file: string, line: number, text: string}} SourceLine */
/** @typedef {{text: string, source: SourceLine | null}} Note */
/** @typedef {Note & {kind: string, time: number | null, state: string | null, notes: Note[]}} Entry */
/** @typedef {{is_error: boolean, text: string}} Problem */
/** @typedef {{graph: string, state: string | null, seconds: number, ticks: number}} Timing */
/** @typedef {{tag: string, attributes: [string, string][], text: string, children: Shape[]}} Shape */
/** @typedef {{name: string, parent: number | null, timers: string[], spans: string[]}} StateOutline */
/** @typedef {{picture: Shape, states: StateOutline[], events: string[]}} Drawing */

const page = crypto.getRandomValues(new Uint32Array(1))[0];

/** The server answered, and the answer is no. */
export class Refusal extends Error {}

/** @param {unknown} ask */
async function call(ask) {
  const response = await fetch("api", {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify({ page, ask }),
    keepalive: ask === "leave",
  });
  if (!response.ok) throw new Refusal(await response.text());
  return response.json();
}

/** @type {(focus: Focus) => Promise<Frame>} */
export const fetchFrame = (focus) => call({ frame: focus });

/** @type {(graph: string) => Promise<Drawing>} */
export const fetchDrawing = (graph) => call({ drawing: graph });

/** @type {(id: number, verb: string, name: string, json: string) => Promise<string>} */
export const order = (id, verb, name, value) => call({ order: { id, verb, name, value } });

/**
 * A failure is left for the next frame to report, since it will meet the same.
 * @type {(what: "pause" | "resume" | "step" | "leave") => void}
 */
export const tell = (what) => void call(what).catch(() => {});

/** @type {(error: unknown) => string} */
export const reasonOf = (error) => (error instanceof Refusal ? error.message : "the game cannot be reached");
