// The plots of every play: score by board, and score against time.

import { beginView, recallAll, remember } from "./address.js";
import { button, card } from "./controls.js";
import { fill, html } from "./dom.js";
import { direction, duration } from "./format.js";
import { solverLabel } from "./markers.js";
import { findSolver } from "./names.js";
import { failingSolvers, resultText } from "./plays.js";
import { scatter, seriesOffset } from "./plot.js";
import { extent } from "./scale.js";

/** @import { Plot, Series } from "./plot.js" */
/** @import { Watch } from "./replay/viewer.js" */
/** @import { Contest, Plays } from "./types.js" */

/** This many of the best-placed solvers are switched on when a plot opens. */
const SHOWN_AT_FIRST = 7;

export const ALL_SWITCHED_OFF = "Every solver is switched off. Pick one above to see its games.";

/**
 * A plot's key, whose entries switch solvers on and off. The address holds the reader's choices.
 * @param {Contest} contest
 * @param {string} plotId
 * @param {(solvers: number[]) => void} draw is given the solvers that are on, now and at each change
 */
export function solverSwitches(contest, plotId, draw) {
  const { solvers } = contest;
  const recalled = (/** @type {string} */ key) =>
    new Set(recallAll(key).flatMap((name) => findSolver(contest, name) ?? []));
  const switchedOn = recalled(`${plotId}-on`);
  const switchedOff = recalled(`${plotId}-off`);
  const newsworthy = [contest.latest, ...failingSolvers(contest)];
  const isShown = (/** @type {number} */ solver) => {
    if (switchedOn.has(solver)) return true;
    return !switchedOff.has(solver) && (solver < SHOWN_AT_FIRST || newsworthy.includes(solver));
  };
  const redraw = () => draw([...solvers.keys()].filter(isShown));
  const ids = (/** @type {Set<number>} */ chosen) =>
    [...chosen].map((solver) => solvers[solver].id);

  const switches = solvers.map(({ name }, solver) => {
    const toggle = () => {
      const wasShown = isShown(solver);
      switchedOn.delete(solver);
      switchedOff.delete(solver);
      (wasShown ? switchedOff : switchedOn).add(solver);
      beginView();
      remember({ [`${plotId}-on`]: ids(switchedOn), [`${plotId}-off`]: ids(switchedOff) });
      control.ariaPressed = String(!wasShown);
      redraw();
    };
    const attributes = { class: "chip", "aria-pressed": String(isShown(solver)) };
    const control = button(attributes, toggle, solverLabel(name, solver));
    return control;
  });
  redraw();
  return html("div", { class: "toolbar" }, ...switches);
}

/**
 * A plot of each solver's scores, with a key above it.
 * @param {Contest} contest
 * @param {Watch} watch
 * @param {object} options
 * @param {string} options.id
 * @param {Plot["x"]} options.x
 * @param {(plays: Plays, at: number, solver: number) => number} options.xOf a play's place on `x`
 * @param {boolean} [options.spreadsTies]
 */
function scorePlot(contest, watch, { id, x, xOf, spreadsTies }) {
  /** @type {Series[]} */
  const allSeries = contest.solvers.map(({ name, plays }, solver) => ({
    solver,
    dots: plays.score.map((y, at) => ({ id: at, x: xOf(plays, at, solver), y })),
    describe: (at) => [
      `${name} on ${contest.boards[plays.board[at]]}`,
      `${resultText(contest, solver, plays.board[at])} in ${duration(plays.seconds[at])}`,
    ],
    open: (at) => watch(plays.board[at], solver),
  }));
  const holder = html("div");
  const key = solverSwitches(contest, id, (solvers) => {
    const series = solvers.map((solver) => allSeries[solver]);
    const empty = solvers.length > 0 ? "These solvers have no games here." : ALL_SWITCHED_OFF;
    fill(holder, scatter({ contest, x, y: { title: "Score" }, series, spreadsTies, empty }));
  });
  return [key, holder];
}

/**
 * The card "Score by board".
 * @param {Contest} contest
 * @param {Watch} watch
 */
export function scoreByBoard(contest, watch) {
  const id = "by-board";
  const plot = scorePlot(contest, watch, {
    id,
    x: { title: "Board, in the table's order", kind: "whole" },
    xOf: (plays, at, solver) => plays.board[at] + 1 + seriesOffset(solver, contest.solvers.length),
  });
  const hint = `${direction(contest.lowerIsBetter)} Pick a point to watch it.`;
  return card(id, "Score by board", hint, ...plot);
}

/**
 * The card "Score against time".
 * @param {Contest} contest
 * @param {Watch} watch
 */
export function scoreAgainstTime(contest, watch) {
  // A solver that did not load took no time, for which a logarithmic axis has no place.
  const times = contest.solvers.flatMap(({ plays }) => plays.seconds).filter((time) => time > 0);
  const [least, most] = extent(times);
  const isLogarithmic = times.length > 0 && most > 100 * least;
  const id = "by-time";
  const plot = scorePlot(contest, watch, {
    id,
    x: isLogarithmic
      ? { title: "Time, logarithmic", kind: "log", format: duration }
      : { title: "Time", fromZero: true, format: duration },
    xOf: (plays, at) => Math.max(plays.seconds[at], isLogarithmic ? least : 0),
    spreadsTies: true,
  });
  const hint = "What each solver gets for the time that it takes.";
  return card(id, "Score against time", hint, ...plot);
}
