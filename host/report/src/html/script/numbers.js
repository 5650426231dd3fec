// The plots of boards' features and solvers' counters: against score or time, and who wins where.

import { beginView, recall, remember } from "./address.js";
import { card, menu } from "./controls.js";
import { fill, html } from "./dom.js";
import { counted, direction, duration, number } from "./format.js";
import { solverLabel } from "./markers.js";
import { percentage, shareOf } from "./measure.js";
import { reportGone } from "./notice.js";
import { playOf } from "./plays.js";
import { scatter } from "./plot.js";
import { solverSwitches } from "./scores.js";

/** @import { Series } from "./plot.js" */
/** @import { Watch } from "./replay/viewer.js" */
/** @import { Contest, Plays } from "./types.js" */

/**
 * Something that a play has a value of, unless that is null.
 * @typedef {object} Quantity
 * @property {string} title
 * @property {(value: number) => string} format
 * @property {number[]} [bounds]
 * @property {(plays: Plays, at: number) => number | null} of
 */

/**
 * A menu whose choice is kept in the address.
 * @template {{ title: string }} T
 * @param {string} label
 * @param {string} key
 * @param {T[]} options
 * @param {() => void} redraw
 */
function axisMenu(label, key, options, redraw) {
  const wanted = recall(key);
  const recalled = options.findIndex(({ title }) => title === wanted);
  const first = Math.max(recalled, 0);
  if (wanted !== null && recalled < 0) {
    reportGone(wanted, `its plot shows ${options[first].title}`);
    remember({ [key]: undefined });
  }
  /** @type {[number, string][]} */
  const choices = options.map(({ title }, index) => [index, title]);
  const element = menu(label, choices, first, (index) => {
    beginView();
    remember({ [key]: options[index].title });
    choice.chosen = options[index];
    redraw();
  });
  const choice = { element, chosen: options[first] };
  return choice;
}

/**
 * A plot with a menu for each axis and a switch for each solver.
 * @template {{ title: string }} X
 * @template {{ title: string }} Y
 * @param {Contest} contest
 * @param {string} plotId
 * @param {[across: X[], up: Y[]]} options
 * @param {(x: X, y: Y, solvers: number[]) => HTMLElement[]} draw
 */
function choosablePlot(contest, plotId, [across, up], draw) {
  const holder = html("div");
  /** @type {number[]} */
  let shown = [];
  const redraw = () => fill(holder, ...draw(x.chosen, y.chosen, shown));
  const x = axisMenu("Across", `${plotId}-x`, across, redraw);
  const y = axisMenu("Up", `${plotId}-y`, up, redraw);
  const switches = solverSwitches(contest, plotId, (isShown) => {
    shown = [...contest.solvers.keys()].filter(isShown);
    redraw();
  });
  return [html("div", { class: "toolbar" }, x.element, y.element), switches, holder];
}

/**
 * The features, and then the counters.
 * @param {Contest} contest
 * @returns {Quantity[]}
 */
function namedNumbers({ features, counters }) {
  /** @type {Quantity[]} */
  const ofBoards = features.map(([title, values]) => ({
    title,
    format: number,
    of: (plays, at) => values[plays.board[at]],
  }));
  /** @type {Quantity[]} */
  const ofPlays = counters.map((name, column) => ({
    title: `${name} (counter)`,
    format: number,
    of: (plays, at) => plays.counters[column][at] ?? null,
  }));
  return [...ofBoards, ...ofPlays];
}

/**
 * @param {Contest} contest
 * @returns {Quantity[]}
 */
function results({ bests }) {
  /** @type {Quantity["of"]} */
  const ofBest = (plays, at) => {
    const [score, best] = [plays.score[at], bests[plays.board[at]]];
    return score === null || best === null ? null : shareOf(score, best);
  };
  return [
    { title: "Score", format: number, of: (plays, at) => plays.score[at] },
    { title: "Share of best known", format: percentage, bounds: [0, 1], of: ofBest },
    { title: "Time", format: duration, of: (plays, at) => plays.seconds[at] },
  ];
}

/**
 * @param {Contest} contest
 * @param {Watch} watch
 * @returns {HTMLElement | false} nothing if there is no such number
 */
