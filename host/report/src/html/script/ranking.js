// The ranking as the host made it, with each figure's interval drawn to one scale.

import { card } from "./controls.js";
import { html, svg } from "./dom.js";
import { counted, duration, lengthHeading, number, percentage } from "./format.js";
import { colourStyle, outlineOf, solverLabel } from "./markers.js";
import { GAME_MEASURES } from "./measure.js";
import { scale } from "./scale.js";

/** @import { Child } from "./dom.js" */
/** @import { Scale } from "./scale.js" */
/** @import { Contest, Solver, Written } from "./types.js" */

/**
 * @typedef {object} Column
 * @property {string} heading
 * @property {string} kind the class of its heading and its cells
 * @property {(solver: Solver, index: number) => Child[]} content what a solver's cell holds
 */

/**
 * A solver's figure as a marker on a line, with its interval as a bar.
 * @param {Solver} solver
 * @param {number} index
 * @param {Scale} percent maps a figure to a percentage of the line's width
 */
function intervalBar({ value, valueInterval }, index, percent) {
  if (value === null) return null;
  const at = (/** @type {number} */ figure) => `${percent.at(figure)}%`;
  const [low, high] = valueInterval?.map(at) ?? [];
  return svg(
    "svg",
    { class: "interval", style: colourStyle(index), "aria-hidden": "true" },
    svg("line", { class: "track", x1: 0, x2: "100%", y1: 8, y2: 8 }),
    valueInterval && svg("line", { class: "span", x1: low, x2: high, y1: 8, y2: 8 }),
    svg("svg", { x: at(value), y: 8 }, svg("path", { d: `M0 0${outlineOf(index)}` })),
  );
}

/**
 * A mean, with its interval below it.
 * @param {Written} written
 */
function meanWithInterval({ mean, interval }) {
  return [mean, html("small", {}, interval)];
}

/**
 * The remarks under a solver's name on how far its place can be trusted.
 * @param {Solver} solver
 */
function caveats({ place, isUnconfirmed, shortOfTime }) {
  const remarks = [
    place === null && "lacks some boards",
    isUnconfirmed && "gap to the row above unconfirmed",
    shortOfTime > 0 && `short of time in ${counted(shortOfTime, "game")}`,
  ];
  return remarks.map((remark) => remark && html("small", { class: "caveat" }, remark));
}

/**
 * How many boards a solver solved, and what its failures cost it.
 * @param {Solver} solver
 */
function solvedTally({ solved, played, isEliminated }) {
  const tally = `${number(solved)} / ${number(played)}`;
  if (solved === played) return [tally];
  const remark = isEliminated ? "✕ eliminated" : `✕ ${number(played - solved)} failed`;
  return [html("div", { class: "failed" }, tally, html("small", {}, remark))];
}

/**
 * The columns to the right of the solvers' names.
 * @param {Contest} contest
 * @returns {Column[]}
 */
function figureColumns(contest) {
  const { solvers, measure, unit } = contest;
  const ends = solvers.flatMap(({ value, valueInterval }) => valueInterval ?? value ?? []);
  const percent = scale({ title: "" }, ends, 2, 98);
  /** @type {Column} */
  const measureColumn = {
    heading: GAME_MEASURES[measure].column,
    kind: "mean",
    content: (solver) => meanWithInterval(solver.writtenValue),
  };
  return [
    {
      heading: "Mean score",
      kind: "mean",
      content: (solver) => meanWithInterval(solver.writtenScore),
    },
    ...(measure === "mean" ? [] : [measureColumn]),
    {
      heading: "95% interval",
      kind: "bar",
      content: (solver, index) => [intervalBar(solver, index, percent)],
    },
    { heading: "Solved", kind: "", content: solvedTally },
    {
      heading: `Of ${contest.gaps.reference}`,
      kind: "wide",
      content: ({ ofBest }) => [ofBest === null ? "–" : percentage(ofBest)],
    },
    {
      heading: lengthHeading(unit),
      kind: "wide",
      content: ({ moves }) => [number(moves === null ? null : Math.round(moves * 10) / 10)],
    },
    {
      heading: "Time",
      kind: "wide",
      content: ({ seconds, slowest }) => [
        seconds === null ? "–" : duration(seconds),
        html("small", {}, `slowest ${duration(slowest)}`),
      ],
    },
  ];
}

/**
 * The card "Ranking".
 * @param {Contest} contest
 */
export function ranking(contest) {
  const columns = figureColumns(contest);
  const head = html(
    "tr",
    {},
    html("th", { scope: "col", class: "place" }, "#"),
    html("th", { scope: "col", class: "name" }, "Solver"),
    ...columns.map(({ heading, kind }) => html("th", { scope: "col", class: kind }, heading)),
  );
  const rows = contest.solvers.map((solver, index) => {
    const name = [
      solverLabel(solver.name, index),
      html("small", {}, solver.version),
      ...caveats(solver),
    ];
    return html(
      "tr",
      {},
      html("td", { class: "place" }, solver.place ?? "–"),
      html("th", { scope: "row" }, ...name),
      ...columns.map(({ kind, content }) => html("td", { class: kind }, ...content(solver, index))),
    );
  });
  const table = html("table", {}, html("thead", {}, head), html("tbody", {}, ...rows));
  const { title, hint } = GAME_MEASURES[contest.measure];
  return card(
    "ranking",
    "Ranking",
    `By ${title.toLowerCase()}${hint}. Places are tested board by board, so intervals may overlap.`,
    html("div", { class: "scroll" }, table),
    ...contest.notes.map((note) => html("p", { class: "hint" }, note)),
  );
}
