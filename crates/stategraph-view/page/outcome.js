// What came of the user's last order, which for a held command is known only later.

/** @import {Detail, TimelineEntry} from "./protocol.js" */
import { byId, setText } from "./dom.js";

/**
 * The order's answer and the timeline's entries about it arrive in either order.
 * @type {{name: string, answer: string | null, entry: TimelineEntry | null, wasHeld: boolean, isSettled: boolean} | null}
 */
let latest = null;

/** @type {(text: string, isFine?: boolean) => void} */
export function showOutcome(text, isFine = false) {
  latest = null;
  write(text, isFine);
}

/** @type {(text: string, isFine: boolean) => void} */
function write(text, isFine) {
  setText(byId("outcome"), text);
  byId("outcome").classList.toggle("fine", isFine);
}

/** @type {(name: string, answer: Promise<string>) => Promise<void>} */
export async function awaitOutcome(name, answer) {
  showOutcome("");
  const own = (latest = { name, answer: /** @type {string | null} */ (null), entry: null, wasHeld: false, isSettled: false });
  own.answer = await answer;
  tellOutcome();
}

/** @type {(entries: TimelineEntry[], instance: Detail | null) => void} */
export function followOutcome(entries, instance) {
  if (!latest || latest.isSettled) return;
  for (const entry of entries.filter(({ event }) => event === latest?.name)) {
    latest.wasHeld ||= entry.kind === "held";
    latest.entry = entry;
  }
  const isHeld = instance !== null && [...instance.held, ...instance.deferred].includes(latest.name);
  latest.isSettled = latest.entry !== null && !(latest.wasHeld && isHeld);
  tellOutcome();
}

function tellOutcome() {
  if (!latest?.answer) return;
  const { name, answer, entry, isSettled } = latest;
  const reasons = entry?.notes.map(({ text }) => text).join("; ") || entry?.text.slice(`${name}: `.length);
  let words = answer;
  if (isSettled && answer === "ignored") words = `ignored: ${reasons}`;
  if (isSettled && answer === "held") {
    words = entry?.kind === "step" ? "taken, after a wait" : entry?.kind === "held" ? "dropped" : `dropped: ${reasons}`;
  }
  write(`${name}: ${words}`, words.startsWith("taken"));
}
