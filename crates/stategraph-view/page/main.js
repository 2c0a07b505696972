// Asks the game for frames, one after another, and hands each to the parts of the page.

/** @import {Drawing, Focus, Frame, Tally} from "./api.js" */
import { Refusal, fetchDrawing, fetchFrame, reasonOf, tell } from "./api.js";
import { light, reveal, setUpCanvas, showDrawing } from "./canvas.js";
import { aimAt, offerNames, setUpControls, showControls, targetState } from "./controls.js";
import { showDetails } from "./details.js";
import { byId, setText } from "./dom.js";
import { setUpTabs, showProblems, showTimings } from "./reports.js";
import { setUpSidebar } from "./sidebar.js";
import { clearTimeline, extendTimeline, lastMove } from "./timeline.js";

const RETRY_MS = 1000;

/** @type {Focus} */
const focus = { filter: { graph: null, state: null, search: "" }, instance: null, breakpoints: [], timings: false };
/** @type {Tally | null} */
let tally = null;
/** @type {{graph: string, revision: string, drawing: Drawing} | null} */
let shown = null;
let isDrawing = false;

/** @param {string | null} graph */
function chooseGraph(graph) {
  if (graph === focus.filter.graph) return;
  Object.assign(focus.filter, { graph, state: null });
  focus.breakpoints = [];
  tally &&= { graphs: tally.graphs, states: {}, found: 0, listed: [] };
  chooseInstance(null);
}

/** @param {string} state */
function chooseState(state) {
  focus.filter.state = state === focus.filter.state ? null : state;
  aimAt(state);
  reveal(state);
}

/** @param {number | null} id */
function chooseInstance(id) {
  if (id === focus.instance) return;
  focus.instance = id;
  setText(byId("outcome"), "");
  clearTimeline();
}

/**
 * Frames go on meanwhile, since a large graph takes a while.
 * @type {(graph: string, revision: string) => Promise<void>}
 */
async function redraw(graph, revision) {
  isDrawing = true;
  try {
    const drawing = await fetchDrawing(graph);
    showDrawing(drawing, graph !== shown?.graph);
    offerNames(drawing);
    shown = { graph, revision, drawing };
    if (!drawing.states.some(({ name }) => name === focus.filter.state)) focus.filter.state = null;
  } catch (error) {
    await showFailure(error);
  } finally {
    isDrawing = false;
  }
}

/**
 * @param {Frame} frame
 * @param {Focus} asked The focus that the frame answers, which the user may have changed since.
 */
function show(frame, asked) {
  if (asked.filter.graph === focus.filter.graph && frame.tally) tally = frame.tally;
  if (asked.instance !== focus.instance) return;
  // A search by number finds instances of other graphs too.
  if (frame.instance && frame.instance.graph !== focus.filter.graph) {
    chooseGraph(frame.instance.graph);
    chooseInstance(frame.instance.id);
  }
  extendTimeline(frame.timeline);
  if (!frame.graphs.includes(focus.filter.graph ?? "")) chooseGraph(frame.graphs[0] ?? null);
  if (focus.instance === null) chooseInstance(tally?.listed[0]?.[0] ?? null);

  const { graph } = focus.filter;
  if (graph !== null && !isDrawing && (graph !== shown?.graph || frame.revision !== shown.revision)) {
    void redraw(graph, frame.revision);
  }
  const states = shown?.graph === graph ? shown.drawing.states : [];
  const subject = [graph ?? "", focus.instance === null ? "" : `#${focus.instance}`].join(" ").trim();
  setText(byId("subject"), subject);
  document.title = subject ? `${subject} · stategraph` : "stategraph";
  setText(byId("nobody"), asked.instance === null ? "No instance is chosen." : `Instance #${asked.instance} is gone.`);
  showStatus(frame.paused ? "paused" : "live", frame.paused ?? "Live");
  showSidebar(frame.graphs, states, tally, frame.instance);
  showDetails(frame.instance, states);
  showControls(focus, frame.paused !== null);
  light(frame.instance, lastMove, targetState(), asked.breakpoints);
  showProblems(frame.problems);
  showTimings(frame.timings);
}

/** @type {(kind: "live" | "paused" | "lost", text: string) => void} */
function showStatus(kind, text) {
  document.body.dataset.status = kind;
  setText(byId("status"), text);
}

/** @param {unknown} error */
function showFailure(error) {
  if (!(error instanceof Refusal)) console.warn(error);
  showStatus("lost", reasonOf(error));
  return new Promise((resolve) => setTimeout(resolve, RETRY_MS));
}

const showSidebar = setUpSidebar(focus, { graph: chooseGraph, state: chooseState, instance: chooseInstance });
setUpCanvas(aimAt);
setUpControls(focus);
setUpTabs(focus);
addEventListener("pagehide", () => tell("leave"));

for (;;) {
  const asked = structuredClone(focus);
  const frame = await fetchFrame(asked).catch((error) => showFailure(error).then(() => null));
  if (frame) show(frame, asked);
}
