// The ranking, with each mean's interval drawn to one scale.

import { card } from "./controls.js";
import { html, svg } from "./dom.js";
import { average, duration, lengths, number, range } from "./format.js";
import { GAME_MEASURES, measureOf, percentage } from "./measure.js";
import { classOf, outlineOf, solverLabel } from "./markers.js";
import { scale } from "./scale.js";

/** @import { Scale } from "./scale.js" */
/** @import { Contest, Solver } from "./types.js" */

/**
 * @param {Solver} solver
 * @param {number} series
 * @param {Scale} percent
 */
function intervalBar(solver, series, percent) {
  const { value: mean, interval } = measureOf(solver);
  if (mean === null) return null;
  const at = (/** @type {number} */ value) => `${percent.at(value)}%`;
  return svg(
    "svg",
    { class: `interval ${classOf(series)}`, "aria-hidden": "true" },
    svg("line", { class: "track", x1: 0, x2: "100%", y1: 8, y2: 8 }),
    interval &&
      svg("line", { class: "span", x1: at(interval[0]), x2: at(interval[1]), y1: 8, y2: 8 }),
    svg("svg", { x: at(mean), y: 8 }, svg("path", { d: `M0 0${outlineOf(series)}` })),
  );
}

/**
 * @param {Solver} solver
 * @param {number} series
 * @param {Scale} percent
 * @param {Contest["measure"]} measure
 */
function rankingRow(solver, series, percent, measure) {
  const { format } = GAME_MEASURES[measure];
  const solved = `${number(solver.solved)} / ${number(solver.played)}`;
  return html(
    "tr",
    {},
    html("td", { class: "place" }, solver.place ?? "–"),
    html(
      "th",
      { scope: "row" },
      solverLabel(solver.name, series),
      html("small", {}, solver.version),
    ),
    html(
      "td",
      { class: "mean" },
      average(solver.mean),
      html("small", {}, solver.interval && range(solver.interval)),
    ),
    measure !== "mean" &&
      html(
        "td",
        { class: "mean" },
        solver.value === null ? "–" : format(solver.value),
        html("small", {}, solver.valueInterval && range(solver.valueInterval, format)),
      ),
    html("td", { class: "bar" }, intervalBar(solver, series, percent)),
    html(
      "td",
      { class: solver.isEliminated && "failed" },
      solved,
      solver.isEliminated && html("small", {}, "✕ eliminated"),
    ),
    html("td", { class: "wide" }, solver.ofBest === null ? "–" : percentage(solver.ofBest)),
    html("td", { class: "wide" }, average(solver.moves)),
    html(
      "td",
      { class: "wide" },
      solver.seconds === null ? "–" : duration(solver.seconds),
      html("small", {}, `slowest ${duration(solver.slowest)}`),
    ),
  );
}

/** @param {Contest} contest */
export function ranking(contest) {
  const { solvers, measure } = contest;
  const { title, column, hint } = GAME_MEASURES[measure];
  const values = solvers.map(measureOf).flatMap(({ value, interval }) => interval ?? value ?? []);
  const percent = scale({ title: "", format: number }, values, 2, 98);
  const columns = [
    ["#", "place"],
    ["Solver", "name"],
    ["Mean score", "mean"],
    ...(column ? [[column, "mean"]] : []),
    ["95% interval", "bar"],
    ["Solved", ""],
    ["Of best known", "wide"],
    [lengths(contest.unit), "wide"],
    ["Time", "wide"],
  ];
  const head = html(
    "tr",
    {},
    ...columns.map(([name, kind]) => html("th", { scope: "col", class: kind }, name)),
  );
  const rows = solvers.map((solver, series) => rankingRow(solver, series, percent, measure));
  const table = html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows));
  return card(
    "ranking",
    "Ranking",
    `By ${title.toLowerCase()}${hint}. Places are tested board by board, so intervals may overlap.`,
    html("div", { class: "scroll" }, table),
    ...contest.notes.map((note) => html("p", { class: "hint" }, note)),
  );
}
