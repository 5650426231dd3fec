// Play, step and scrub through the moves, by pointer or keyboard.

import { recallCount, remember } from "../address.js";
import { icon, iconButton, menu } from "../controls.js";
import { fill, html } from "../dom.js";
import { number } from "../format.js";
import { clamp } from "../scale.js";

/** In moves a second. */
const SPEEDS = [2, 5, 15, 50, 200];
const USUAL_SPEED = 15;
/** The moves that an arrow key steps with Shift. */
const STRIDE = 10;
/** Stands for the last move of whichever plays are shown. */
export const END = Infinity;

export class Transport {
  /**
   * @param {(move: number) => void} show
   * @param {(move: number) => boolean} has whether there is anything to show at a move
   */
  constructor(show, has) {
    this.show = show;
    this.has = has;
    /** The move that the reader chose. It may lie past a shorter play's end, and so outlasts it. */
    this.wanted = 0;
    this.last = 0;
    this.speed = SPEEDS.find((speed) => speed === recallCount("speed")) ?? USUAL_SPEED;
    /** The pending animation frame while playing, else 0. */
    this.playing = 0;
    this.toggle = iconButton("play", "Play", () => this.playOrPause());
    this.toggle.classList.add("primary");
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Move" });
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
    this.counter = html("span", { class: "counter" });
    const speeds = SPEEDS.map(
      (speed) => /** @type {[number, string]} */ ([speed, `${speed} moves/s`]),
    );
    const speedMenu = menu("Speed", speeds, this.speed, (speed) => {
      this.speed = speed;
      remember({ speed: speed !== USUAL_SPEED && speed });
    });
    this.element = html(
      "div",
      { class: "transport" },
      iconButton("first", "First move", () => this.jump(0)),
      iconButton("back", "Step back", () => this.step(-1)),
      this.toggle,
      iconButton("forward", "Step forward", () => this.step(1)),
      iconButton("last", "Last move", () => this.jump(END)),
      html("div", { class: "scrubber" }, this.slider, this.counter, speedMenu),
    );
  }

  get move() {
    return Math.min(this.wanted, this.last);
  }

  /**
   * Sets the controls up for plays whose last move is `last`, and shows `move`.
   * @param {number} last
   * @param {number} move
   */
  load(last, move) {
    this.last = last;
    this.slider.max = String(last);
    this.counter.style.width = `${number(last).length + 5}ch`;
    this.jump(move);
  }

  /**
   * Pauses, and shows a move.
   * @param {number} move
   */
  jump(move) {
    this.pause();
    this.seek(move);
  }

  /** @param {number} moves */
  step(moves) {
    this.jump(this.after(moves));
  }

  /**
   * The move that is `moves` after the present one, or the first beyond it that the page has.
   * @param {number} moves
   */
  after(moves) {
    let move = clamp(this.move + moves, 0, this.last);
    while (move > 0 && move < this.last && !this.has(move)) move += Math.sign(moves);
    return move;
  }

  /**
   * Shows a move without pausing.
   * @param {number} wanted
   */
  seek(wanted) {
    this.wanted = wanted;
    const { move, slider } = this;
    slider.value = String(move);
    slider.style.setProperty("--played", `${(100 * move) / Math.max(1, this.last)}%`);
    this.counter.textContent = `move ${number(move)}`;
    remember({ move: wanted === END ? "end" : wanted });
    this.show(move);
  }

  pause() {
    if (!this.playing) return;
    cancelAnimationFrame(this.playing);
    this.playing = 0;
    this.relabel("play", "Play");
  }

  playOrPause() {
    if (this.playing) return this.pause();
    if (this.move === this.last) this.seek(0);
    this.relabel("pause", "Pause");
    let due = 0;
    let before = performance.now();
    const tick = () => {
      const now = performance.now();
      // A tab that was hidden goes on from where it was.
      due += (Math.min(now - before, 250) / 1000) * this.speed;
      before = now;
      if (due >= 1) this.seek(this.after(Math.floor(due)));
      due %= 1;
      if (this.move === this.last) this.pause();
      else this.playing = requestAnimationFrame(tick);
    };
    this.playing = requestAnimationFrame(tick);
  }

  /**
   * @param {"play" | "pause"} symbol
   * @param {string} label
   */
  relabel(symbol, label) {
    fill(this.toggle, icon(symbol));
    this.toggle.title = this.toggle.ariaLabel = label;
  }

  /**
   * What each key does.
   * @param {boolean} shift
   * @returns {Record<string, () => void>}
   */
  keys(shift) {
    const moves = shift ? STRIDE : 1;
    return {
      " ": () => this.playOrPause(),
      ArrowLeft: () => this.step(-moves),
      ArrowRight: () => this.step(moves),
      Home: () => this.jump(0),
      End: () => this.jump(END),
    };
  }
}
