// Asks the game for frames, one after another, and hands each to the parts of the page.

/** @import {Focus, Frame} from "./protocol.js" */
/** @import {Count} from "./sidebar.js" */
import { fetchFrame, tell } from "./api.js";
import { aimAt, offerNames, setUpControls, showControls, targetState } from "./controls.js";
import { setUpFamily, showDetails } from "./details.js";
import { byId, setText } from "./dom.js";
import { foundStates, setUpFinder } from "./finder.js";
import { forget, remember } from "./history.js";
import { setUpKeys } from "./keys.js";
import { lookAt, past, setUpLookBack, showLookBack } from "./lookback.js";
import { followOutcome, showOutcome } from "./outcome.js";
import { Outline } from "./outline.js";
import { declaredVars, goTo, isDrawn, outline, peekAt, redraw, setUpPicture, showPicture } from "./picture.js";
import { setUpTabs, showProblems, showTimings } from "./reports.js";
import { setUpSidebar } from "./sidebar.js";
import { project, refreshProject } from "./sources.js";
import { showFailure, showStatus } from "./status.js";
import { clearTimeline, extendTimeline, lastMove, showTimeline } from "./timeline.js";
import { showTune } from "./tune.js";
import { showVars } from "./vars.js";

const RETRY_MS = 1000;
/** Until the game has been seen to tick. */
const USUAL_TICK_SECONDS = 1 / 60;

/** The address keeps the choice through a reload of the page. */
const remembered = new URLSearchParams(location.hash.slice(1));
/** @type {Focus} */
const focus = {
  filter: { graph: remembered.get("graph"), state: null, search: "" },
  instance: Number(remembered.get("instance")?.match(/^\d{1,15}$/)) || null,
  breakpoints: [],
  timings: false,
};
/** @type {Count | null} */
let count = null;
/**
 * The latest that is of the chosen instance.
 * @type {Frame | null}
 */
let latest = null;
/**
 * Those that the game has taken up.
 * @type {string[]}
 */
let breakpoints = [];
/** @type {Outline | null} */
let offered = null;
/** Whether a state has been chosen in this graph. Until then it is the instance's. */
let isAimed = false;

/** @param {string | null} graph */
function chooseGraph(graph) {
  if (graph === focus.filter.graph) return;
  Object.assign(focus.filter, { graph, state: null });
  [focus.breakpoints, isAimed] = [[], false];
  count &&= { ...count, states: {}, found: 0, by_number: null, listed: [], filter: { ...focus.filter } };
}

/** @param {string} state */
function pickState(state) {
  aimAt(state);
  goTo(state);
}

/** @param {number | null} id */
function chooseInstance(id) {
  if (id === focus.instance) return;
  [focus.instance, latest] = [id, null];
  showOutcome("");
  clearTimeline();
  forget();
  lookAt(null);
}

/**
 * @param {Frame} frame
 * @param {Focus} asked The focus that the frame answers, which the user may have changed since.
 */
function take(frame, asked) {
  showStatus(frame.paused ? "paused" : "live", frame.paused ?? "Live");
  showProblems(frame.problems);
  showTimings(frame.timings);
  if (asked.filter.graph === focus.filter.graph && frame.tally) count = { ...frame.tally, filter: asked.filter };
  if (asked.instance !== focus.instance) return;
  // A child, or an instance that was found by its number, may be of another graph.
  if (frame.instance) chooseGraph(frame.instance.graph);
  if (!frame.graphs.includes(focus.filter.graph ?? "")) chooseGraph(frame.graphs[0] ?? null);
  remember(frame.moments);
  extendTimeline(frame.timeline, outline);
  followOutcome(frame.timeline, frame.instance);
  setText(byId("nobody"), asked.instance === null ? "No instance is chosen." : `Instance #${asked.instance} is gone.`);
  [latest, breakpoints] = [frame, asked.breakpoints];
  show();
  if (focus.instance === null) chooseInstance(count?.listed[0]?.[0] ?? null);
}

/** @param {string | null} graph */
function showSubject(graph) {
  const subject = [graph ?? "", focus.instance === null ? "" : `#${focus.instance}`].join(" ").trim();
  if (subject === byId("subject").textContent) return;
  setText(byId("subject"), subject);
  document.title = `${subject} · stategraph`;
  history.replaceState(null, "", `#${new URLSearchParams({ graph: graph ?? "", instance: String(focus.instance ?? "") })}`);
}

function show() {
  if (!latest) return;
  const { graph } = focus.filter;
  const { revision } = latest;
  const states = isDrawn(graph) ? outline : new Outline();
  const instance = past?.instance ?? latest.instance;
  const tickSeconds = latest.tick_seconds ?? USUAL_TICK_SECONDS;
  if (states !== offered) offerNames((offered = states));
  if (isDrawn(graph) && !states.find(focus.filter.state)) focus.filter.state = null;
  if (isDrawn(graph) && !isAimed && instance?.leaves[0]) {
    aimAt(instance.leaves[0]);
    isAimed = true;
  }

  showSubject(graph);
  showSidebar(latest.graphs, states, count, instance);
  showDetails(instance, states, tickSeconds);
  if (instance) showVars(instance, isDrawn(graph) ? declaredVars : [], past !== null);
  showFamily(instance, past ? null : count);
  showControls(focus, latest.paused !== null);
  showPicture(instance, past ? past.move : lastMove, { target: targetState(), breakpoints, found: foundStates() });
  showTimeline();
  showLookBack(states);
  if (graph === null) return;
  redraw(graph, revision).catch(showFailure);
  showTune({ graph, revision, state: targetState() }, states, instance, tickSeconds);
}

const showSidebar = setUpSidebar(focus, {
  graph(graph) {
    if (graph !== focus.filter.graph) chooseInstance(null);
    chooseGraph(graph);
  },
  state(state) {
    focus.filter.state = state === focus.filter.state ? null : state;
    pickState(state);
  },
  instance: chooseInstance,
});
const showFamily = setUpFamily(chooseInstance);
setUpPicture(aimAt);
setUpFinder(() => outline, { peek: peekAt, pick: pickState });
setUpControls(focus);
setUpLookBack(show);
setUpTabs(focus);
setUpKeys();
addEventListener("pagehide", () => tell("leave"));

for (;;) {
  const asked = structuredClone(focus);
  const frame = await Promise.resolve(project ?? refreshProject()).then(() => fetchFrame(asked)).catch(showFailure);
  if (frame) take(frame, asked);
  else await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
}
