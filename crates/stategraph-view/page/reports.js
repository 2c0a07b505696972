// The tabs under the picture, and the two that are not the timeline.

/** @import {Focus, Problem, Timing} from "./api.js" */
import { byId, lines, list, make, setText } from "./dom.js";

const MAX_TIMINGS = 100;

const showTimingLines = lines("timings");
const showProblemList = list(byId("problems"), (/** @type {Problem} */ { text }) => text, ({ is_error, text }) => {
  const [headline, ...rest] = text.trimEnd().split("\n");
  return { node: make("div", is_error ? "problem error" : "problem", make("b", "", headline), make("pre", "", rest.join("\n"))) };
});

/** @param {Focus} focus */
export function setUpTabs(focus) {
  const names = ["timeline", "problems", "timings"];
  /** @param {string} chosen */
  const open = (chosen) => {
    for (const name of names) {
      byId(`tab-${name}`).ariaSelected = String(name === chosen);
      byId(name).hidden = name !== chosen;
    }
    byId("sift").hidden = byId("clear").hidden = chosen !== "timeline";
    focus.timings = chosen === "timings";
  };
  for (const name of names) byId(`tab-${name}`).addEventListener("click", () => open(name));
  byId("banner").addEventListener("click", () => open("problems"));
}

/** @param {Problem[]} problems */
export function showProblems(problems) {
  showProblemList(problems);
  setText(byId("problem-count"), String(byId("problems").childElementCount || ""));
  const error = problems.find(({ is_error }) => is_error);
  byId("problem-count").classList.toggle("error", error !== undefined);
  byId("banner").hidden = error === undefined;
  setText(byId("banner"), error?.text.split("\n", 1)[0] ?? "");
}

/** @param {Timing[]} timings */
export function showTimings(timings) {
  const slowest = timings.toSorted((a, b) => b.seconds - a.seconds).slice(0, MAX_TIMINGS);
  showTimingLines(slowest.map(({ graph, state, seconds, ticks }) => ({
    key: JSON.stringify([graph, state]),
    name: state === null ? graph : `${graph} › ${state}`,
    value: `${((seconds * 1e6) / Math.max(ticks, 1)).toFixed(2)} µs a tick · ${(seconds * 1e3).toFixed(2)} ms in all`,
    share: seconds / slowest[0].seconds,
  })));
}
