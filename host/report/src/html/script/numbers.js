// The plots of boards' features and solvers' counters: against score or time, and who wins where.

import { beginView, recall, remember } from "./address.js";
import { card, menu } from "./controls.js";
import { fill, html } from "./dom.js";
import { counted, direction, duration, number, percentage } from "./format.js";
import { solverLabel } from "./markers.js";
import { reportGone } from "./notice.js";
import { playOf, resultText } from "./plays.js";
import { scatter } from "./plot.js";
import { ALL_SWITCHED_OFF, solverSwitches } from "./scores.js";

/** @import { Series } from "./plot.js" */
/** @import { Watch } from "./replay/viewer.js" */
/** @import { Contest, Plays } from "./types.js" */

/**
 * Something that an axis can show.
 * @typedef {object} Quantity
 * @property {string} title
 * @property {(value: number) => string} [format] writes a value that has a unit
 * @property {number[]} [bounds] the least and the greatest value that there can be
 */

/**
 * @typedef {object} PlayValues
 * @property {(plays: Plays, at: number) => number | null} of a play's value, if it has one
 * @property {string} [reading] a sentence that says which way is better
 */

/** @typedef {Quantity & PlayValues} PlayQuantity */

/**
 * A menu of quantities for one axis, whose choice is kept in the address.
 * @template {Quantity} T
 * @param {string} label
 * @param {string} key
 * @param {T[]} options
 * @param {() => void} redraw
 */
function axisMenu(label, key, options, redraw) {
  const wanted = recall(key);
  const titles = options.map(({ title }) => title);
  const looseTitles = titles.map((title) => title.replace(/ \(counter\)$/, "").toLowerCase());
  let first = wanted === null ? 0 : titles.indexOf(wanted);
  if (wanted !== null && first < 0) first = looseTitles.indexOf(wanted.toLowerCase());
  if (wanted !== null && first < 0) {
    first = 0;
    reportGone(wanted, `its plot shows ${titles[first]}`);
    remember({ [key]: undefined });
  }
  const element = menu(label, [...titles.entries()], first, (index) => {
    beginView();
    remember({ [key]: titles[index] });
    choice.chosen = options[index];
    redraw();
  });
  const choice = { element, chosen: options[first] };
  return choice;
}

/**
 * A plot with a menu for each axis and a switch for each solver.
 * @template {Quantity} T
 * @param {Contest} contest
 * @param {string} plotId
 * @param {{ across: T[], up: T[] }} options
 * @param {(x: T, y: T, solvers: number[]) => HTMLElement[]} draw
 */
function choosablePlot(contest, plotId, { across, up }, draw) {
  const holder = html("div");
  /** @type {number[]} */
  let shown = [];
  const redraw = () => fill(holder, ...draw(x.chosen, y.chosen, shown));
  const x = axisMenu("Across", `${plotId}-x`, across, redraw);
  const y = axisMenu("Up", `${plotId}-y`, up, redraw);
  const switches = solverSwitches(contest, plotId, (solvers) => {
    shown = solvers;
    redraw();
  });
  return [html("div", { class: "toolbar" }, x.element, y.element), switches, holder];
}

/**
 * The boards' features, and then the solvers' counters.
 * @param {Contest} contest
 * @returns {PlayQuantity[]}
 */
function featuresAndCounters({ features, counters }) {
  /** @type {PlayQuantity[]} */
  const ofBoards = features.map(([title, values]) => ({
    title,
    of: (plays, at) => values[plays.board[at]],
  }));
  /** @type {PlayQuantity[]} */
  const ofPlays = counters.map((name, column) => ({
    title: `${name} (counter)`,
    of: (plays, at) => plays.counters[column][at] ?? null,
  }));
  return [...ofBoards, ...ofPlays];
}

/**
 * The results that features and counters are plotted against.
 * @param {Contest} contest
 * @returns {PlayQuantity[]}
 */
function playResults({ lowerIsBetter, solvers }) {
  /** @type {PlayQuantity} */
  const share = {
    title: "Share of best known",
    format: percentage,
    bounds: [0, 1],
    reading: "Higher is better.",
    of: (plays, at) => plays.share[at],
  };
  // The host gives no shares where they have no meaning, as with negative scores.
  const hasShares = solvers.every(({ plays }) =>
    plays.share.every((value, at) => value !== null || plays.score[at] === null),
  );
  return [
    { title: "Score", reading: direction(lowerIsBetter), of: (plays, at) => plays.score[at] },
    ...(hasShares ? [share] : []),
    {
      title: "Time",
      format: duration,
      bounds: [0, Infinity],
      reading: "Lower is faster.",
      of: (plays, at) => plays.seconds[at],
    },
  ];
}

/**
 * One solver's plays, placed by two quantities. A solved play that lacks either is left out.
 * @param {Contest} contest
 * @param {number} solver
 * @param {{ x: PlayQuantity, y: PlayQuantity }} axes
 * @param {Watch} watch
 * @returns {Series}
 */
