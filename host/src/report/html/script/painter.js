// Paints a picture on a canvas: beams, then cells, then marks.

import { HUES, NIGHT, sprite } from "./sprites.js";

/** @import { Legend, Mark, Pen, Picture } from "./types.js" */

const NEXT_MOVE = "#ffe600";
const FAULT = "#ff3b30";

/**
 * Dashes and gaps, in cells.
 * @type {Record<Pen["dash"], number[]>}
 */
export const DASHES = { solid: [], dashed: [0.34, 0.16], dotted: [0.11, 0.14] };

export class Painter {
  /**
   * @param {HTMLCanvasElement} canvas
   * @param {Legend} legend
   * @param {number} cell a cell's side, in device pixels
   */
  constructor(canvas, legend, cell) {
    this.canvas = canvas;
    this.legend = legend;
    this.cell = cell;
    /** Room around the board for the marks' outlines. */
    this.margin = Math.round(6 * devicePixelRatio);
    this.bright = legend.looks.map((look) => sprite(look, cell));
    this.faded = legend.looks.map((look) => sprite(look, cell, true));
  }

  /** @param {Picture} picture */
  paint(picture) {
    const { canvas, cell, margin } = this;
    canvas.width = picture.width * cell + 2 * margin;
    canvas.height = picture.height * cell + 2 * margin;
    canvas.style.width = `${canvas.width / devicePixelRatio}px`;
    const pen = canvas.getContext("2d");
    if (!pen) return;
    pen.fillStyle = NIGHT;
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.translate(margin, margin);
    this.paintGrid(pen, picture);
    this.paintBeams(pen, picture);
    this.paintCells(pen, picture);
    for (const mark of picture.marks) this.paintMark(pen, mark);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Picture} picture
   */
  paintGrid(pen, { width, height }) {
    const { cell } = this;
    pen.fillStyle = "#ffffff0b";
    for (let x = 0; x <= width; x++) pen.fillRect(x * cell, 0, 1, height * cell);
    for (let y = 0; y <= height; y++) pen.fillRect(0, y * cell, width * cell, 1);
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Picture} picture
   */
  paintBeams(pen, picture) {
    const { cell } = this;
    const strokes = this.legend.pens.map(() => new Path2D());
    for (const beams of picture.beams.values()) {
      for (const [start, ...rest] of beams.paths) {
        strokes[beams.pen].moveTo((start.x + 0.5) * cell, (start.y + 0.5) * cell);
        for (const { x, y } of rest) strokes[beams.pen].lineTo((x + 0.5) * cell, (y + 0.5) * cell);
      }
    }
    pen.save();
    pen.beginPath();
    pen.rect(0, 0, picture.width * cell, picture.height * cell);
    pen.clip();
    this.legend.pens.forEach(({ hue, dash }, index) => {
      pen.strokeStyle = HUES[hue];
      pen.setLineDash([]);
      pen.globalAlpha = 0.1;
      pen.lineWidth = cell * 0.36;
      pen.stroke(strokes[index]);
      pen.setLineDash(DASHES[dash].map((length) => length * Math.max(cell, 12)));
      pen.globalAlpha = 0.75;
      pen.lineWidth = Math.max(1, cell * 0.08);
      pen.stroke(strokes[index]);
    });
    pen.restore();
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Picture} picture
   */
  paintCells(pen, { width, cells, marks }) {
    const shades = marks.filter((mark) => mark.kind === "shade");
    cells.forEach((look, index) => {
      if (this.legend.looks[look].shape === "empty") return;
      const [x, y] = [index % width, Math.floor(index / width)];
      const bright = shades.length === 0 || shades.some((shade) => covers(shade, x, y));
      pen.drawImage((bright ? this.bright : this.faded)[look], x * this.cell, y * this.cell);
    });
  }

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Mark} mark
   */
  paintMark(pen, { kind, x, y, width, height }) {
    const [cell, pixel] = [this.cell, devicePixelRatio];
    const box = new Path2D();
    box.roundRect(x * cell, y * cell, width * cell, height * cell, 2 * pixel);
    pen.setLineDash([]);
    if (kind === "shade") {
      pen.strokeStyle = HUES.white;
      pen.lineWidth = 1.5 * pixel;
      pen.stroke(box);
      return;
    }
    const colour = kind === "next" ? NEXT_MOVE : FAULT;
    pen.fillStyle = `${colour}${width * height > 4 ? "38" : "66"}`;
    pen.fill(box);
    pen.strokeStyle = kind === "next" ? NIGHT : HUES.white;
    pen.lineWidth = (kind === "next" ? 6 : 3) * pixel;
    pen.stroke(box);
    pen.setLineDash(kind === "fault" ? [5 * pixel, 3 * pixel] : []);
    pen.strokeStyle = colour;
    pen.lineWidth = 3 * pixel;
    pen.stroke(box);
  }
}

/**
 * @param {Mark} mark
 * @param {number} x
 * @param {number} y
 */
function covers(mark, x, y) {
  return x >= mark.x && x < mark.x + mark.width && y >= mark.y && y < mark.y + mark.height;
}
