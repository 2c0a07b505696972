// Panning and zooming the picture.

import { byId } from "./dom.js";

const MARGIN = 28;
/** A press that travels further than this is a drag, not a click. */
const CLICK_SLACK = 4;
/** The scale at which a state's name is about as large as the page's text. */
const READABLE = 0.9;
const ZOOM_STEP = 1.3;
const PAN_STEP = 80;

const canvas = byId("canvas");
const sheet = byId("sheet");

export const view = { x: 0, y: 0, scale: 1, isFitted: true };

/**
 * Brings a state into sight at a readable size. Of one that is too large for that, it shows the name.
 * @param {Element} state
 */
export function reveal(state) {
  const room = canvas.getBoundingClientRect();
  const isTooSmall = view.scale < READABLE * 0.8;
  if (isTooSmall) zoom(READABLE / view.scale);
  const whole = state.getBoundingClientRect();
  const fits = whole.width <= room.width && whole.height <= room.height;
  const box = fits ? whole : (state.querySelector(".name") ?? state).getBoundingClientRect();
  const isInSight = box.left >= room.left && box.right <= room.right &&
    box.top >= room.top + MARGIN && box.bottom <= room.bottom - MARGIN;
  if (isInSight && !isTooSmall) return;
  pan((room.left + room.right - box.left - box.right) / 2, (room.top + room.bottom - box.top - box.bottom) / 2);
}

export function fit() {
  const [width, height] = [sheet.offsetWidth, sheet.offsetHeight];
  const scale = Math.min((canvas.clientWidth - MARGIN) / width, (canvas.clientHeight - 2 * MARGIN) / height, 1.25);
  view.scale = Math.max(scale, 0.01);
  view.x = (canvas.clientWidth - width * view.scale) / 2;
  view.y = (canvas.clientHeight - height * view.scale) / 2;
  pan(0, 0);
  view.isFitted = true;
}

/** @type {(x: number, y: number) => void} */
function pan(x, y) {
  Object.assign(view, { x: view.x + x, y: view.y + y, isFitted: false });
  sheet.style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.scale})`;
}

/**
 * Zooms about a point of the canvas.
 * @param {number} factor
 */
function zoom(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
  const change = Math.min(Math.max(view.scale * factor, 0.01), 4) / view.scale;
  view.scale *= change;
  pan((view.x - x) * (change - 1), (view.y - y) * (change - 1));
}

/** @param {{click: (state: Element) => void, doubleClick: (state: Element) => void, pan: () => void}} on */
export function setUpCanvas(on) {
  /** @type {{travel: number, x: number, y: number} | null} */
  let press = null;
  /**
   * Kept here, since a captured pointer's events all name the canvas.
   * @type {Element | null}
   */
  let pressed = null;
  /** @type {(x: number, y: number) => void} */
  const panByHand = (x, y) => {
    pan(x, y);
    on.pan();
  };
  canvas.addEventListener("pointerdown", ({ button, target, pointerId, clientX, clientY }) => {
    if (button > 1) return;
    press = { travel: 0, x: clientX, y: clientY };
    pressed = target instanceof Element ? target.closest(".state") : null;
    canvas.setPointerCapture(pointerId);
  });
  canvas.addEventListener("pointermove", ({ clientX, clientY }) => {
    if (!press) return;
    const [x, y] = [clientX - press.x, clientY - press.y];
    press = { travel: press.travel + Math.hypot(x, y), x: clientX, y: clientY };
    if (press.travel > CLICK_SLACK) panByHand(x, y);
  });
  canvas.addEventListener("lostpointercapture", () => {
    if (pressed && press && press.travel <= CLICK_SLACK) on.click(pressed);
    press = null;
  });
  canvas.addEventListener("dblclick", () => pressed && on.doubleClick(pressed));
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    const { left, top } = canvas.getBoundingClientRect();
    // A pinch arrives as a wheel with Ctrl, in much smaller steps.
    zoom(Math.exp(-event.deltaY * (event.ctrlKey ? 0.01 : 0.0015)), event.clientX - left, event.clientY - top);
  }, { passive: false });
  canvas.addEventListener("keydown", ({ key }) => {
    const way = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] }[key];
    if (way) panByHand(way[0] * PAN_STEP, way[1] * PAN_STEP);
  });
  byId("zoom-in").addEventListener("click", () => zoom(ZOOM_STEP));
  byId("zoom-out").addEventListener("click", () => zoom(1 / ZOOM_STEP));
  byId("fit").addEventListener("click", () => {
    fit();
    on.pan();
  });
  new ResizeObserver(() => view.isFitted && fit()).observe(canvas);
}
