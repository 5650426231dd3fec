// Play, step and scrub, by pointer or keyboard.

import { icon, iconButton, menu } from "./controls.js";
import { fill, html } from "./dom.js";

const SPEEDS = [2, 5, 15, 50, 200];
const STRIDE = 10;

export class Transport {
  /** @param {(frame: number) => void} show */
  constructor(show) {
    this.show = show;
    this.frame = 0;
    this.last = 0;
    this.speed = SPEEDS[2];
    /** The pending animation frame while playing, else 0. */
    this.playing = 0;
    this.toggle = iconButton("play", "Play", () => this.playOrPause());
    this.toggle.classList.add("primary");
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Move" });
    this.slider.addEventListener("input", () => this.jump(this.slider.valueAsNumber));
    const speeds = SPEEDS.map(
      (speed) => /** @type {[number, string]} */ ([speed, `${speed} moves/s`]),
    );
    this.element = html(
      "div",
      { class: "transport" },
      iconButton("first", "First move", () => this.jump(0)),
      iconButton("back", "Step back", () => this.jump(this.frame - 1)),
      this.toggle,
      iconButton("forward", "Step forward", () => this.jump(this.frame + 1)),
      iconButton("last", "Last move", () => this.jump(this.last)),
      this.slider,
      menu("Speed", speeds, this.speed, (speed) => (this.speed = speed)),
    );
  }

  /**
   * @param {number} last
   * @param {number} frame
   */
  load(last, frame) {
    this.last = last;
    this.slider.max = String(last);
    this.jump(frame);
  }

  /** @param {number} frame */
  jump(frame) {
    this.pause();
    this.wind(frame);
  }

  /** @param {number} frame */
  wind(frame) {
    this.frame = Math.max(0, Math.min(frame, this.last));
    this.slider.value = String(this.frame);
    this.slider.style.setProperty("--played", `${(100 * this.frame) / Math.max(1, this.last)}%`);
    this.show(this.frame);
  }

  pause() {
    cancelAnimationFrame(this.playing);
    this.playing = 0;
    this.relabel("play", "Play");
  }

  playOrPause() {
    if (this.playing) return this.pause();
    if (this.frame === this.last) this.wind(0);
    this.relabel("pause", "Pause");
    let [due, before] = [0, performance.now()];
    const tick = () => {
      const now = performance.now();
      // A tab that was hidden goes on from where it was.
      due += (Math.min(now - before, 250) / 1000) * this.speed;
      before = now;
      if (due >= 1) this.wind(this.frame + Math.floor(due));
      due %= 1;
      if (this.frame === this.last || !this.element.isConnected) this.pause();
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
    const step = shift ? STRIDE : 1;
    return {
      " ": () => this.playOrPause(),
      ArrowLeft: () => this.jump(this.frame - step),
      ArrowRight: () => this.jump(this.frame + step),
      Home: () => this.jump(0),
      End: () => this.jump(this.last),
    };
  }
}
