// Graphs, counts by state, and the instances that a search finds.

/** @import {Detail, Focus, StateOutline, Tally} from "./api.js" */
import { byId, lines, setText, typed } from "./dom.js";

/** @type {(counts: Record<string, number> | undefined, name: string) => number} */
const countOf = (counts, name) => (counts && Object.hasOwn(counts, name) ? counts[name] : 0);

/**
 * @param {Focus} focus
 * @param {{graph: (name: string) => void, state: (name: string) => void, instance: (id: number) => void}} choose
 */
export function setUpSidebar(focus, choose) {
  const showGraphs = lines("graphs", choose.graph);
  const showStates = lines("states", choose.state);
  const showInstances = lines("instances", (key) => choose.instance(Number(key)));
  const search = typed("search", HTMLInputElement);
  search.addEventListener("input", () => (focus.filter.search = search.value));

  /** @type {(graphs: string[], states: StateOutline[], tally: Tally | null, instance: Detail | null) => void} */
  return (graphs, states, tally, instance) => {
    showGraphs(graphs.map((name) => ({
      key: name,
      name,
      value: countOf(tally?.graphs, name).toLocaleString(),
      chosen: name === focus.filter.graph,
    })));

    const total = countOf(tally?.graphs, focus.filter.graph ?? "");
    /** @type {(state: StateOutline) => number} */
    const depthOf = ({ parent }) => (parent ? depthOf(states[parent]) + 1 : 0);
    showStates(states.slice(1).map((state) => {
      const count = countOf(tally?.states, state.name);
      return {
        key: state.name,
        name: state.name,
        value: count > 0 ? count.toLocaleString() : "",
        share: count / total,
        depth: depthOf(state),
        chosen: state.name === focus.filter.state,
        lit: instance?.active.includes(state.name),
      };
    }));

    const { listed = [], found = 0 } = tally ?? {};
    const shown = listed.length < found ? `${listed.length} of ` : "";
    setText(byId("found"), `${shown}${found.toLocaleString()}${focus.filter.state ? ` in ${focus.filter.state}` : ""}`);
    showInstances(listed.map(([id, leaves]) => ({
      key: String(id),
      name: `#${id}`,
      value: leaves.join(", ") || "stopped",
      chosen: id === focus.instance,
    })));
  };
}
