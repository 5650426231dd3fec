// A scatter plot whose points can be pointed at and opened. It draws only what can be told apart,
// so 100,000 points cost little more than a screenful.

import { plotCursor } from "./cursor.js";
import { fill, html, onWidth, svg } from "./dom.js";
import { saveButton } from "./download.js";
import { longest, number } from "./format.js";
import { CROSS, colourStyle, outlineOf } from "./markers.js";
import { LETTER_WIDTH, clamp, scale } from "./scale.js";
import { spreadTies } from "./ties.js";

/** @import { Axis } from "./scale.js" */
/** @import { Contest, Interval } from "./types.js" */

/**
 * One point of a plot, in the units of its axes.
 * @typedef {object} Dot
 * @property {number} id what its series' `describe` and `open` are called with
 * @property {number} x
 * @property {number | null} y null for a failure with no value, which stands above the plot
 * @property {boolean} [isFailure] drawn as a cross, though it has a value
 * @property {Interval | null} [interval]
 */

/**
 * @typedef {object} Series
 * @property {number | null} solver whose marker the dots have, or null if they are nobody's
 * @property {Dot[]} dots
 * @property {boolean} [joined] whether a line runs through the dots
 * @property {boolean} [stepped] whether a line rises from zero at each dot, and is level between them
 * @property {(id: number) => string[]} describe the lines of a dot's tooltip
 * @property {(id: number) => void} [open] what picking a dot does
 */

/**
 * @typedef {object} Plot
 * @property {Contest} contest
 * @property {Axis} x
 * @property {Axis} y
 * @property {Series[]} series
 * @property {string} empty what the plot says in place of its axes if it has no dots
 * @property {boolean} [spreadsTies] whether dots that fall on one place are moved apart
 * @property {{ mean: number, interval: Interval | null }} [level] drawn across, with a line at zero
 */

/**
 * A dot at its place in the drawing, in pixels.
 * @typedef {object} Spot
 * @property {Dot} dot
 * @property {Series} series
 * @property {number} x
 * @property {number} y
 * @property {boolean} isFailure
 * @property {number} stack how many dots of its series share its marker, itself included
 */

/** Sizes in pixels. Each series with failures has a lane for them above the plot. */
const PLOT = { height: 270, top: 32, bottom: 42, right: 14, lane: 13, belowLanes: 9 };
/** Dots of one series that are closer than this many pixels are drawn as one. */
const GRAIN = 4;
/** With more dots than this, dots are translucent, and only equal ones count as tied. */
const CROWD = 400;
/** The room that one count of stacked dots keeps clear of other counts, in pixels. */
const COUNT_ROOM = { x: 15, y: 12 };

/**
 * The offset from a whole number for one of several series, so that none hides another.
 * @param {number} series
 * @param {number} count
 */
export function seriesOffset(series, count) {
  return (0.6 * (series - (count - 1) / 2)) / count;
}

/**
 * The series that need a lane for their failures.
 * @param {Plot} plot
 */
function failingSeries(plot) {
  return plot.series.filter(({ dots }) => dots.some((dot) => dot.y === null));
}

/**
 * The plot's height in pixels, which grows with each lane after the first.
 * @param {Plot} plot
 */
function plotHeight(plot) {
  return PLOT.height + Math.max(0, failingSeries(plot).length - 1) * PLOT.lane;
}

/**
 * Fits the plot's scales and lanes to a width.
 * @param {Plot} plot
 * @param {number} width
 */
function layOut(plot, width) {
  const dots = plot.series.flatMap((series) => series.dots);
  const values = dots.flatMap((dot) => (dot.y === null ? [] : (dot.interval ?? dot.y)));
  if (plot.level) values.push(0, plot.level.mean, ...(plot.level.interval ?? []));

  const lanes = new Map(
    failingSeries(plot).map((series, index) => [series, PLOT.top + index * PLOT.lane]),
  );
  const height = plotHeight(plot);
  const ceiling = PLOT.top + (lanes.size > 0 ? lanes.size * PLOT.lane + PLOT.belowLanes : 0);
  const floor = height - PLOT.bottom;
  const y = scale(plot.y, values, floor, ceiling);

  const letters = Math.max(lanes.size > 0 ? 8 : 0, longest(y.ticks.map(({ label }) => label)));
  const left = letters * LETTER_WIDTH + 10;
  const right = width - PLOT.right;
  const across = dots.map((dot) => dot.x);
  const x = scale(plot.x, across, left, right);
  return { x, y, left, right, floor, width, height, lanes, isCrowded: dots.length > CROWD };
}

/** @typedef {ReturnType<typeof layOut>} Layout */

/**
 * @param {Plot} plot
 * @param {Layout} layout
 * @returns {Spot[][]} the spots of each series
 */
function placeDots(plot, { x, y, left, right, lanes, isCrowded }) {
  const spots = plot.series.map((series) =>
    series.dots.map((dot) => ({
      dot,
      series,
      x: x.at(dot.x),
      y: dot.y === null ? (lanes.get(series) ?? 0) : y.at(dot.y),
      isFailure: dot.y === null || dot.isFailure === true,
      stack: 1,
    })),
  );
  if (plot.spreadsTies) spreadTies(spots.flat(), { grain: isCrowded ? 1e-4 : GRAIN, left, right });
  return spots;
}

/**
 * @param {Plot} plot
 * @param {Layout} layout
 */
