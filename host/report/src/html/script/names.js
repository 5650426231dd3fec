// Finds the tab, board or solver that the address names. The page writes names with hashes, so that
// no later run changes what they mean. A reader may type any name that the command line takes.

import { recall } from "./address.js";
import { reportGone } from "./notice.js";

/** @import { Contest, Solver } from "./types.js" */

/** The fewest digits that name a version by the start of its hash. */
const SHORTEST_HASH = 4;

/**
 * Whether a name from the address is this name. The address turns a typed plus into a space.
 * @param {string} wanted
 * @param {string} name
 */
function isName(wanted, name) {
  return wanted === name || wanted === name.replaceAll("+", " ");
}

/**
 * The index of the first item that passes the first test that any item passes.
 * @template T
 * @param {T[]} items
 * @param {((item: T, index: number) => boolean)[]} tests from the strictest to the loosest
 * @returns {number | undefined}
 */
function findBest(items, tests) {
  for (const test of tests) {
    const index = items.findIndex(test);
    if (index >= 0) return index;
  }
  return undefined;
}

/**
 * The contest with this id, or else one with this tab's name, set or game.
 * @param {Contest[]} contests in the order in which they are preferred
 * @param {string} wanted
 * @returns {Contest | undefined}
 */
export function findContest(contests, wanted) {
  const index = findBest(contests, [
    ({ id }) => isName(wanted, id),
    ({ name }) => isName(wanted, name),
    ({ id }) => id.startsWith(`${wanted}@`),
    ({ set }) => isName(withoutDots(wanted), withoutDots(set)),
    ({ game }) => isName(wanted, game),
  ]);
  return index === undefined ? undefined : contests[index];
}

/**
 * A path without a leading `./` or a trailing slash.
 * @param {string} path
 */
function withoutDots(path) {
  return path.replace(/^\.\/|\/$/g, "");
}

/**
 * The name that the page writes in the address for a board.
 * @param {Contest} contest
 * @param {number} board
 */
export function boardId({ boards, boardHashes }, board) {
  return `${boards[board]}@${boardHashes[board]}`;
}

/**
 * The board with this name, hash, seed or file name.
 * @param {Contest} contest
 * @param {string} wanted
 */
export function findBoard({ boards, boardHashes }, wanted) {
  const hash = wanted.split("@").at(-1);
  return findBest(boards, [
    (_, board) => boardHashes[board] === hash,
    (name) => isName(withoutDots(wanted), withoutDots(name)),
    (name) => name.endsWith(`:${wanted}`) || name.endsWith(`/${wanted}`),
  ]);
}

/**
 * Whether `spelling` is what may follow the `@` in a name of this version.
 * @param {string} spelling
 * @param {Solver} solver
 * @param {Solver[]} solvers
 */
function isVersion(spelling, solver, solvers) {
  const { baseName, number, hash, tags, isEarlier } = solver;
  if (spelling === String(number) || tags.includes(spelling)) return true;
  if (spelling === "latest") return !isEarlier;
  if (spelling === "previous") {
    const earlier = solvers.filter((other) => other.baseName === baseName && other.isEarlier);
    return isEarlier && earlier.every((other) => other.lastPlayed <= solver.lastPlayed);
  }
  return (
    spelling.length >= SHORTEST_HASH && (hash.startsWith(spelling) || spelling.startsWith(hash))
  );
}

/**
 * The solver that `NAME`, `NAME@VERSION` or either with `[KEY=VALUE,…]` means.
 * @param {Contest} contest
 * @param {string} wanted
 */
export function findSolver({ solvers }, wanted) {
  const [, stem = wanted, list = ""] = wanted.match(/^(.*)\[(.*)\]$/) ?? [];
  const [, name = stem, version = ""] = stem.match(/^(.*)@(.*)$/) ?? [];
  const params = list.split(",").filter(Boolean);
  const hasParams = (/** @type {Solver} */ solver) =>
    params.every((param) => solver.params.some((own) => isName(param, own)));
  const hasName = (/** @type {Solver} */ solver) =>
    isName(stem, solver.baseName) && hasParams(solver);
  const hasVersion = (/** @type {Solver} */ solver) =>
    isName(name, solver.baseName) && isVersion(version, solver, solvers) && hasParams(solver);
  return findBest(solvers, [
    (solver) => isName(wanted, solver.id) || isName(wanted, solver.name),
    (solver) => hasVersion(solver) && solver.params.length === params.length,
    hasVersion,
    (solver) => hasName(solver) && !solver.isEarlier,
    hasName,
  ]);
}

/**
 * The board that the address names. One that is not in the contest is reported to the reader.
 * @param {Contest} contest
 * @returns {number | undefined}
 */
export function recallBoard(contest) {
  const wanted = recall("board");
  if (wanted === null) return undefined;
  const board = findBoard(contest, wanted);
  if (board === undefined) reportGone(wanted, "the replay is of another board");
  return board;
}

/**
 * The solver that a key of the address names. One that is not in the contest is reported to the
 * reader.
 * @param {Contest} contest
 * @param {string} key
 * @param {string} consequence what the page shows if the solver is gone
 * @returns {number | undefined}
 */
export function recallSolver(contest, key, consequence) {
  const wanted = recall(key);
  if (wanted === null) return undefined;
  const solver = findSolver(contest, wanted);
  if (solver === undefined) reportGone(wanted, consequence);
  return solver;
}

/**
 * How many of the boards and solvers that the address names are in a contest.
 * @param {Contest} contest
 */
export function namesFoundIn(contest) {
  const isFound = (/** @type {string} */ key) => {
    const wanted = recall(key);
    const find = key === "board" ? findBoard : findSolver;
    return wanted !== null && find(contest, wanted) !== undefined;
  };
  return ["board", "solver", "beside", "a", "b", "sort"].filter(isFound).length;
}
