// Picks out a plot's dots by mouse, touch or keyboard, describes them, and opens them.

import { fill, html, svg } from "./dom.js";
import { number } from "./format.js";
import { clamp } from "./scale.js";

/** @import { Spot } from "./plot.js" */

/** A pointer picks the nearest dot within this many pixels. */
const REACH = 24;

/**
 * The spot with the least distance, if that is less than `limit`.
 * @param {Spot[]} spots
 * @param {(spot: Spot) => number} distanceTo
 * @param {number} [limit]
 */
function nearest(spots, distanceTo, limit = Infinity) {
  let found;
  let least = limit;
  for (const spot of spots) {
    const distance = distanceTo(spot);
    if (distance >= least) continue;
    found = spot;
    least = distance;
  }
  return found;
}

/**
 * The spot to which a key leads: ← and → pass every one, and ↑ and ↓ go to another series.
 * @param {KeyboardEvent} event
 * @param {Spot[]} spots from left to right
 * @param {Spot} from
 */
function spotAfterKey({ key, shiftKey }, spots, from) {
  const stride = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[key];
  if (stride) {
    const index = spots.indexOf(from) + stride * (shiftKey ? 10 : 1);
    return spots[clamp(index, 0, spots.length - 1)];
  }
  const turn = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (!turn) return undefined;
  const allSeries = [...new Set(spots.map(({ series }) => series))];
  const next = allSeries.at((allSeries.indexOf(from.series) + turn) % allSeries.length);
  return nearest(spots, ({ series, x }) => (series === next ? Math.abs(x - from.x) : Infinity));
}

/**
 * The lines of a spot's tooltip.
 * @param {Spot} spot
 */
function tooltipLines({ series, dot, stack }) {
  const lines = series.describe(dot.id);
  if (stack > 1) lines.push(`and ${number(stack - 1)} more here, which ← and → reach`);
  return lines.map((line) => html("div", {}, line));
}

/**
 * Makes a drawing's spots answer to the mouse, to touch and to the keyboard.
 * @param {SVGSVGElement} drawing
 * @param {Spot[]} unsorted
 * @returns {HTMLElement} the tooltip, to be laid over the drawing
 */
export function plotCursor(drawing, unsorted) {
  const ring = drawing.appendChild(svg("circle", { class: "ring" }));
  const tip = html("div", { class: "tip", role: "status", hidden: true });
  /** @type {Spot[] | undefined} */
  let sorted;
  // Sorting 100,000 spots can wait until the reader points at one.
  const spots = () => (sorted ??= unsorted.toSorted((one, other) => one.x - other.x));
  const spotUnder = (/** @type {MouseEvent} */ { clientX, clientY }) => {
    const { left, top } = drawing.getBoundingClientRect();
    return nearest(spots(), ({ x, y }) => Math.hypot(x + left - clientX, y + top - clientY), REACH);
  };

  /** @type {Spot | undefined} */
  let current;
  const show = (/** @type {Spot | undefined} */ spot, howToOpen = "") => {
    current = spot;
    tip.hidden = !spot;
    ring.setAttribute("r", spot ? "8" : "0");
    drawing.style.cursor = spot?.series.open ? "pointer" : "";
    if (!spot) return;
    ring.setAttribute("transform", `translate(${spot.x} ${spot.y})`);
    fill(tip, ...tooltipLines(spot), spot.series.open && howToOpen && html("i", {}, howToOpen));
    const left = clamp(spot.x - tip.offsetWidth / 2, 0, drawing.clientWidth - tip.offsetWidth);
    tip.style.translate = `${left}px ${spot.y - tip.offsetHeight - 14}px`;
  };
  const open = () => current?.series.open?.(current.dot.id);

  // A finger cannot hover, so its first tap on a dot only describes it.
  let isFinger = false;
  drawing.addEventListener("pointerdown", (event) => (isFinger = event.pointerType === "touch"));
  drawing.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "touch") show(spotUnder(event));
  });
  drawing.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") show(undefined);
  });
  drawing.addEventListener("click", (event) => {
    const before = current;
    show(spotUnder(event), isFinger ? "Tap again to watch" : "");
    if (!isFinger || current === before) open();
  });

  const showByKey = (/** @type {Spot | undefined} */ spot) => show(spot, "Enter to watch");
  drawing.addEventListener("keyup", ({ key }) => {
    if (key === "Tab") showByKey(spots()[0]);
  });
  drawing.addEventListener("blur", () => show(undefined));
  drawing.addEventListener("keydown", (event) => {
    const from = current ?? spots().at(0);
    if (!from || event.altKey || event.ctrlKey || event.metaKey) return;
    const next = spotAfterKey(event, spots(), from);
    if (next) showByKey(next);
    else if (event.key === "Enter") open();
    else return;
    event.preventDefault();
  });
  return tip;
}
