// Finds plays, each one solver's on one board, in a contest's columns and among the replays.

import { embedded } from "./dom.js";

/** @import { Contest, Replay, Solver } from "./types.js" */

/** @typedef {{ score: number | null, seconds: number, moves: number, mebibytes: number }} Figures */
/** @typedef {Figures & { failure: string | undefined }} Play */

/**
 * Where a value stands in an ascending list, or -1.
 * @param {number[]} ascending
 * @param {number} value
 */
export function position(ascending, value) {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (ascending[middle] < value) low = middle + 1;
    else high = middle;
  }
  return ascending[low] === value ? low : -1;
}

/**
 * @param {Solver} solver
 * @param {number} board
 * @returns {Play | undefined} nothing if the solver has not played the board
 */
export function playOf({ plays }, board) {
  const at = position(plays.board, board);
  if (at < 0) return undefined;
  return {
    score: plays.score[at],
    seconds: plays.seconds[at],
    moves: plays.moves[at],
    mebibytes: plays.mebibytes[at],
    failure: plays.failures[board],
  };
}

/**
 * @param {Contest} contest
 * @param {number} solver
 * @param {number} board
 * @returns {Replay | null} null if the page had no room for it
 */
export function replayOf({ index }, solver, board) {
  return /** @type {Replay | null} */ (embedded(`replay-${index}-${solver}-${board}`));
}

/**
 * The plays whose replays the page has, in the order in which they were given room.
 * @param {Contest} contest
 */
export function keptReplays({ index }) {
  return Array.from(document.querySelectorAll(`script[id^="replay-${index}-"]`), ({ id }) => {
    const [solver, board] = id.split("-").slice(2).map(Number);
    return { solver, board };
  });
}

/**
 * The present builds that have a failure in the page, and first the one that played last.
 * @param {Contest} contest
 */
export function failingSolvers({ solvers, latest }) {
  const present = [...solvers.keys()].filter((solver) => !solvers[solver].isEarlier);
  const hasFailure = (/** @type {number} */ solver) => solvers[solver].plays.score.includes(null);
  return [...new Set([latest, ...present])].filter(hasFailure);
}

/**
 * The first board on which a solver failed.
 * @param {Contest} contest
 * @param {number} solver
 */
export function firstFailure({ solvers }, solver) {
  const { board, score } = solvers[solver].plays;
  return board[score.indexOf(null)];
}
