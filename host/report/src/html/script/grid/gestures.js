// Moves the camera by mouse or touch: a drag pans; a pinch, a double click or Ctrl and the wheel zoom.

import { eachAxis } from "./camera.js";

/** @import { Point } from "../types.js" */
/** @import { Camera } from "./camera.js" */

/** The wheel's travel, in pixels, that doubles the zoom. */
const WHEEL_DOUBLING = 120;
/** A finger that has moved further than this is dragging, and points at nothing. */
const TAP_TRAVEL = 8;

/**
 * The point midway between one or two fingers, and the distance between them.
 * @param {Point[]} places
 */
function grip([one, other = one]) {
  const middle = eachAxis((axis) => (one[axis] + other[axis]) / 2);
  return { middle, spread: Math.hypot(one.x - other.x, one.y - other.y) };
}

/**
 * @param {HTMLElement} screen
 * @param {Camera} camera
 * @param {(place?: Point) => void} point is told where the reader points, if anywhere
 */
export function followGestures(screen, camera, point) {
  const placeOf = (/** @type {MouseEvent} */ { clientX, clientY }) => {
    const { left, top } = screen.getBoundingClientRect();
    return { x: clientX - left, y: clientY - top };
  };
  /** @type {Map<number, Point>} */
  const pressed = new Map();
  let travel = 0;
  screen.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    pressed.set(event.pointerId, placeOf(event));
    travel = 0;
    screen.setPointerCapture(event.pointerId);
    point(placeOf(event));
  });
  screen.addEventListener("pointermove", (event) => {
    if (!pressed.has(event.pointerId)) return point(placeOf(event));
    const before = grip([...pressed.values()]);
    const { middle, spread } = grip([...pressed.set(event.pointerId, placeOf(event)).values()]);
    camera.panBy(eachAxis((axis) => middle[axis] - before.middle[axis]));
    if (spread && before.spread) camera.zoomBy(spread / before.spread, middle);
    travel += Math.hypot(middle.x - before.middle.x, middle.y - before.middle.y);
    point(event.pointerType === "touch" && travel > TAP_TRAVEL ? undefined : middle);
  });
  screen.addEventListener("pointerup", (event) => pressed.delete(event.pointerId));
  screen.addEventListener("pointercancel", (event) => {
    pressed.delete(event.pointerId);
    point();
  });
  // A finger leaves as it is lifted, but the cell that it tapped is still the one that is meant.
  screen.addEventListener("pointerleave", (event) => event.pointerType === "touch" || point());
  screen.addEventListener("dblclick", (event) => camera.zoomBy(2, placeOf(event)));
  screen.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    event.preventDefault();
    camera.zoomBy(2 ** (-event.deltaY / WHEEL_DOUBLING), placeOf(event));
  });
}
