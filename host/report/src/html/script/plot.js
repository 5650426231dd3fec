// A scatter plot whose points can be pointed at and opened. It draws only what can be told apart,
// so 100,000 points cost little more than a screenful.

import { plotCursor } from "./cursor.js";
import { fill, html, onWidth, svg } from "./dom.js";
import { CROSS, classOf, outlineOf } from "./markers.js";
import { scale } from "./scale.js";

/** @import { Axis } from "./scale.js" */
/** @import { Interval, Point } from "./types.js" */

/**
 * @typedef {object} Dot
 * @property {number} id
 * @property {number} x
 * @property {number | null} y null for a failure
 * @property {Interval | null} [interval]
 * @property {boolean} [isApart] drawn hollow and off the line, as it does not compare with the rest
 */

/**
 * @typedef {object} Series
 * @property {number | null} style picks the marker, if the dots are one solver's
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

const PLOT = { height: 270, top: 32, bottom: 42, right: 14, failureLane: 22, letterWidth: 7 };
const GRAIN = 4;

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
 * @param {(dot: Dot) => Point} place
 * @param {(value: number) => number} height
 */
function drawSeries({ style, dots, joined }, place, height) {
  const taken = new Set();
  const paths = { line: "", whiskers: "", dots: "", apart: "", failures: "" };
  for (const dot of dots) {
    const { x, y } = place(dot);
    const grain = Math.round(x / GRAIN) * PLOT.height + Math.round(y / GRAIN);
    if (taken.has(grain)) continue;
    taken.add(grain);
    const at = `${x.toFixed(1)} ${y.toFixed(1)}`;
    const kind = dot.y === null ? "failures" : dot.isApart ? "apart" : "dots";
    paths[kind] += `M${at}${kind === "failures" ? CROSS : outlineOf(style ?? 0)}`;
    if (joined && kind === "dots") paths.line += `${paths.line ? "L" : "M"}${at}`;
    if (dot.interval) {
      const [low, high] = dot.interval.map(height);
      paths.whiskers += `M${x - 4} ${low}h8m-4 0V${high}m-4 0h8`;
    }
  }
  const parts = Object.entries(paths).map(([kind, d]) => d && svg("path", { class: kind, d }));
  return svg("g", { class: classOf(style) }, ...parts);
}

/**
 * @param {Plot} plot
 * @returns {HTMLElement}
 */
export function scatter(plot) {
  const element = html("div", { class: "plot" });
  element.style.height = `${PLOT.height}px`;
  const count = plot.series.reduce((sum, { dots }) => sum + dots.length, 0);
  onWidth(element, (width) => {
    const frame = layOut(plot, width);
    const place = (/** @type {Dot} */ { x, y }) => ({
      x: frame.x.at(x),
      y: y === null ? PLOT.top + 4 : frame.y.at(y),
    });
    const label = `${plot.y.title} by ${plot.x.title}. The arrow keys go from point to point.`;
    const drawing = svg(
      "svg",
      { width, height: PLOT.height, tabindex: 0, role: "application", "aria-label": label },
      ...drawAxes(plot, frame),
      // The leader is drawn last, on top.
      ...plot.series.map((series) => drawSeries(series, place, frame.y.at)).reverse(),
    );
    drawing.classList.toggle("crowded", count > 400);
    fill(element, drawing, plotCursor(drawing, plot.series, place));
  });
  return element;
}
