// The failures of the present builds, at the top of the page, each with its cause.

import { button, causeText } from "./controls.js";
import { html } from "./dom.js";
import { counted, number } from "./format.js";
import { failingSolvers, firstFailure, replayOf } from "./plays.js";

/** @import { Watch } from "./replay/viewer.js" */
/** @import { Contest } from "./types.js" */

/** Of more failing solvers than this, the rest are only counted. */
const FAILURES_LISTED = 3;

/**
 * One solver's item in the list: how often it failed, and the cause of its first failure.
 * @param {Contest} contest
 * @param {number} solver
 * @param {Watch} watch
 */
function failureItem(contest, solver, watch) {
  const { name, played, solved, furtherPlayed, furtherFailed, plays } = contest.solvers[solver];
  const board = firstFailure(contest, solver);
  const failed = number(played - solved + furtherFailed);
  const tally = `✕ ${name} failed on ${failed} of ${counted(played + furtherPlayed, "board")}`;
  const verdict = `${plays.failures[board]} on ${contest.boards[board]}`;
  const detail = replayOf(contest, solver, board)?.detail;
  return html(
    "li",
    {},
    html("b", { class: "failed" }, tally),
    button({}, () => watch(board, solver), "Watch"),
    causeText(detail ? `${verdict}: ${detail}` : verdict),
  );
}

/**
 * @param {Contest} contest
 * @param {Watch} watch
 * @returns {HTMLElement | null} null if no present build failed
 */
export function failureList(contest, watch) {
  const failing = failingSolvers(contest);
  if (failing.length === 0) return null;
  const others = failing.length - FAILURES_LISTED;
  return html(
    "ul",
    { class: "failure-list", "aria-label": "Failures" },
    ...failing.slice(0, FAILURES_LISTED).map((solver) => failureItem(contest, solver, watch)),
    others > 0 && html("li", {}, `${counted(others, "other solver")} failed too.`),
  );
}
