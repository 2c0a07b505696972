// The page's requests to the game.

/** @import {Ask, Change, Drawing, Focus, Frame, Panel, ProjectInfo, View} from "./protocol.js" */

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

/** @param {Ask} ask */
const call = (ask) => request("api", PATIENCE_MS, { ...posting({ page, ask }), keepalive: ask === "leave" });

/** @type {(focus: Focus) => Promise<Frame>} */
export const fetchFrame = (focus) => call({ frame: focus });

/** @type {(graph: string, view: View) => Promise<Drawing>} */
export const fetchDrawing = (graph, view) => request("api", SLOW_PATIENCE_MS, posting({ page, ask: { drawing: graph }, view }));

/** @type {(graph: string) => Promise<Panel>} */
export const fetchPanel = (graph) => request("api", SLOW_PATIENCE_MS, posting({ page, ask: { knobs: graph } }));

/** @type {() => Promise<ProjectInfo>} */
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
