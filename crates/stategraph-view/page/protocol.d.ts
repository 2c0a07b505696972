// Generated from the Rust types, which have the comments, by `tests/view/inspector/page_types.rs`.

export type Ask =
  | { frame: Focus }
  | { drawing: string }
  | { knobs: string }
  | { order: { id: number; verb: string; name: string; value: string; } }
  | "pause"
  | "resume"
  | "step"
  | "leave";

export type Change =
  | { turn: { graph: string; stamp: string; knobs: Record<number, string>; } }
  | "undo";

export type Detail = {
  id: number;
  graph: string;
  clock: string;
  now: number;
  time_scale: number;
  time_in_state: number;
  leaves: string[];
  active: string[];
  ages: number[];
  suspended: string[];
  previous: string | null;
  tags: string[];
  can_move: boolean;
  can_rotate: boolean;
  held: string[];
  deferred: string[];
  clips: [string, number][];
  spans: [string | null, number][];
  cooldowns: [string, number][];
  parent: number | null;
  timers: Timer[];
  vars?: Var[];
};

export type Drawing = {
  picture: Element;
  drawn: number[];
  states: StateOutline[];
  vars: string[];
};

export type Element = {
  tag: string;
  attributes: [string, string][];
  text: string;
  children: Element[];
};

export type Filter = {
  graph: string | null;
  state: string | null;
  search: string;
};

export type Focus = {
  filter: Filter;
  instance: number | null;
  breakpoints: string[];
  timings: boolean;
};

export type Frame = {
  revision: string;
  paused: string | null;
  graphs: string[];
  tally: Tally | null;
  instance: Detail | null;
  timeline: TimelineEntry[];
  moments: Moment[];
  tick_seconds: number | null;
  problems: Problem[];
  timings: Timing[];
};

export type Knob = {
  file: string;
  line: number;
  text: string;
  number: number | null;
  users: [string, string | null][];
};

export type Labelled = [string, number];

export type Moment = {
  number: number;
  instance: Detail;
};

export type Note = {
  text: string;
  source: SourceLine | null;
};

export type PageRequest = {
  page: number;
  ask: Ask;
  view?: View;
};

export type Panel = {
  stamp: string;
  fps: number | null;
  knobs: Knob[];
  states: StateKnobs[];
  vars: Labelled[];
};

export type Problem = {
  is_error: boolean;
  text: string;
  count: number | null;
  file: string;
  line: number;
};

export type ProjectInfo = {
  folder: string | null;
  editor: string;
  is_writable: boolean;
  undo: string | null;
};

export type SourceLine = {
  file: string;
  line: number;
  text: string;
};

export type StateKnobs = {
  name: string;
  timers: Labelled[][];
  spans: Labelled[][];
  tags: number[];
  new_tag: number | null;
  values: Labelled[];
};

export type StateOutline = {
  name: string;
  parent: number | null;
  parallel: boolean;
  tags: string[];
  later_tags: string[];
  events: string[];
  timers: string[];
  spans: string[];
};

export type Tally = {
  graphs: Record<string, number>;
  states: Record<string, number>;
  found: number;
  by_number: number | null;
  listed: [number, string[]][];
  parent: number | null;
  children: [number, string][];
};

export type TimelineEntry = {
  kind: string;
  time: number | null;
  state: string | null;
  event: string | null;
  moment: number | null;
  text: string;
  source: SourceLine | null;
  notes: Note[];
};

export type Timer = {
  state: string | null;
  index: number | null;
  event: string | null;
  left: number;
  unit: TimerUnit;
};

export type TimerUnit =
  | "seconds"
  | "ticks"
  | "blocked"
  | "off";

export type Timing = {
  graph: string;
  state: string | null;
  seconds: number;
  ticks: number;
};

export type Var = {
  name: string;
  text: string;
  editable: boolean;
};

export type View = {
  folded: string[];
  alone: string | null;
};
