// What the tests play besides the guard.

/** @type {(count: number, item: (number: number) => string) => string} */
const times = (count, item) => Array.from({ length: count }, (_, number) => item(number)).join(",\n");

/** @type {(group: number, move: number) => string} */
const leaf = (group, move) => `"move_${group}_${move}": (tags: ["tag_${group}_${move}"],
  rules: [(on: "event_${group}_${move}", go: "move_${group}_${(move + 1) % 10}")])`;

const groups = times(30, (group) => `"group_${group}": (rules: [(on: "next", go: "group_${(group + 1) % 30}")],
  states: { ${times(10, (move) => leaf(group, move))} })`);

/** 30 groups of 10 states. */
export const LARGE = { args: ["large"], files: { "graphs/large.ron": `(states: { ${groups} })` } };

const regions = ["legs", "arms", "head"].map((part) => `"${part}": (states: { "${part}_at_perfect_rest": () })`);
const timers = times(5, (number) => `(after: ${9000 - number * 1000}, emit: "t${number}")`);

/** Three regions, and five timers with the latest first. */
export const BODY = {
  args: ["body"],
  files: { "graphs/body.ron": `(states: { "all": (parallel: true, timers: [${timers}], states: { ${regions} }) })` },
};

/** A var of 2,500 values. */
export const HOARD = {
  args: ["hoard"],
  files: {
    "graphs/hoard.ron": `(vars: { "path": [${times(2500, String)}] }, states: { "idle": (timers: [(after: 9000, go: "idle")]) })`,
  },
};

export const FENCER = { args: ["fencer"] };
