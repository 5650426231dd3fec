// The board of one replay: a canvas that fits its room, zooms, and names the cell pointed at.

import { html, onWidth } from "./dom.js";
import { Painter } from "./painter.js";

/** @import { Reel } from "./film.js" */
/** @import { Legend } from "./types.js" */

/** Phones refuse a canvas with a longer side. */
const LARGEST_CANVAS = 4000;
const LARGEST_CELL = 56;
/** The room that the canvas's margins and the page's controls need, in CSS pixels. */
const AROUND = { width: 14, height: 250 };

export class BoardScreen {
  /**
   * @param {Reel} reel
   * @param {Legend} legend
   */
  constructor(reel, legend) {
    this.reel = reel;
    this.legend = legend;
    this.zoom = 1;
    this.painter = /** @type {Painter | undefined} */ (undefined);
    this.canvas = html("canvas", {
      role: "img",
      "aria-label": "The board; see also “Board as text”",
    });
    this.viewport = html("div", { class: "viewport" }, this.canvas);
    this.readout = html("div", { class: "readout", hidden: true });
    this.element = html("div", { class: "screen" }, this.viewport, this.readout);
    this.canvas.addEventListener("pointermove", (event) => this.nameCell(event));
    this.canvas.addEventListener("pointerdown", (event) => this.nameCell(event));
    this.canvas.addEventListener("mouseleave", () => (this.readout.hidden = true));
    onWidth(this.element, () => this.magnify(this.zoom));
  }

  /** @param {number} zoom 1 shows the whole board */
  magnify(zoom) {
    this.zoom = zoom;
    const { viewport, reel } = this;
    const { width, height } = reel.film;
    const room = {
      width: this.element.clientWidth - AROUND.width,
      height: Math.max(320, innerHeight - AROUND.height),
    };
    const fitting = Math.min(room.width / width, room.height / height, LARGEST_CELL);
    const cell = Math.min(
      fitting * zoom * devicePixelRatio,
      LARGEST_CANVAS / Math.max(width, height),
    );
    const centre = [
      (viewport.scrollLeft + viewport.clientWidth / 2) / viewport.scrollWidth,
      (viewport.scrollTop + viewport.clientHeight / 2) / viewport.scrollHeight,
    ];
    viewport.style.maxHeight = `${Math.ceil(fitting * height) + AROUND.width}px`;
    this.painter = new Painter(this.canvas, this.legend, Math.max(1, Math.floor(cell)));
    this.paint();
    viewport.scrollLeft = centre[0] * viewport.scrollWidth - viewport.clientWidth / 2;
    viewport.scrollTop = centre[1] * viewport.scrollHeight - viewport.clientHeight / 2;
  }

  paint() {
    this.painter?.paint(this.reel.picture);
    this.readout.hidden = true;
  }

  /** @param {PointerEvent} event */
  nameCell(event) {
    if (!this.painter) return;
    const { margin, cell } = this.painter;
    const { width, height, cells } = this.reel.picture;
    const [x, y] = [event.offsetX, event.offsetY].map((at) =>
      Math.floor((at * devicePixelRatio - margin) / cell),
    );
    this.readout.hidden = x < 0 || y < 0 || x >= width || y >= height;
    if (this.readout.hidden) return;
    this.readout.textContent = `row ${y}, column ${x}: ${this.legend.looks[cells[y * width + x]].name}`;
  }

  /** The board in the characters of its file. */
  text() {
    const { width, height, cells } = this.reel.picture;
    const symbols = Array.from(cells, (look) => this.legend.looks[look].symbol);
    return Array.from({ length: height }, (_, y) =>
      symbols.slice(y * width, (y + 1) * width).join(""),
    ).join("\n");
  }
}
