// The plots of every game: score by board, and score against time.

import { button, card } from "./controls.js";
import { fill, html } from "./dom.js";
import { direction, duration, number } from "./format.js";
import { solverLabel } from "./markers.js";
import { aside, scatter } from "./plot.js";
import { extent } from "./scale.js";

/** @import { Series } from "./plot.js" */
/** @import { Axis } from "./scale.js" */
/** @import { Watch } from "./replay/viewer.js" */
/** @import { Contest, Games } from "./types.js" */

/** The clock's resolution, as far as a logarithmic axis is concerned. */
const SHORTEST = 1e-6;
const SHOWN_AT_FIRST = 7;

/**
 * One series a solver, under a key whose entries switch them on and off.
 * @param {Contest} contest
 * @param {Watch} watch
 * @param {Axis} x
 * @param {(games: Games, at: number, series: number) => number} along
 */
function gamesPlot(contest, watch, x, along) {
  const { solvers } = contest;
  /** @type {Series[]} */
  const all = solvers.map(({ name, games }, style) => ({
    style,
    dots: games.score.map((y, id) => ({ x: along(games, id, style), y, id })),
    describe: (id) => [
      `${name} on ${contest.boards[games.board[id]]}`,
      `${games.failures[games.board[id]] ?? number(games.score[id])} in ${duration(games.seconds[id])}`,
    ],
    open: (id) => watch(games.board[id], style),
  }));
  const hidden = new Set([...solvers.keys()].slice(SHOWN_AT_FIRST));
  const holder = html("div");
  const draw = () => {
    const series = all.filter(({ style }) => !hidden.has(style));
    fill(holder, scatter({ x, y: { title: "Score", format: number }, series }));
  };
  const switches = solvers.map((solver, style) => {
    const toggle = () => {
      if (!hidden.delete(style)) hidden.add(style);
      control.setAttribute("aria-pressed", String(!hidden.has(style)));
      draw();
    };
    const control = button(
      { class: "chip", "aria-pressed": String(!hidden.has(style)) },
      toggle,
      solverLabel(solver, style),
    );
    return control;
  });
  draw();
  return [html("div", { class: "toolbar" }, ...switches), holder];
}

/**
 * @param {Contest} contest
 * @param {Watch} watch
 */
export function scoreByBoard(contest, watch) {
  /** @type {Axis} */
  const x = { title: "Board, in the table's order", kind: "whole", format: number, room: 60 };
  const { length } = contest.solvers;
  const plot = gamesPlot(
    contest,
    watch,
    x,
    (games, at, series) => games.board[at] + 1 + aside(series, length),
  );
  return card(
    "by-board",
    "Score by board",
    `${direction(contest.lowerIsBetter)} Pick a point to watch its game.`,
    ...plot,
  );
}

/**
 * @param {Contest} contest
 * @param {Watch} watch
 */
export function scoreAgainstTime(contest, watch) {
  const along = (/** @type {Games} */ games, /** @type {number} */ at) =>
    Math.max(games.seconds[at], SHORTEST);
  const [least, most] = extent(contest.solvers.flatMap(({ games }) => games.seconds));
  const wide = most > 100 * Math.max(least, SHORTEST);
  /** @type {Axis} */
  const x = {
    title: wide ? "Time, logarithmic" : "Time",
    kind: wide ? "log" : "linear",
    fromZero: !wide,
    format: duration,
    room: 60,
  };
  const plot = gamesPlot(contest, watch, x, along);
  return card(
    "by-time",
    "Score against time",
    "What each solver gets for the time that it takes.",
    ...plot,
  );
}
