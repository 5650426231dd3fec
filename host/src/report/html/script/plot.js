// A scatter plot whose points can be pointed at and opened. It draws only what can be told apart,
// so 100,000 points cost little more than a screenful.

import { fill, html, onWidth, svg } from "./dom.js";
import { CROSS, classOf, outlineOf } from "./markers.js";
import { scale } from "./scale.js";

/** @import { Axis, Scale } from "./scale.js" */
/** @import { Interval } from "./types.js" */

/** @typedef {{ x: number, y: number | null, id: number, interval?: Interval | null }} Dot A null y is a failure. */

/**
 * @typedef {object} Series
 * @property {number} style picks the marker
 * @property {Dot[]} dots
 * @property {boolean} [joined]
 * @property {(id: number) => string[]} describe
 * @property {(id: number) => void} [open]
 */

/**
 * @typedef {object} Plot
 * @property {Axis} x
 * @property {Axis} y
 * @property {Series[]} series
 * @property {{ mean: number, interval: Interval | null }} [level] drawn across, with a line at zero
 */

/** @typedef {{ x: number, y: number, id: number, series: Series }} Spot a dot, in pixels */

const PLOT = { height: 270, top: 32, bottom: 42, right: 14, failureLane: 22, letterWidth: 7 };
const GRAIN = 4;
const REACH = 24;

/**
 * How far one of several series stands from a whole number, so that none hides another.
 * @param {number} series
 * @param {number} count
 */
export function aside(series, count) {
  return (0.6 * (series - (count - 1) / 2)) / count;
}

/**
 * @param {Plot} plot
 * @param {number} width
 */
function layOut(plot, width) {
  const dots = plot.series.flatMap((series) => series.dots);
  const values = dots.flatMap((dot) => (dot.y === null ? [] : (dot.interval ?? dot.y)));
  if (plot.level) values.push(0, ...(plot.level.interval ?? []));
  const lane = dots.some((dot) => dot.y === null) ? PLOT.failureLane : 0;
  const y = scale(plot.y, values, PLOT.height - PLOT.bottom, PLOT.top + lane);
  const letters = Math.max(lane ? 6 : 0, ...y.ticks.map((tick) => plot.y.format(tick).length));
  const [left, right] = [letters * PLOT.letterWidth + 10, width - PLOT.right];
  const along = dots.map((dot) => dot.x);
  return { x: scale(plot.x, along, left, right), y, left, right, lane };
}

/**
 * @param {Plot} plot
 * @param {ReturnType<typeof layOut>} frame
 */
function drawAxes(plot, { x, y, left, right, lane }) {
  const floor = PLOT.height - PLOT.bottom;
  const across = (/** @type {string} */ kind, /** @type {number} */ at) =>
    svg("path", { class: kind, d: `M${left} ${Math.round(at) + 0.5}H${right}` });
  const beside = (/** @type {string} */ text, /** @type {number} */ at) =>
    svg("text", { class: "end", x: left - 8, y: at + 4 }, text);
  const { mean, interval } = plot.level ?? {};
  const band = interval && `M${left} ${y.at(interval[0])}H${right}V${y.at(interval[1])}H${left}z`;
  return [
    ...y.ticks.flatMap((tick) => [
      across("grid", y.at(tick)),
      beside(plot.y.format(tick), y.at(tick)),
    ]),
    ...x.ticks.flatMap((tick) => [
      svg("path", { class: "axis", d: `M${x.at(tick)} ${floor}v5` }),
      svg("text", { class: "middle", x: x.at(tick), y: floor + 18 }, plot.x.format(tick)),
    ]),
    across("axis", floor),
    lane > 0 && beside("failed", PLOT.top + 4),
    band && svg("path", { class: "band", d: band }),
    ...(mean === undefined ? [] : [across("axis", y.at(0)), across("level", y.at(mean))]),
    svg("text", { class: "title", x: 0, y: 11 }, plot.y.title),
    svg("text", { class: "title end", x: right, y: PLOT.height - 3 }, plot.x.title),
  ];
}

