// Showing a past moment in place of the present. The game is not told.

/** @import {Kept} from "./history.js" */
/** @import {Outline} from "./outline.js" */
/** @import {Move} from "./timeline.js" */
import { byId, setText, typed } from "./dom.js";
import { SECONDS_KEPT, moments } from "./history.js";
import { paintLanes } from "./lanes.js";

/** @typedef {{instance: import("./history.js").PastDetail, move: Move | null, caveat?: string}} Sight */

const scrubber = typed("scrubber", HTMLInputElement);

/** @type {Sight | null} */
export let past = null;
/**
 * The bar stands still while the user looks back.
 * @type {Kept[] | null}
 */
let frozen = null;
let onChange = () => {};

/** @param {Sight | null} sight `null` is the present. */
export function lookAt(sight) {
  past = sight;
  frozen = sight && (frozen ?? [...moments]);
  onChange();
}

/** @param {Kept | undefined} moment */
const scrubTo = (moment) => moment && lookAt({ instance: moment.instance, move: null });
const endOf = (/** @type {Kept[]} */ kept) => kept.at(-1)?.instance.now ?? 0;

/** @param {() => void} changed */
export function setUpLookBack(changed) {
  onChange = changed;
  scrubber.min = String(-SECONDS_KEPT);
  scrubber.addEventListener("input", () => {
    const kept = frozen ?? moments;
    scrubTo(kept.findLast(({ instance }) => instance.now <= endOf(kept) + scrubber.valueAsNumber) ?? kept[0]);
  });
  scrubber.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const kept = frozen ?? moments;
    const same = kept.findIndex(({ instance }) => instance === past?.instance);
    const place = same >= 0 ? same : kept.findLastIndex(({ instance }) => instance.now <= (past?.instance.now ?? Infinity));
    scrubTo(kept[place + step]);
  });
  byId("now").addEventListener("click", () => lookAt(null));
}

/** @param {Sight} sight */
function describe({ instance: { now, varsReadAt }, caveat }) {
  const stale = varsReadAt !== undefined && `Its vars are large, and were last read at ${varsReadAt.toFixed(3)}s.`;
  return [`Looking back at ${now.toFixed(3)}s.`, caveat, stale].filter(Boolean).join(" ");
}

/** @param {Outline} outline */
export function showLookBack(outline) {
  const kept = frozen ?? moments;
  if (!byId("recent").hidden) paintLanes(kept, outline);
  scrubber.valueAsNumber = past ? past.instance.now - endOf(kept) : 0;
  scrubber.ariaValueText = past ? `${past.instance.now.toFixed(2)}s, ${past.instance.leaves.join(", ")}` : "now";
  byId("past").hidden = past === null;
  typed("drive", HTMLFieldSetElement).disabled = past !== null;
  setText(byId("past-time"), past ? describe(past) : "");
}
