// Picks out a plot's dots by mouse, touch or keyboard, describes them, and opens them.

import { fill, html, svg } from "./dom.js";
import { clamp } from "./scale.js";

/** @import { Dot, Series } from "./plot.js" */
/** @import { Point } from "./types.js" */

/** @typedef {Point & { id: number, series: Series }} Spot a dot, in pixels */

const REACH = 24;

/**
 * @param {Spot[]} spots
 * @param {(spot: Spot) => number} distance
 * @param {number} [within]
 */
function nearest(spots, distance, within = Infinity) {
  let found;
  for (const spot of spots) {
    const away = distance(spot);
    if (away < within) [found, within] = [spot, away];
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
  const to = stride && spots.indexOf(from) + stride * (shiftKey ? 10 : 1);
  if (to !== undefined) return spots[clamp(to, 0, spots.length - 1)];
  const turn = { ArrowUp: -1, ArrowDown: 1 }[key];
  if (!turn) return undefined;
  const all = [...new Set(spots.map(({ series }) => series))];
  const next = all.at((all.indexOf(from.series) + turn) % all.length);
  return nearest(spots, ({ series, x }) => (series === next ? Math.abs(x - from.x) : Infinity));
}

/**
 * @param {SVGSVGElement} drawing
 * @param {Series[]} allSeries
 * @param {(dot: Dot) => Point} place
 * @returns {HTMLElement} the description, to be laid over the drawing
 */
export function plotCursor(drawing, allSeries, place) {
  const ring = drawing.appendChild(svg("circle", { class: "ring" }));
  const tip = html("div", { class: "tip", role: "status", hidden: true });
  /** @type {Spot[] | undefined} */
  let placed;
  const spots = () =>
    (placed ??= allSeries
      .flatMap((series) => series.dots.map((dot) => ({ ...place(dot), id: dot.id, series })))
      .sort((one, other) => one.x - other.x));
  const under = (/** @type {MouseEvent} */ { clientX, clientY }) => {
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
    const lines = spot.series.describe(spot.id).map((line) => html("div", {}, line));
    fill(tip, ...lines, spot.series.open && howToOpen && html("i", {}, howToOpen));
    const left = clamp(spot.x - tip.offsetWidth / 2, 0, drawing.clientWidth - tip.offsetWidth);
    tip.style.translate = `${left}px ${spot.y - tip.offsetHeight - 14}px`;
  };
  const open = () => current?.series.open?.(current.id);

  // A finger cannot hover, so its first tap on a dot only describes it.
  let isFinger = false;
  drawing.addEventListener("pointerdown", (event) => (isFinger = event.pointerType === "touch"));
  drawing.addEventListener("pointermove", (event) => {
    if (event.pointerType !== "touch") show(under(event));
  });
  drawing.addEventListener("pointerleave", (event) => {
    if (event.pointerType !== "touch") show(undefined);
  });
  drawing.addEventListener("click", (event) => {
    const [before, spot] = [current, under(event)];
    show(spot, isFinger ? "Tap again to watch" : "");
    if (!isFinger || spot === before) open();
  });

  const reach = (/** @type {Spot | undefined} */ spot) => show(spot, "Enter to watch");
  drawing.addEventListener("keyup", ({ key }) => key === "Tab" && reach(spots()[0]));
  drawing.addEventListener("blur", () => show(undefined));
  drawing.addEventListener("keydown", (event) => {
    const from = current ?? spots().at(0);
    if (!from || event.altKey || event.ctrlKey || event.metaKey) return;
    const next = spotAfterKey(event, spots(), from);
    if (next) reach(next);
    else if (event.key === "Enter") open();
    else return;
    event.preventDefault();
  });
  return tip;
}
