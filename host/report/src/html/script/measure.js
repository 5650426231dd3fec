// How the page names and writes each measure. The host decides the figures, places and winners.

import { columnFormat } from "./format.js";
import { clamp } from "./scale.js";

/** @import { Contest, Solver } from "./types.js" */

/** For each measure: its title, its least number of decimals, its range, and what it means. */
export const GAME_MEASURES = {
  mean: {
    title: "Mean score",
    column: "",
    decimals: 1,
    bounds: [-Infinity, Infinity],
    hint: "",
  },
  relative: {
    title: "Relative score",
    column: "Relative",
    decimals: 4,
    bounds: [0, 1],
    hint: ": the mean of a solver's share of the best score on each board",
  },
  rank: {
    title: "Mean rank",
    column: "Mean rank",
    decimals: 2,
    bounds: [1, Infinity],
    hint: ": the mean of a solver's place on each board",
  },
};

/**
 * The format of the figures that rank a contest's solvers.
 * @param {{ solvers: Solver[], measure: Contest["measure"] }} contest
 */
export function measureFormat({ solvers, measure }) {
  const values = solvers.map(({ value }) => value);
  return columnFormat(values, GAME_MEASURES[measure].decimals);
}

/**
 * The lesser of two scores as a share of the greater. It is 0 unless both are positive or equal.
 * @param {number} one
 * @param {number} other
 */
export function shareOf(one, other) {
  if (one === other) return 1;
  return Math.min(one, other) > 0 ? Math.min(one, other) / Math.max(one, other) : 0;
}

/**
 * Whether a lower value of the contest's measure is the better one.
 * @param {Contest} contest
 */
export function lowerWins({ measure, lowerIsBetter }) {
  return measure === "mean" ? lowerIsBetter : measure === "rank";
}

/**
 * B's value less A's on one board, in the contest's measure, for the plot of paired differences.
 * @param {Contest} contest
 * @param {number} a A's score
 * @param {number} b B's score
 */
export function differenceIn({ measure, lowerIsBetter }, a, b) {
  if (measure === "mean") return clamp(b - a, -Number.MAX_VALUE, Number.MAX_VALUE);
  const lead = Math.sign(lowerIsBetter ? a - b : b - a);
  return measure === "rank" ? -lead : lead * (1 - shareOf(a, b));
}