/**
 * @param {Series} series
 * @param {{ x: Scale, y: Scale }} scales
 * @param {Spot[]} spots gains each dot that is drawn
 */
function drawSeries(series, scales, spots) {
  const taken = new Set();
  const paths = { line: "", whiskers: "", dots: "", failures: "" };
  for (const dot of series.dots) {
    const [x, y] = [scales.x.at(dot.x), dot.y === null ? PLOT.top + 4 : scales.y.at(dot.y)];
    const grain = Math.round(x / GRAIN) * PLOT.height + Math.round(y / GRAIN);
    if (taken.has(grain)) continue;
    taken.add(grain);
    spots.push({ x, y, id: dot.id, series });
    const place = `${x.toFixed(1)} ${y.toFixed(1)}`;
    if (dot.y === null) paths.failures += `M${place}${CROSS}`;
    else paths.dots += `M${place}${outlineOf(series.style)}`;
    if (series.joined && dot.y !== null) paths.line += `${paths.line ? "L" : "M"}${place}`;
    if (dot.interval) {
      const [low, high] = dot.interval.map(scales.y.at);
      paths.whiskers += `M${x - 4} ${low}h8m-4 0V${high}m-4 0h8`;
    }
  }
  const parts = Object.entries(paths).map(([kind, d]) => d && svg("path", { class: kind, d }));
  return svg("g", { class: classOf(series.style) }, ...parts);
}

/**
 * Describes the dot nearest to the pointer, and opens it on a click.
 * @param {SVGSVGElement} drawing
 * @param {Spot[]} spots
 * @param {number} width
 */
function pointAt(drawing, spots, width) {
  const ring = drawing.appendChild(svg("circle", { class: "ring" }));
  const tip = html("div", { class: "tip", hidden: true });
  const nearest = (/** @type {MouseEvent} */ event) => {
    const box = drawing.getBoundingClientRect();
    let [found, least] = /** @type {[Spot | undefined, number]} */ ([undefined, REACH]);
    for (const spot of spots) {
      const distance = Math.hypot(
        spot.x + box.left - event.clientX,
        spot.y + box.top - event.clientY,
      );
      if (distance < least) [found, least] = [spot, distance];
    }
    return found;
  };
  const show = (/** @type {Spot | undefined} */ spot) => {
    tip.hidden = !spot;
    ring.setAttribute("r", spot ? "8" : "0");
    drawing.style.cursor = spot?.series.open ? "pointer" : "";
    if (!spot) return;
    ring.setAttribute("transform", `translate(${spot.x} ${spot.y})`);
    fill(tip, ...spot.series.describe(spot.id).map((line) => html("div", {}, line)));
    const left = Math.max(0, Math.min(spot.x - tip.offsetWidth / 2, width - tip.offsetWidth));
    tip.style.translate = `${left}px ${spot.y - tip.offsetHeight - 14}px`;
  };
  drawing.addEventListener("pointermove", (event) => show(nearest(event)));
  drawing.addEventListener("pointerleave", () => show(undefined));
  drawing.addEventListener("click", (event) => {
    const spot = nearest(event);
    spot?.series.open?.(spot.id);
  });
  return tip;
}

/**
 * @param {Plot} plot
 * @returns {HTMLElement}
 */
export function scatter(plot) {
  const element = html("div", { class: "plot" });
  element.style.height = `${PLOT.height}px`;
  onWidth(element, (width) => {
    const frame = layOut(plot, width);
    const spots = /** @type {Spot[]} */ ([]);
    const label = `${plot.y.title} by ${plot.x.title}`;
    const drawing = svg(
      "svg",
      { width, height: PLOT.height, role: "img", "aria-label": label },
      ...drawAxes(plot, frame),
      // The leader is drawn last, on top.
      ...plot.series.map((series) => drawSeries(series, frame, spots)).reverse(),
    );
    drawing.classList.toggle("crowded", spots.length > 400);
    fill(element, drawing, pointAt(drawing, spots, width));
  });
  return element;
}
