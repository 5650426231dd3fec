// One solver's play in the viewer: its result, why it failed, a view of its moves, and its log.

import { commandLine, fold } from "../controls.js";
import { html } from "../dom.js";
import { counted, duration, number } from "../format.js";
import { solverLabel } from "../markers.js";
import { lineName } from "../names.js";
import { playOf, replayOf } from "../plays.js";
import { exhibitParts } from "./exhibit.js";

/** @import { Play } from "../plays.js" */
/** @import { Contest, Mark, Replay } from "../types.js" */

/**
 * Shows a play move by move. The viewer knows no more of a game's pictures than this.
 * @typedef {object} MoveView
 * @property {number} length the moves made, an offending one included
 * @property {boolean} opensAtEnd
 * @property {HTMLElement} picture
 * @property {HTMLElement} status stands under the picture
 * @property {HTMLElement} asText a fold among the notes
 * @property {Mark[]} marks those of the move that is shown
 * @property {() => HTMLElement} key
 * @property {(move: number) => boolean} has whether the play gets so far, and the page has that move
 * @property {(move: number) => void} show
 */

/** @typedef {{ element: HTMLElement, notes: HTMLElement, failed: boolean, view?: MoveView }} Pane */

/**
 * @param {Play} play
 * @param {string} unit
 */
function outcome({ failure, score, moves, seconds }, unit) {
  const result = failure
    ? html("b", { class: "failed" }, `✕ ${failure}`)
    : html("b", {}, number(score));
  const effort = html("span", {}, `${counted(moves, unit)} · ${duration(seconds)}`);
  return html("span", { class: "outcome" }, effort, result);
}

/**
 * @param {string} log
 * @param {boolean} open
 */
function logFold(log, open) {
  const text = html("pre", { class: "log", tabindex: 0 }, log);
  return fold(log ? "Log" : "Log (empty)", open && log !== "", text);
}

/**
 * @param {Contest} contest
 * @param {number} solver
 * @param {number} board
 */
function pageCommand({ solvers, boards, quotedBoards, replayFlags }, solver, board) {
  const words = [solvers[solver].argument, quotedBoards[board] ?? boards[board], replayFlags];
  return `boardbench replay ${words.join(" ")} > replay.html`;
}

/**
 * @param {Contest} contest
 * @param {number} solver
 * @param {number} board
 * @param {(replay: Replay, failed: boolean) => MoveView} viewOf
 * @returns {Pane}
 */
export function pane(contest, solver, board, viewOf) {
  const label = () => solverLabel(lineName(contest.solvers[solver], contest.solvers), solver);
  const [play, replay] = [playOf(contest.solvers[solver], board), replayOf(contest, solver, board)];
  const failed = play?.failure !== undefined;
  const element = html(
    "div",
    { class: "pane" },
    html("h3", {}, label(), play && outcome(play, contest.unit)),
  );
  const command = pageCommand(contest, solver, board);
  if (!replay) {
    const why = play
      ? [html("p", {}, "This replay is not in the page. To get it:"), commandLine(command)]
      : ["This solver has not played this board."];
    element.append(html("div", { class: "empty" }, ...why));
    return { element, failed, notes: html("div") };
  }
  const exhibit = replay.exhibit && exhibitParts(replay.exhibit, command);
  const view = exhibit ? undefined : viewOf(replay, failed);
  if (replay.detail) element.append(html("p", { class: "fault-note" }, replay.detail));
  if (exhibit) element.append(exhibit.shown);
  if (view) element.append(view.picture, view.status);
  const notes = html(
    "div",
    { class: "pane-notes" },
    html("h4", {}, label()),
    replay.gap && html("p", { class: "hint" }, replay.gap),
    ...(exhibit?.notes ?? []),
    logFold(replay.log, failed),
    fold("Play it again", failed, commandLine(replay.command)),
    view?.asText,
  );
  return { element, failed, notes, view };
}
