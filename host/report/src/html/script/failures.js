// The failures of the present builds, at the top of the page, each with its cause.

import { button } from "./controls.js";
import { html } from "./dom.js";
import { counted, number } from "./format.js";
import { failingSolvers, firstFailure, replayOf } from "./plays.js";

/** @import { Watch } from "./replay/viewer.js" */
/** @import { Contest } from "./types.js" */

const FAILURES_LISTED = 3;

/**
 * @param {Contest} contest
 * @param {Watch} watch
 */
export function failureList(contest, watch) {
  const failing = failingSolvers(contest);
  const entry = (/** @type {number} */ solver) => {
    const { name, played, solved, plays } = contest.solvers[solver];
    const board = firstFailure(contest, solver);
    const tally = `✕ ${name} failed on ${number(played - solved)} of ${counted(played, "board")}`;
    const cause = [
      `${plays.failures[board]} on ${contest.boards[board]}`,
      replayOf(contest, solver, board)?.detail,
    ];
    const words = [
      html("b", { class: "failed" }, tally),
      html("p", {}, cause.filter(Boolean).join(": ")),
    ];
    return html(
      "li",
      {},
      html("div", {}, ...words),
      button({}, () => watch(board, solver), "Watch"),
    );
  };
  const others = failing.length - FAILURES_LISTED;
  return (
    failing.length > 0 &&
    html(
      "ul",
      { class: "failure-list", "aria-label": "Failures" },
      ...failing.slice(0, FAILURES_LISTED).map(entry),
      others > 0 && html("li", {}, `${counted(others, "other solver")} failed too.`),
    )
  );
}
