// How a game's boards add up, as far as the page shows it. The host decides places and winners.

import { average, number, ratio } from "./format.js";

/** @import { Contest, Interval, Solver } from "./types.js" */

export const GAME_MEASURES = {
  mean: {
    title: "Mean score",
    column: "",
    format: average,
    tick: number,
    bounds: [-Infinity, Infinity],
    hint: "",
  },
  relative: {
    title: "Relative score",
    column: "Relative",
    format: ratio,
    tick: ratio,
    bounds: [0, 1],
    hint: ": the mean of a solver's share of the best score on each board",
  },
  rank: {
    title: "Mean rank",
    column: "Mean rank",
    format: (/** @type {number} */ place) => place.toFixed(2),
    tick: number,
    bounds: [1, Infinity],
    hint: ": the mean of a solver's place on each board",
  },
};

/**
 * The figure that ranks a solver.
 * @param {Solver} solver
 * @returns {{ value: number | null, interval: Interval | null }}
 */
export function measureOf({ value, valueInterval }) {
  return { value, interval: valueInterval };
}

/**
 * The lesser of two scores as a share of the greater, where a ratio means something.
 * @param {number} one
 * @param {number} other
 */
export function shareOf(one, other) {
  if (one === other) return 1;
  return Math.min(one, other) > 0 ? Math.min(one, other) / Math.max(one, other) : 0;
}

/**
 * Whether a lower value of the measure is the better one.
 * @param {Contest} contest
 */
export function lowerWins({ measure, lowerIsBetter }) {
  return measure === "mean" ? lowerIsBetter : measure === "rank";
}

/**
 * B less A on one board, in the measure.
 * @param {Contest} contest
 * @param {number} a
 * @param {number} b
 */
export function differenceIn({ measure, lowerIsBetter }, a, b) {
  if (measure === "mean") return b - a;
  const lead = Math.sign(lowerIsBetter ? a - b : b - a);
  return (measure === "rank" ? -lead : lead * (1 - shareOf(a, b))) + 0;
}

/** @param {number} share */
export function percentage(share) {
  return `${number(Math.round(share * 1e4) / 100)}%`;
}