function quantitySeries(contest, solver, { x, y }, watch) {
  const { name, plays } = contest.solvers[solver];
  const dots = plays.board.flatMap((board, at) => {
    const across = x.of(plays, at);
    const up = y.of(plays, at);
    const isFailure = board in plays.failures;
    if (across === null || (up === null && !isFailure)) return [];
    return { id: at, x: across, y: up, isFailure };
  });
  const describe = (/** @type {number} */ at) => {
    const board = plays.board[at];
    const values = [x, y].flatMap(({ title, format = number, of }) => {
      const value = of(plays, at);
      return value === null ? [] : `${title}: ${format(value)}`;
    });
    const failure = board in plays.failures ? [`✕ ${plays.failures[board]}`] : [];
    return [`${name} on ${contest.boards[board]}`, ...values, ...failure];
  };
  return { solver, dots, describe, open: (at) => watch(plays.board[at], solver) };
}

/**
 * The card "Features and counters".
 * @param {Contest} contest
 * @param {Watch} watch
 * @returns {HTMLElement | null} null if the contest has neither
 */
export function byNumber(contest, watch) {
  const across = featuresAndCounters(contest);
  if (across.length === 0) return null;
  const reading = html("span");
  const options = { across, up: playResults(contest) };
  const plot = choosablePlot(contest, "by-number", options, (x, y, solvers) => {
    reading.textContent = `${y.reading} `;
    const series = solvers.map((solver) => quantitySeries(contest, solver, { x, y }, watch));
    const empty =
      solvers.length > 0 ? `No game of the solvers that are on has ${x.title}.` : ALL_SWITCHED_OFF;
    return [scatter({ contest, x, y, series, empty, spreadsTies: true })];
  });
  const hint = html("span", {}, reading, "Pick a point to watch it.");
  return card("by-number", "Features and counters", hint, ...plot);
}

/**
 * The best two of some solvers on one board.
 * @typedef {object} Duel
 * @property {number} board
 * @property {number} first
 * @property {number} second
 * @property {boolean} isTie
 * @property {number} lead the gap between their scores, as a share of the larger one's size
 */

/** @typedef {Quantity & { of: (duel: Duel) => number | null }} DuelQuantity */

/**
 * A duel for each board that at least two of the solvers played and one solved.
 * @param {Contest} contest
 * @param {number[]} solvers
 * @returns {Duel[]}
 */
function duels(contest, solvers) {
  const sign = contest.lowerIsBetter ? 1 : -1;
  return contest.boards.flatMap((_, board) => {
    const field = solvers.flatMap((solver) => {
      const score = playOf(contest.solvers[solver], board)?.score;
      if (score === undefined) return [];
      return { solver, cost: score === null ? Infinity : sign * score };
    });
    const [first, second] = field.sort((one, other) => one.cost - other.cost || 0);
    if (!second || first.cost === Infinity) return [];
    const size = Math.max(Math.abs(first.cost), Math.abs(second.cost), Number.MIN_VALUE);
    const lead = size === Infinity ? 1 : Math.min(1, (second.cost - first.cost) / size);
    const isTie = first.cost === second.cost;
    return { board, first: first.solver, second: second.solver, isTie, lead };
  });
}

/**
 * How many boards each solver wins, and how many are tied.
 * @param {Contest} contest
 * @param {Series[]} series
 */
function winTally(contest, series) {
  const entries = series
    .filter(({ dots }) => dots.length > 0)
    .map(({ solver, dots }) => {
      const name = solver === null ? "Tied" : solverLabel(contest.solvers[solver].name, solver);
      return html("div", {}, html("dt", {}, name), html("dd", {}, counted(dots.length, "board")));
    });
  return html("dl", { class: "figures" }, ...entries);
}

/**
 * The card "Where each solver wins".
 * @param {Contest} contest
 * @param {Watch} watch
 * @returns {HTMLElement | null} null without two solvers and a feature
 */
export function winners(contest, watch) {
  if (contest.solvers.length < 2 || contest.features.length === 0) return null;
  /** @type {DuelQuantity[]} */
  const features = contest.features.map(([title, values]) => ({
    title,
    of: ({ board }) => values[board],
  }));
  /** @type {DuelQuantity} */
  const lead = {
    title: "Lead over the second",
    format: percentage,
    bounds: [0, 1],
    of: (duel) => duel.lead,
  };
  const options = { across: features, up: [lead, ...features] };
  const plot = choosablePlot(contest, "winners", options, (x, y, solvers) => {
    const all = duels(contest, solvers).filter(
      (duel) => x.of(duel) !== null && y.of(duel) !== null,
    );
    /** @type {Series[]} */
    const series = [...solvers, null].map((solver) => ({
      solver,
      dots: all.flatMap((duel, id) => {
        const winner = duel.isTie ? null : duel.first;
        return winner === solver ? { id, x: x.of(duel) ?? 0, y: y.of(duel) } : [];
      }),
      describe: (id) => {
        const { board, first, second } = all[id];
        const results = [first, second].map(
          (side) => `${contest.solvers[side].name}: ${resultText(contest, side, board)}`,
        );
        return [contest.boards[board], ...results];
      },
      open: (id) => watch(all[id].board, all[id].first, all[id].second),
    }));
    const empty =
      solvers.length < 2
        ? "Switch on at least two solvers to see who wins."
        : "There is no board that two of these solvers played and one solved.";
    return [
      scatter({ contest, x, y, series, empty, spreadsTies: true }),
      winTally(contest, series),
    ];
  });
  const hint = "Each board has the marker of its best solver. Ties are plain.";
  return card("winners", "Where each solver wins", hint, ...plot);
}
