// Finds games in a contest's columns.

/** @import { Interval, Seat, Solver } from "./types.js" */

/** @typedef {{ score: number | null, seconds: number, moves: number, mebibytes: number }} Figures */
/** @typedef {Figures & { failure: string | undefined }} Game */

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
 * @returns {Game | undefined} nothing if the solver has not played the board
 */
export function gameOf({ games }, board) {
  const at = position(games.board, board);
  if (at < 0) return undefined;
  return {
    score: games.score[at],
    seconds: games.seconds[at],
    moves: games.moves[at],
    mebibytes: games.mebibytes[at],
    failure: games.failures[board],
  };
}

/**
 * The id of the block that holds a game's replay, if the page has it.
 * @param {Seat} seat
 */
export function replayId({ contest, solver, board }) {
  return `replay-${contest}-${solver}-${board}`;
}

/**
 * The games of a contest whose replays the page has, the most telling first.
 * @param {number} contest
 * @returns {Seat[]}
 */
export function keptReplays(contest) {
  return Array.from(document.querySelectorAll(`script[id^="replay-${contest}-"]`), ({ id }) => {
    const [solver, board] = id.split("-").slice(2).map(Number);
    return { contest, solver, board };
  });
}

/**
 * The figure that ranks a solver: its relative score if the game has one, else its mean score.
 * @param {Solver} solver
 * @returns {{ value: number | null, interval: Interval | null }}
 */
export function measureOf({ mean, interval, relative, relativeInterval }) {
  return relative === null
    ? { value: mean, interval }
    : { value: relative, interval: relativeInterval };
}
