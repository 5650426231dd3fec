// One solver's play in the viewer: its result, why it failed, a view of its moves, and its log.

import { causeText, commandLine, fold } from "../controls.js";
import { html } from "../dom.js";
import { counted, duration } from "../format.js";
import { lineLabels } from "../labels.js";
import { solverLabel } from "../markers.js";
import { boardListing, playOf, replayOf, resultText } from "../plays.js";
import { exhibitView } from "./exhibit.js";

/** @import { Play } from "../plays.js" */
/** @import { Contest, Mark, Replay } from "../types.js" */

/**
 * Shows a play move by move. The viewer knows no more of a game's pictures than this.
 * @typedef {object} MoveView
 * @property {number} length the moves made, an offending one included
 * @property {boolean} opensAtEnd whether the game's replays open at their last move
 * @property {HTMLElement} picture
 * @property {HTMLElement} status the caption and the gauges, which stand under the picture
 * @property {HTMLElement} asText a fold that shows the position as text
 * @property {Mark[]} marks the marks of the move that is shown
 * @property {() => HTMLElement} key makes the key to the picture's symbols
 * @property {(move: number) => boolean} has whether the play gets so far, and the page has that move
 * @property {(move: number) => void} show
 */

/**
 * @typedef {object} Pane
 * @property {HTMLElement} element the part that stands on the stage
 * @property {HTMLElement} notes the log and the commands, which stand below the stage
 * @property {boolean} failed
 * @property {string} cause why the play failed, or ""
 * @property {MoveView} [view] absent unless the page has the play's moves on a grid
 */

/**
 * A play's length, time and result, for its pane's heading.
 * @param {Play} play
 * @param {string} result
 * @param {string} unit
 */
function outcome({ failure, moves, seconds, isShortOfTime }, result, unit) {
  return html(
    "span",
    { class: "outcome" },
    html("span", {}, `${counted(moves, unit)} · ${duration(seconds)}`),
    isShortOfTime && html("small", { class: "caveat" }, "short of time"),
    failure ? html("b", { class: "failed" }, `✕ ${result}`) : html("b", {}, result),
  );
}

/**
 * @param {string} log
 * @param {boolean} open
 */
function logFold(log, open) {
  const text = html("pre", { class: "log from-end", tabindex: 0 }, log);
  return fold(log ? "Log" : "Log (empty)", open && log !== "", text);
}

/**
 * The command that writes a page for just one play.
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
 * @param {(replay: Replay, failed: boolean) => MoveView} viewOf makes the view of a play on a grid
 * @returns {Pane}
 */
export function pane(contest, solver, board, viewOf) {
  const name = lineLabels(contest.solvers.map(({ name }) => name))[solver];
  const play = playOf(contest.solvers[solver], board);
  const replay = replayOf(contest, solver, board);
  const failed = play?.failure !== undefined;
  const result = play && outcome(play, resultText(contest, solver, board), contest.unit);
  const element = html("div", { class: "pane" }, html("h3", {}, solverLabel(name, solver), result));
  const command = pageCommand(contest, solver, board);
  if (!replay) {
    const why = play
      ? [html("p", {}, "This replay is not in the page. To get it:"), commandLine(command)]
      : ["This solver has not played this board."];
    element.append(html("div", { class: "empty" }, ...why));
    return { element, failed, cause: "", notes: html("div") };
  }

  if (replay.run) element.append(html("p", { class: "hint" }, replay.run));
  const cause = replay.detail ?? "";
  if (cause) element.append(html("div", { class: "fault-note" }, causeText(cause)));
  let view;
  if (replay.exhibit) {
    const listing = boardListing(contest, board);
    element.append(exhibitView(replay.exhibit, { board: listing, failed, command }));
  } else {
    view = viewOf(replay, failed);
    element.append(view.picture, view.status);
  }
  const notes = html(
    "div",
    { class: "pane-notes" },
    html("h4", {}, solverLabel(name, solver)),
    replay.gap && html("p", { class: "hint" }, replay.gap),
    logFold(replay.log, failed),
    fold("Play it again", failed, commandLine(replay.command)),
    view?.asText,
  );
  return { element, failed, cause, notes, view };
}