export function byNumber(contest, watch) {
  const named = namedNumbers(contest);
  if (named.length === 0) return false;
  /** @type {(x: Quantity, y: Quantity, solvers: number[]) => HTMLElement[]} */
  const draw = (x, y, solvers) => {
    /** @type {Series[]} */
    const series = solvers.map((style) => {
      const { name, plays } = contest.solvers[style];
      const dots = plays.board.flatMap((_, id) => {
        const across = x.of(plays, id);
        return across === null ? [] : { id, x: across, y: y.of(plays, id) };
      });
      const line = (/** @type {Quantity} */ { title, format, of }, /** @type {number} */ id) => {
        const value = of(plays, id);
        return `${title}: ${value === null ? plays.failures[plays.board[id]] : format(value)}`;
      };
      return {
        style,
        dots,
        describe: (id) => [
          `${name} on ${contest.boards[plays.board[id]]}`,
          line(x, id),
          line(y, id),
        ],
        open: (id) => watch(plays.board[id], style),
      };
    });
    return [scatter({ x: { ...x, room: 80 }, y, series })];
  };
  return card(
    "by-number",
    "Features and counters",
    `${direction(contest.lowerIsBetter)} Pick a point to watch it.`,
    ...choosablePlot(contest, "by-number", [named, results(contest)], draw),
  );
}

/**
 * Each board that two or more of the solvers played and one solved, with its first two.
 * @param {Contest} contest
 * @param {number[]} solvers
 */
function duels(contest, solvers) {
  const sign = contest.lowerIsBetter ? 1 : -1;
  return contest.boards.flatMap((_, board) => {
    const field = solvers.flatMap((solver) => {
      const score = playOf(contest.solvers[solver], board)?.score;
      if (score === undefined) return [];
      return { solver, score, cost: score === null ? Infinity : sign * score };
    });
    const [first, second] = field.sort((one, other) => one.cost - other.cost || 0);
    if (!second || first.score === null) return [];
    const lead = second.score === null ? 1 : 1 - shareOf(first.score, second.score);
    return { board, first, second, lead, winner: lead > 0 ? first.solver : null };
  });
}

/** @typedef {ReturnType<typeof duels>[number]} Duel */
/** @typedef {Omit<Quantity, "of"> & { of: (duel: Duel) => number | null }} DuelAxis */

/**
 * @param {Contest} contest
 * @param {Watch} watch
 * @returns {HTMLElement | false} nothing without two solvers and a feature
 */
export function winners(contest, watch) {
  if (contest.solvers.length < 2 || contest.features.length === 0) return false;
  /** @type {DuelAxis[]} */
  const features = contest.features.map(([title, values]) => ({
    title,
    format: number,
    of: ({ board }) => values[board],
  }));
  /** @type {DuelAxis} */
  const lead = {
    title: "Lead over the second",
    format: percentage,
    bounds: [0, 1],
    of: (duel) => duel.lead,
  };
  /** @type {(x: DuelAxis, y: DuelAxis, solvers: number[]) => HTMLElement[]} */
  const draw = (x, y, solvers) => {
    const all = duels(contest, solvers).filter((it) => x.of(it) !== null && y.of(it) !== null);
    const describe = (/** @type {number} */ id) => [
      contest.boards[all[id].board],
      ...[all[id].first, all[id].second].map(
        ({ solver, score }) =>
          `${contest.solvers[solver].name}: ${score === null ? "failed" : number(score)}`,
      ),
    ];
    /** @type {Series[]} */
    const series = [...solvers, null].map((style) => ({
      style,
      dots: all.flatMap((duel, id) =>
        duel.winner === style ? { id, x: x.of(duel) ?? 0, y: y.of(duel) } : [],
      ),
      describe,
      open: (id) => watch(all[id].board, all[id].first.solver, all[id].second.solver),
    }));
    const tally = series
      .filter(({ dots }) => dots.length > 0)
      .map(({ style, dots }) => {
        const name = style === null ? "Tied" : solverLabel(contest.solvers[style].name, style);
        const boards = counted(dots.length, "board");
        return html("div", {}, html("dt", {}, name), html("dd", {}, boards));
      });
    return [
      scatter({ x: { ...x, room: 80 }, y, series }),
      html("dl", { class: "figures" }, ...tally),
    ];
  };
  return card(
    "winners",
    "Where each solver wins",
    "Each board has the marker of its best solver. Ties are plain.",
    ...choosablePlot(contest, "winners", [features, [lead, ...features]], draw),
  );
}
