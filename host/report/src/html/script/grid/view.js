// A play of a game on a grid, at one move: its board, its caption and its gauges.

import { fold } from "../controls.js";
import { fill, html } from "../dom.js";
import { number } from "../format.js";
import { Playback } from "./film.js";
import { pictureKey } from "./key.js";
import { BoardScreen } from "./screen.js";

/** @import { MoveView } from "../replay/pane.js" */
/** @import { Legend, Mark, Replay } from "../types.js" */
/** @import { Camera } from "./camera.js" */

/** @implements {MoveView} */
export class GridView {
  /**
   * @param {Replay} replay
   * @param {boolean} failed
   * @param {Legend} legend
   * @param {Camera} camera
   */
  constructor(replay, failed, legend, camera) {
    this.failed = failed;
    this.legend = legend;
    this.opensAtEnd = legend.opensAtEnd;
    this.playback = new Playback(replay);
    /** The number of moves. An offending move counts, though it leaves the board as it was. */
    this.length = replay.film.played + (this.playback.moves.at(-1) ? 1 : 0);
    this.marks = /** @type {Mark[]} */ ([]);
    this.screen = new BoardScreen(this.playback.picture, legend, camera);
    this.picture = this.screen.element;
    this.caption = html("p", { class: "caption" });
    this.gauges = html("p", { class: "gauges" });
    this.status = html("div", { class: "status" }, this.caption, this.gauges);
    this.text = html("pre", { class: "board-text", tabindex: 0 });
    this.asText = fold("Board as text", false, this.text);
    this.asText.addEventListener("toggle", () => this.writeText());
  }

  key() {
    return pictureKey(this.legend);
  }

  /** @param {number} move */
  has(move) {
    const { start, end } = this.playback.skipped;
    return move <= this.length && (move < start || move >= end);
  }

  /** @param {number} wanted */
  show(wanted) {
    const move = Math.min(wanted, this.length);
    this.playback.seek(move);
    const { picture } = this.playback;
    // Until the offending move is made, it is only the next one.
    this.marks = picture.marks.map((mark) =>
      mark.kind === "fault" && move < this.length
        ? { ...mark, kind: /** @type {const} */ ("next") }
        : mark,
    );
    this.screen.show({ ...picture, marks: this.marks });
    this.picture.classList.toggle("skipped", !this.has(move));
    const count = html("b", {}, `${number(move)} / ${number(this.length)}`);
    fill(this.caption, count, " · ", ...this.describe(move));
    const gauge = (/** @type {number} */ value, /** @type {number} */ at) =>
      html("span", {}, `${this.legend.gauges[at]} `, html("b", {}, number(value)));
    fill(this.gauges, ...(this.has(move) ? picture.gauges.map(gauge) : []));
    this.writeText();
  }

  /**
   * What the caption says after the number of the move.
   * @param {number} move
   */
  describe(move) {
    const { markedMove } = this.playback;
    if (!this.has(move)) return ["not in the page"];
    if (move < this.length) return ["next ", html("code", { class: "next" }, markedMove)];
    if (markedMove) return ["offending move ", html("code", { class: "fault" }, markedMove)];
    if (!this.failed) return ["the end"];
    return [move > 0 ? `failed after move ${number(move)}` : "failed before any move"];
  }

  /** Writes the position in the characters of a board file, if its fold is open. */
  writeText() {
    if (!this.asText.open) return;
    const { width, height, cells } = this.playback.picture;
    const symbols = Array.from(cells, (look) => this.legend.looks[look].symbol);
    this.text.textContent = Array.from({ length: height }, (_, y) =>
      symbols.slice(y * width, (y + 1) * width).join(""),
    ).join("\n");
  }
}
