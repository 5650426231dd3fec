// Finds plays, each one solver's on one board, in a contest's columns and among the replays.

import { embedded } from "./dom.js";
import { scoreFormat } from "./format.js";

/** @import { Contest, Listing, Replay, Solver } from "./types.js" */

/** @typedef {{ score: number | null, seconds: number, moves: number, mebibytes: number }} Figures */
/** @typedef {Figures & { failure: string | undefined, isShortOfTime: boolean }} Play */

/**
 * The index of a value in an ascending list, by binary search, or -1.
 * @param {number[]} ascending
 * @param {number} value
 */
export function indexIn(ascending, value) {
  let low = 0;
  let high = ascending.length;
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
  const at = indexIn(plays.board, board);
  if (at < 0) return undefined;
  return {
    score: plays.score[at],
    seconds: plays.seconds[at],
    moves: plays.moves[at],
    mebibytes: plays.mebibytes[at],
    failure: plays.failures[board],
    isShortOfTime: indexIn(plays.shortOfTime, board) >= 0,
  };
}

/**
 * The format of a board's scores, with enough digits to tell the solvers' scores on it apart.
 * @param {Contest} contest
 * @param {number} board
 */
export function boardFormat({ solvers }, board) {
  return scoreFormat(solvers.map((solver) => playOf(solver, board)?.score ?? null));
}

/**
 * A play's score as text, or its verdict if it failed.
 * @param {Contest} contest
 * @param {number} solver
 * @param {number} board
 */
export function resultText(contest, solver, board) {
  const play = playOf(contest.solvers[solver], board);
  return play?.failure ?? boardFormat(contest, board)(play?.score ?? null);
}

/**
 * The text of a board in a game of programs. The page has it if it has a replay on that board.
 * @param {Contest} contest
 * @param {number} board
 */
export function boardListing({ index }, board) {
  return /** @type {Listing} */ (embedded(`board-${index}-${board}`));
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
 * Whether a solver failed on any of the page's boards.
 * @param {Solver} solver
 */
export function hasFailure({ plays }) {
  return plays.score.includes(null);
}

/**
 * The present builds that have a failure in the page, and first the one that played last.
 * @param {Contest} contest
 */
export function failingSolvers({ solvers, latest }) {
  const present = [...solvers.keys()].filter((solver) => !solvers[solver].isEarlier);
  return [...new Set([latest, ...present])].filter((solver) => hasFailure(solvers[solver]));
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
