// The plots of every play: score by board, and score against time.

import { beginView, recallAll, remember } from "./address.js";
import { button, card } from "./controls.js";
import { fill, html } from "./dom.js";
import { direction, duration, number } from "./format.js";
import { solverLabel } from "./markers.js";
import { failingSolvers } from "./plays.js";
import { aside, scatter } from "./plot.js";
import { extent } from "./scale.js";

/** @import { Series } from "./plot.js" */
/** @import { Axis } from "./scale.js" */
/** @import { Watch } from "./replay/viewer.js" */
/** @import { Contest, Plays } from "./types.js" */

const SHOWN_AT_FIRST = 7;

/**
 * A key whose entries switch solvers on and off. The address holds the reader's own choices.
 * @param {Contest} contest
 * @param {string} plotId
 * @param {(isShown: (solver: number) => boolean) => void} draw
 */
export function solverSwitches(contest, plotId, draw) {
  const [on, off] = ["on", "off"].map((state) => new Set(recallAll(`${plotId}-${state}`)));
  const newsworthy = [contest.latest, ...failingSolvers(contest)];
  const isShown = (/** @type {number} */ solver) => {
    const { id } = contest.solvers[solver];
    return on.has(id) || (!off.has(id) && (solver < SHOWN_AT_FIRST || newsworthy.includes(solver)));
  };
  const switches = contest.solvers.map(({ id, name }, solver) => {
    const toggle = () => {
      const [from, to] = isShown(solver) ? [on, off] : [off, on];
      from.delete(id);
      to.add(id);
      beginView();
      remember({ [`${plotId}-on`]: [...on], [`${plotId}-off`]: [...off] });
      control.ariaPressed = String(isShown(solver));
      draw(isShown);
    };
    const attributes = { class: "chip", "aria-pressed": String(isShown(solver)) };
    const control = button(attributes, toggle, solverLabel(name, solver));
    return control;
  });
  draw(isShown);
  return html("div", { class: "toolbar" }, ...switches);
}

/**
 * One series a solver, under its key.
 * @param {Contest} contest
 * @param {string} plotId
 * @param {Watch} watch
 * @param {Axis} x
 * @param {(plays: Plays, at: number, series: number) => number} along
 */
function playsPlot(contest, plotId, watch, x, along) {
  /** @type {Series[]} */
  const all = contest.solvers.map(({ name, plays }, style) => ({
    style,
    dots: plays.score.map((y, id) => ({ x: along(plays, id, style), y, id })),
    describe: (id) => [
      `${name} on ${contest.boards[plays.board[id]]}`,
      `${plays.failures[plays.board[id]] ?? number(plays.score[id])} in ${duration(plays.seconds[id])}`,
    ],
    open: (id) => watch(plays.board[id], style),
  }));
  const holder = html("div");
  const key = solverSwitches(contest, plotId, (isShown) => {
    const series = all.filter((_, solver) => isShown(solver));
    fill(holder, scatter({ x, y: { title: "Score", format: number }, series }));
  });
  return [key, holder];
}

/**
 * @param {Contest} contest
 * @param {Watch} watch
 */
export function scoreByBoard(contest, watch) {
  /** @type {Axis} */
  const x = { title: "Board, in the table's order", kind: "whole", format: number, room: 60 };
  const { length } = contest.solvers;
  const plot = playsPlot(
    contest,
    "by-board",
    watch,
    x,
    (plays, at, series) => plays.board[at] + 1 + aside(series, length),
  );
  return card(
    "by-board",
    "Score by board",
    `${direction(contest.lowerIsBetter)} Pick a point to watch it.`,
    ...plot,
  );
}

/**
 * @param {Contest} contest
 * @param {Watch} watch
 */
export function scoreAgainstTime(contest, watch) {
  // A solver that did not load took no time, for which a logarithmic axis has no place.
  const times = contest.solvers.flatMap(({ plays }) => plays.seconds).filter((time) => time > 0);
  const [least, most] = extent(times);
  const wide = times.length > 0 && most > 100 * least;
  const along = (/** @type {Plays} */ plays, /** @type {number} */ at) =>
    Math.max(plays.seconds[at], wide ? least : 0);
  /** @type {Axis} */
  const x = {
    title: wide ? "Time, logarithmic" : "Time",
    kind: wide ? "log" : "linear",
    fromZero: !wide,
    format: duration,
    room: 60,
  };
  const plot = playsPlot(contest, "by-time", watch, x, along);
  return card(
    "by-time",
    "Score against time",
    "What each solver gets for the time that it takes.",
    ...plot,
  );
}