function drawAxes(plot, { x, y, left, right, floor, width, height }) {
  const rule = (/** @type {string} */ kind, /** @type {number} */ pixel) =>
    svg("path", { class: kind, d: `M${left} ${Math.round(pixel) + 0.5}H${right}` });
  const { mean, interval } = plot.level ?? {};
  const band = interval && `M${left} ${y.at(interval[0])}H${right}V${y.at(interval[1])}H${left}z`;
  return [
    ...y.ticks.flatMap(({ value, label }) => [
      rule("grid", y.at(value)),
      svg("text", { class: "end", x: left - 8, y: y.at(value) + 4 }, label),
    ]),
    ...x.ticks.flatMap(({ value, label }) => {
      const reach = (label.length * LETTER_WIDTH) / 2;
      const middle = clamp(x.at(value), reach, width - reach);
      return [
        svg("path", { class: "axis", d: `M${x.at(value)} ${floor}v5` }),
        svg("text", { class: "middle", x: middle, y: floor + 18 }, label),
      ];
    }),
    rule("axis", floor),
    band && svg("path", { class: "band", d: band }),
    ...(mean === undefined ? [] : [rule("axis", y.at(0)), rule("level", y.at(mean))]),
    svg("text", { class: "title", x: 0, y: 11 }, plot.y.title),
    svg("text", { class: "title end", x: right, y: height - 3 }, plot.x.title),
  ];
}

/**
 * Heads each lane of failures with its solver's marker, so that colour alone need not tell whose
 * its crosses are.
 * @param {Layout} layout
 */
function drawLaneHeads({ lanes, left }) {
  if (lanes.size === 0) return [];
  const markers = [...lanes].map(([{ solver }, y]) => {
    if (solver === null) return null;
    const d = `M${left - 12} ${y}${outlineOf(solver)}`;
    return svg("path", { class: "lane-head", style: colourStyle(solver), d });
  });
  return [svg("text", { class: "end", x: left - 22, y: PLOT.top + 4 }, "failed"), ...markers];
}

/**
 * @param {Series} series
 * @param {Spot[]} spots
 * @param {Layout} layout
 */
function drawSeries({ solver, joined, stepped }, spots, layout) {
  const drawn = new Set();
  const paths = { line: "", whiskers: "", dots: "", failures: "" };
  for (const { dot, x, y, isFailure } of spots) {
    const cell = Math.round(x / GRAIN) * layout.height + Math.round(y / GRAIN);
    // A cross is drawn even where a dot is.
    const key = isFailure ? -cell : cell;
    if (drawn.has(key)) continue;
    drawn.add(key);
    const at = `${x.toFixed(1)} ${y.toFixed(1)}`;
    if (isFailure) paths.failures += `M${at}${CROSS}`;
    else {
      paths.dots += `M${at}${outlineOf(solver ?? 0)}`;
      if (joined) paths.line += `${paths.line ? "L" : "M"}${at}`;
    }
    if (dot.interval) {
      const [low, high] = dot.interval.map(layout.y.at);
      paths.whiskers += `M${x - 4} ${low}h8m-4 0V${high}m-4 0h8`;
    }
  }
  if (stepped && spots.length > 0) {
    const rises = spots.map(({ x, y }) => `H${x.toFixed(1)}V${y.toFixed(1)}`).join("");
    paths.line = `M${spots[0].x.toFixed(1)} ${layout.y.at(0).toFixed(1)}${rises}H${layout.right}`;
  }
  const parts = Object.entries(paths).map(([kind, d]) => d && svg("path", { class: kind, d }));
  return svg("g", { style: colourStyle(solver) }, ...parts);
}

/**
 * Writes a count above each marker that stands for several dots. Where counts would overlap, the
 * largest is kept; the others are still in their markers' tooltips.
 * @param {Spot[]} spots
 */
function drawCounts(spots) {
  const tied = spots.filter(({ stack }) => stack > 1);
  const stacked = [...new Map(tied.map((spot) => [`${spot.x} ${spot.y}`, spot])).values()];
  stacked.sort((one, other) => other.stack - one.stack);
  /** @type {Spot[]} */
  const labelled = [];
  for (const spot of stacked) {
    const overlaps = (/** @type {Spot} */ { x, y }) =>
      Math.abs(x - spot.x) < COUNT_ROOM.x && Math.abs(y - spot.y) < COUNT_ROOM.y;
    if (!labelled.some(overlaps)) labelled.push(spot);
  }
  return labelled.map(({ x, y, stack, series, dot }) => {
    // Above a lane there is no room.
    const place = dot.y === null ? { x: x + 6, y: y + 4 } : { x, y: y - 7 };
    const kind = dot.y === null ? "count" : "count middle";
    return svg("text", { class: kind, style: colourStyle(series.solver), ...place }, number(stack));
  });
}

/**
 * Makes a plot that redraws itself whenever its width changes.
 * @param {Plot} plot
 * @returns {HTMLElement}
 */
export function scatter(plot) {
  const height = plotHeight(plot);
  const style = `height: ${height}px; margin-bottom: var(--tap)`;
  if (plot.series.every(({ dots }) => dots.length === 0))
    return html("p", { class: "empty", style }, plot.empty);
  const element = html("div", { class: "plot", style });
  const label = `${plot.y.title} by ${plot.x.title}. The arrow keys go from point to point.`;
  onWidth(element, (width) => {
    const layout = layOut(plot, width);
    const spots = placeDots(plot, layout);
    const allSpots = spots.flat();
    const drawing = svg(
      "svg",
      { width, height, tabindex: 0, role: "application", "aria-label": label },
      ...drawAxes(plot, layout),
      ...drawLaneHeads(layout),
      // The leader is drawn last, on top.
      ...plot.series.map((series, index) => drawSeries(series, spots[index], layout)).reverse(),
      ...drawCounts(allSpots),
    );
    drawing.classList.toggle("crowded", layout.isCrowded);
    fill(element, drawing, plotCursor(drawing, allSpots), saveButton(drawing, plot));
  });
  return element;
}
