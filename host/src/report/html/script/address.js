// Keeps what is being watched in the address, by name, so that it outlives a reload and a new run.

import { NOBODY } from "./replay/viewer.js";

/** @import { Choice } from "./replay/viewer.js" */
/** @import { Contest } from "./types.js" */

/**
 * @param {Contest} contest
 * @param {Choice} [choice]
 */
export function writeAddress({ name, boards, solvers }, choice) {
  const parts = new URLSearchParams({ set: name });
  if (choice) {
    parts.set("board", boards[choice.board]);
    parts.set("solver", solvers[choice.solver].name);
    if (choice.beside !== NOBODY) parts.set("beside", solvers[choice.beside].name);
  }
  history.replaceState(null, "", `#${parts}`);
}

/**
 * @param {Contest[]} contests
 * @returns {{ contest: number, choice?: Choice } | undefined}
 */
export function readAddress(contests) {
  const parts = new URLSearchParams(location.hash.slice(1));
  const contest = contests.findIndex(({ name }) => name === parts.get("set"));
  if (contest < 0) return undefined;
  const { boards, solvers } = contests[contest];
  const board = boards.indexOf(parts.get("board") ?? "");
  const [solver, beside] = ["solver", "beside"].map((part) =>
    solvers.findIndex(({ name }) => name === parts.get(part)),
  );
  return { contest, choice: board < 0 || solver < 0 ? undefined : { board, solver, beside } };
}
