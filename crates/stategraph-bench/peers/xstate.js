// The XState side. `node xstate.js WORKLOAD` reads one JSON value a line and answers each with one:
// first the instances' vars, with the versions; then a number of steps, with their times and the work so far.

import { createRequire } from "node:module";
import { createInterface } from "node:readline";
import { createActor, createMachine } from "xstate";

/** @typedef {{ x: number, y: number, tx: number, ty: number, speed: number, energy: number }} Mover */
/** @typedef {{ step: () => number, checksum: () => number }} Workload `step` gives the moves that it made. */

const HZ = 60;
const DT = 1 / HZ;

/** Counts whole ticks. XState's own simulated clock sorts every timer on each change, which would be unfair to it. */
class TickClock {
  now = 0;
  /** @type {Map<number, { callback?: () => void }[]>} */
  due = new Map();

  /** @param {() => void} callback @param {number} milliseconds */
  setTimeout(callback, milliseconds) {
    const tick = this.now + Math.round((milliseconds * HZ) / 1000);
    const timer = { callback };
    this.due.get(tick)?.push(timer) ?? this.due.set(tick, [timer]);
    return timer;
  }

  /** @param {{ callback?: () => void }} timer */
  clearTimeout(timer) {
    timer.callback = undefined;
  }

  advance() {
    this.now += 1;
    for (const timer of this.due.get(this.now) ?? []) timer.callback?.();
    this.due.delete(this.now);
  }
}

/** @param {Mover[]} movers @returns {Workload} */
function patrol(movers) {
  let moves = 0;
  const machine = createMachine({
    types: /** @type {{ context: Mover, input: Mover }} */ ({}),
    context: ({ input }) => input,
    initial: "walk",
    states: {
      walk: {
        entry: ({ context: self }) => {
          self.tx = -self.tx;
          self.ty = -self.ty;
          moves += 1;
        },
        on: {
          tick: [
            {
              guard: ({ context: self }) => {
                const dx = self.tx - self.x;
                const dy = self.ty - self.y;
                return Math.sqrt(dx * dx + dy * dy) <= self.speed * DT;
              },
              actions: ({ context: self }) => {
                self.energy -= DT;
                self.x = self.tx;
                self.y = self.ty;
              },
              target: "idle",
            },
            {
              actions: ({ context: self }) => {
                const dx = self.tx - self.x;
                const dy = self.ty - self.y;
                const distance = Math.sqrt(dx * dx + dy * dy);
                const step = self.speed * DT;
                self.energy -= DT;
                self.x += (dx / distance) * step;
                self.y += (dy / distance) * step;
              },
            },
          ],
        },
      },
      idle: {
        entry: ({ context: self }) => {
          self.energy += 3;
          moves += 1;
        },
        after: { 500: "walk" },
      },
    },
  });
  const clock = new TickClock();
  const actors = movers.map((input) => createActor(machine, { input, clock }).start());
  const tick = { type: "tick" };
  return {
    step() {
      moves = 0;
      clock.advance();
      for (const actor of actors) if (actor.getSnapshot().value === "walk") actor.send(tick);
      return moves;
    },
    checksum: () =>
      actors.reduce((sum, actor) => {
        const { x, y, tx, ty, speed, energy } = actor.getSnapshot().context;
        return [x, y, tx, ty, speed, energy].reduce((own, value, place) => own + value * (place + 1), sum);
      }, 0),
  };
}

/** A ring of three states, each `depth` levels deep. @param {number} count @param {number} depth @returns {Workload} */
function ring(count, depth) {
  /** @param {number} place @param {number} level @returns {object} */
  const state = (place, level) =>
    level === depth
      ? { id: `leaf${place}`, on: { next: `#leaf${(place + 1) % 3}` } }
      : { initial: "inner", states: { inner: state(place, level + 1) } };
  const machine = createMachine({ initial: "s0", states: { s0: state(0, 1), s1: state(1, 1), s2: state(2, 1) } });
  const actors = Array.from({ length: count }, () => createActor(machine).start());
  const next = { type: "next" };
  return {
    step() {
      let moves = 0;
      for (const actor of actors) {
        const before = actor.getSnapshot();
        actor.send(next);
        if (actor.getSnapshot() !== before) moves += 1;
      }
      return moves;
    },
    checksum: () =>
      actors.reduce((sum, actor) => sum + 1 + ["s0", "s1", "s2"].findIndex((s) => actor.getSnapshot().matches(s)), 0),
  };
}

/** @type {Record<string, (setup: any) => Workload>} */
const WORKLOADS = { patrol, ring: ({ count, depth }) => ring(count, depth) };

/** @type {Workload | undefined} */
let workload;
let moves = 0;
for await (const line of createInterface({ input: process.stdin })) {
  if (!workload) {
    workload = WORKLOADS[process.argv[2]](JSON.parse(line));
    const { version } = createRequire(import.meta.url)("xstate/package.json");
    console.log(JSON.stringify(`XState ${version} on Node ${process.versions.node}`));
    continue;
  }
  const times = [];
  for (let left = JSON.parse(line); left > 0; left--) {
    const start = performance.now();
    moves += workload.step();
    times.push((performance.now() - start) / 1000);
  }
  console.log(JSON.stringify({ times, work: { moves, checksum: workload.checksum() } }));
}
