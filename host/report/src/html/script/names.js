// Names boards and solvers: by content in the address, where no run may change what a name means,
// and by what differs where there is little room.

import { recall } from "./address.js";
import { reportGone } from "./notice.js";

/** @import { Contest, Solver } from "./types.js" */

/** Names that begin alike for this long are hard to tell apart once they are cut short. */
const ALIKE = 12;

/**
 * @param {Contest} contest
 * @param {number} board
 */
export function boardId({ boards, boardHashes }, board) {
  return `${boards[board]}@${boardHashes[board]}`;
}

/**
 * The board that the address names. One that is gone is reported.
 * @param {Contest} contest
 * @returns {number | undefined}
 */
export function recallBoard({ boards, boardHashes }) {
  const id = recall("board");
  if (id === null) return undefined;
  const board = Math.max(boards.indexOf(id), boardHashes.indexOf(id.split("@").at(-1) ?? ""));
  if (board >= 0) return board;
  reportGone(id, "the replay is of another board");
}

/**
 * The solver that a key of the address names. One that is gone is reported.
 * @param {Contest} contest
 * @param {string} key
 * @param {string} consequence of its being gone
 * @returns {number | undefined}
 */
export function recallSolver({ solvers }, key, consequence) {
  const wanted = recall(key);
  if (wanted === null) return undefined;
  const solver = solvers.findIndex(({ id, name }) => wanted === id || wanted === name);
  if (solver >= 0) return solver;
  reportGone(wanted, consequence);
}

/**
 * A solver's name for one line. On a small screen, what sets it apart from its like comes first.
 * @param {Solver} solver
 * @param {Solver[]} all
 */
export function lineName({ name }, all) {
  if (!matchMedia("(width < 700px)").matches) return name;
  const alike = all.filter((other) => other.name.slice(0, ALIKE) === name.slice(0, ALIKE));
  if (alike.length < 2) return name;
  let shared = ALIKE;
  while (shared < name.length && alike.every((other) => other.name[shared] === name[shared]))
    shared++;
  const cut = Math.max(...[..."[,@/ "].map((separator) => name.lastIndexOf(separator, shared)));
  if (cut <= 0) return name;
  const rest = name.slice(cut).replace(/^[[,](.*)\]$|^[/ ]/, "$1");
  return `${rest} · ${name.slice(0, cut)}`;
}
