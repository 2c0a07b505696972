// A state's timers and spans along a ruler, where they can be dragged.

/** @import {Labelled, StateOutline} from "./protocol.js" */
/** @import {Desk} from "./knobs.js" */
import { make, percent } from "./dom.js";
import { field, sourceOf, turn, work } from "./knobs.js";
import { linkTo, project } from "./sources.js";

/**
 * One field of a timer or span: a time, or the two ends of one.
 * @typedef {object} Track
 * @property {string} words
 * @property {string} name The field's.
 * @property {number[]} written Its knobs.
 * @property {number[]} dragged The knobs that hold their numbers.
 * @property {number} perUnit The ruler's length for one of its own units.
 */

/** Arrow keys that come closer together than this make one change. */
const KEY_GAP_MS = 500;

/** The least of 1, 2, 5, 10, 20… or their fractions that is not below it. @param {number} least */
const roundStep = (least) => [1, 2, 5, 10].map((it) => it * 10 ** Math.floor(Math.log10(least))).find((it) => it >= least) ?? least;
const tidy = (/** @type {number} */ number) => Number(number.toPrecision(10));

/**
 * @param {Desk} desk
 * @param {StateOutline | undefined} outline
 * @param {number} fps
 * @returns {{node: HTMLElement, play: (seconds: number | undefined) => void}}
 */
export function frameBar(desk, outline, fps) {
  const { panel, own } = desk;
  const isInFrames = [...own.timers, ...own.spans].flat().some(([name]) => name === "frames");
  const perSecond = isInFrames ? fps : 1;
  /** @type {(parts: Labelled[][], words?: string[]) => Track[]} */
  const tracksOf = (parts, words) => parts.flatMap((times, part) => [...new Set(times.map(([name]) => name))].map((name) => {
    const written = times.flatMap(([other, place]) => (other === name ? place : []));
    const dragged = written.map((place) => sourceOf(place, panel, own));
    return { words: words?.[part] ?? name, name, written, dragged, perUnit: name === "frames" ? 1 : perSecond };
  }));
  const tracks = [...tracksOf(own.spans, outline?.spans), ...tracksOf(own.timers, outline?.timers)];
  const ends = tracks.flatMap(({ dragged, perUnit }) => dragged.map((place) => (panel.knobs[place].number ?? 0) * perUnit));
  const reach = Math.max(...ends, isInFrames ? 8 : 0.2) * 1.25;
  const step = roundStep(reach / 8);
  const marks = Array.from({ length: Math.ceil(reach / step) }, (_, mark) => make("span", "", `${tidy(mark * step)}${isInFrames ? "" : "s"}`));
  const length = marks.length * step;

  const unit = isInFrames ? `frames, ${Math.round(fps)} a second` : "seconds";
  const ruler = make("div", "timing", make("span", "words", unit), make("div", "track ruler", ...marks));
  const node = make("div", "framebar", ...(tracks.length > 0 ? [ruler] : []), ...tracks.map((track) => rowOf(desk, track, length)));
  node.style.setProperty("--step", percent(step / length));
  return {
    node,
    play(seconds) {
      node.classList.toggle("playing", seconds !== undefined);
      node.style.setProperty("--playhead", percent(((seconds ?? 0) * perSecond) / length));
    },
  };
}

/** @type {(desk: Desk, track: Track, length: number) => HTMLElement} */
function rowOf(desk, track, length) {
  const { words, name, written } = track;
  const labels = written.map((_, end) => `${words}: ${name}${written.length > 1 ? [" from", " to"][end] : ""}`);
  const fields = written.map((place, end) => field(desk, place, labels[end]));
  const title = Object.assign(make("span", "words", words), { title: words });
  const source = linkTo(desk.panel.knobs[written[0]]);
  return make("div", "timing", title, slider(desk, track, length, labels), make("span", "fields", ...fields), source);
}

/** @type {(desk: Desk, track: Track, length: number, labels: string[]) => HTMLElement} */
function slider(desk, { name, dragged, perUnit }, length, labels) {
  const first = dragged.map((place) => desk.panel.knobs[place].number);
  const values = [...first];
  const grain = name === "frames" ? 1 : roundStep(length / perUnit / 200);
  const bar = make("div", "bar");
  const grips = labels.map((ariaLabel) => Object.assign(make("div", "grip"), { ariaLabel: `Drag ${ariaLabel}`, role: "slider" }));
  const isPair = values.length === 2 && !values.includes(null);
  const node = make("div", "track", ...(isPair ? [bar] : []), ...grips.filter((_, end) => values[end] !== null));

  const place = () => {
    const shares = values.map((value) => ((value ?? 0) * perUnit) / length);
    for (const [end, grip] of grips.entries()) {
      grip.style.left = percent(shares[end]);
      grip.ariaValueNow = String(values[end]);
    }
    Object.assign(bar.style, { left: percent(shares[0]), right: percent(1 - shares[1]) });
  };
  /**
   * Moves some ends together, but not below zero or past the other end.
   * @type {(ends: number[], from: (number | null)[], by: number) => void}
   */
  const shift = (ends, from, by) => {
    const [low, high] = [ends.includes(0) ? 0 : (from[0] ?? 0), ends.includes(from.length - 1) ? Infinity : (from[1] ?? Infinity)];
    const own = ends.map((end) => from[end] ?? 0);
    const allowed = Math.min(Math.max(Math.round(by / grain) * grain, low - own[0]), high - Math.max(...own));
    for (const [number, end] of ends.entries()) values[end] = tidy(own[number] + allowed);
    work.isBusy = true;
    place();
  };
  const write = () => {
    const changed = [...dragged.entries()].filter(([end]) => values[end] !== first[end]);
    work.isBusy = false;
    if (changed.length > 0) void turn(desk, changed.map(([end, knob]) => [knob, String(values[end])]));
  };

  /** @type {(handle: HTMLElement, ends: number[]) => void} */
  const makeDraggable = (handle, ends) => {
    handle.classList.add("draggable");
    handle.onpointerdown = ({ button, pointerId, clientX: start }) => {
      if (button !== 0) return;
      const from = [...values];
      handle.setPointerCapture(pointerId);
      handle.onpointermove = ({ clientX }) => shift(ends, from, (((clientX - start) / node.clientWidth) * length) / perUnit);
      handle.addEventListener("lostpointercapture", () => {
        handle.onpointermove = null;
        write();
      }, { once: true });
    };
  };
  if (project?.is_writable) {
    makeDraggable(bar, [0, 1]);
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let pending;
    for (const [end, grip] of grips.entries()) {
      makeDraggable(grip, [end]);
      grip.tabIndex = 0;
      grip.onkeydown = ({ key }) => {
        const way = { ArrowLeft: -1, ArrowRight: 1 }[key];
        if (!way) return;
        shift([end], [...values], way * grain);
        clearTimeout(pending);
        pending = setTimeout(write, KEY_GAP_MS);
      };
    }
  }
  place();
  return node;
}
