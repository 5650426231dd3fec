// One solver's game in the theatre: its result, its board and, if it failed, why.

import { commandLine } from "./controls.js";
import { embedded, fill, html } from "./dom.js";
import { Reel } from "./film.js";
import { counted, duration, number } from "./format.js";
import { gameOf, replayId } from "./games.js";
import { solverLabel } from "./markers.js";
import { BoardScreen } from "./screen.js";

/** @import { Child } from "./dom.js" */
/** @import { Game } from "./games.js" */
/** @import { Contest, Legend, Replay, Seat } from "./types.js" */

/**
 * @param {string} title
 * @param {boolean} open
 * @param {Child} content
 */
function fold(title, open, content) {
  return html("details", { open }, html("summary", {}, title), content);
}

/** @param {Game} game */
function outcome({ failure, score, moves, seconds }) {
  const result = failure
    ? html("b", { class: "failed" }, `✕ ${failure}`)
    : html("b", {}, number(score));
  return html(
    "span",
    { class: "outcome" },
    html("span", {}, `${counted(moves, "move")} · ${duration(seconds)}`),
    result,
  );
}

export class Showing {
  /**
   * @param {Replay} replay
   * @param {Legend} legend
   * @param {boolean} failed
   */
  constructor(replay, legend, failed) {
    this.replay = replay;
    this.legend = legend;
    this.failed = failed;
    this.reel = new Reel(replay.film);
    this.screen = new BoardScreen(this.reel, legend);
    this.caption = html("p", { class: "caption" });
    this.gauges = html("p", { class: "gauges" });
    this.text = html("pre", { class: "board-text" });
    this.textFold = fold("Board as text", false, this.text);
    this.textFold.addEventListener("toggle", () => this.show(this.reel.frame));
  }

  /** What stands below the theatre's controls. */
  notes() {
    const { detail, gap, log, command } = this.replay;
    return [
      detail && html("p", { class: "fault-note" }, detail),
      gap && html("p", { class: "hint" }, gap),
      fold("Play it again", this.failed, commandLine(command)),
      fold(
        log ? "Log" : "Log (empty)",
        this.failed && log !== "",
        html("pre", { class: "log", tabindex: 0 }, log),
      ),
      this.textFold,
    ];
  }

  /** @param {number} frame */
  show(frame) {
    const { reel } = this;
    reel.seek(frame);
    this.screen.paint();
    const { played, gauges } = reel.picture;
    const ended = reel.frame === reel.last;
    const move = reel.nextMove && html("code", { class: ended ? "fault" : "next" }, reel.nextMove);
    const lead = ended
      ? move
        ? "offending move "
        : this.failed
          ? "failed here"
          : "the end"
      : "next ";
    fill(
      this.caption,
      html("b", {}, `${number(played)} / ${number(reel.film.played)}`),
      ` · ${lead}`,
      move,
    );
    fill(
      this.gauges,
      ...gauges.map((value, at) =>
        html("span", {}, `${this.legend.gauges[at]} `, html("b", {}, number(value))),
      ),
    );
    if (this.textFold.open) this.text.textContent = this.screen.text();
  }
}

/**
 * @param {Contest} contest
 * @param {Seat} seat
 * @returns {{ stage: HTMLElement, notes?: HTMLElement, showing?: Showing }}
 */
export function pane(contest, seat) {
  const { board, solver: series } = seat;
  const solver = contest.solvers[series];
  const game = gameOf(solver, board);
  const stage = html(
    "div",
    { class: "pane" },
    html("h3", {}, solverLabel(solver, series), game && outcome(game)),
  );
  if (!game) {
    stage.append(html("p", { class: "empty" }, "This solver has not played this board."));
    return { stage };
  }
  const replay = /** @type {Replay | null} */ (embedded(replayId(seat)));
  if (!replay) {
    const boardArgument = contest.quotedBoards[board] ?? contest.boards[board];
    const command = `boardbench replay ${solver.argument} ${boardArgument} ${contest.replayFlags}`;
    const why = html("p", {}, "This replay is not in the page. To get it:");
    stage.append(html("div", { class: "empty" }, why, commandLine(`${command} > replay.html`)));
    return { stage };
  }
  const legend = /** @type {Legend} */ (embedded(`legend-${seat.contest}`));
  const showing = new Showing(replay, legend, game.failure !== undefined);
  stage.append(
    showing.screen.element,
    html("div", { class: "status" }, showing.caption, showing.gauges),
  );
  return {
    stage,
    showing,
    notes: html(
      "div",
      { class: "pane-notes" },
      html("h4", {}, solverLabel(solver, series)),
      ...showing.notes(),
    ),
  };
}
