// Paints the cells in view on a canvas. All that shows in a cell (its look, whether it is faded,
// and the beams that cross it) is one number, so only cells whose number has changed are painted.

import { html } from "../dom.js";
import { NIGHT, SIDES, blankSprite, drawBeam, drawLook } from "./sprites.js";

/** @import { Legend, Mark, Picture } from "../types.js" */

/** @typedef {{ x: number, y: number, width: number, height: number }} Area in cells */

/** What a cell's number gains if the cell is faded. Its look is the part below this. */
const FADED = 256;
/** The factor of the beams' bits in a cell's number. */
const BEAMS = 512;

/**
 * Notes, for each cell, which of its sides a beam of each style crosses: four bits a style.
 * @param {Picture} picture
 * @param {Uint32Array} crossings
 */
function traceBeams({ width, height, beams }, crossings) {
  const cross = (/** @type {number} */ x, /** @type {number} */ y, /** @type {number} */ bit) => {
    if (x >= 0 && y >= 0 && x < width && y < height) crossings[y * width + x] |= 1 << bit;
  };
  crossings.fill(0);
  for (const { style, paths } of beams.values()) {
    for (const path of paths) {
      let { x, y } = path[0];
      for (const corner of path) {
        const side = corner.x === x ? 2 + Number(corner.y > y) : Number(corner.x > x);
        const step = SIDES[side];
        for (let left = Math.abs(corner.x - x + corner.y - y); left > 0; left--) {
          cross(x, y, 4 * style + side);
          x += step[0];
          y += step[1];
          cross(x, y, 4 * style + (side ^ 1));
        }
      }
    }
  }
}

/**
 * Whether a cell lies outside all of the shaded areas.
 * @param {Mark[]} shades
 * @param {number} x
 * @param {number} y
 */
function isFaded(shades, x, y) {
  return !shades.some(
    (shade) =>
      x >= shade.x && x < shade.x + shade.width && y >= shade.y && y < shade.y + shade.height,
  );
}

export class Painter {
  /**
   * @param {Legend} legend
   * @param {number} cellCount how many cells the board has
   */
  constructor(legend, cellCount) {
    this.legend = legend;
    this.crossings = new Uint32Array(cellCount);
    this.canvas = html("canvas", {
      role: "img",
      "aria-label": "The board; see also “Board as text”",
    });
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    /** A cell's side, in the canvas's pixels. */
    this.size = 0;
    this.image = new ImageData(1, 1);
    /** The number of the cell that each place of the canvas shows. */
    this.painted = new Float64Array();
    /** @type {Map<number, Uint32Array>} the pixels of each number that has been needed */
    this.sprites = new Map();
    this.scratch = blankSprite(1);
  }

  /**
   * @param {Area} area
   * @param {number} size
   */
  resize(area, size) {
    const { canvas } = this;
    const width = area.width * size;
    const height = area.height * size;
    if (size === this.size && width === canvas.width && height === canvas.height) return;
    Object.assign(canvas, { width, height });
    this.size = size;
    this.image = new ImageData(width, height);
    this.painted = new Float64Array(area.width * area.height).fill(-1);
    this.sprites.clear();
    this.scratch = blankSprite(size);
  }

  /**
   * @param {Picture} picture
   * @param {Area} area the part of the board that the canvas is to show
   * @param {number} size a cell's side, in whole pixels
   */
  paint(picture, area, size) {
    this.resize(area, size);
    const { crossings, painted, image } = this;
    traceBeams(picture, crossings);
    const shades = picture.marks.filter(({ kind }) => kind === "shade");
    const pixels = new Uint32Array(image.data.buffer);
    for (let row = 0; row < area.height; row++) {
      let first = area.width;
      let last = -1;
      for (let column = 0; column < area.width; column++) {
        const x = area.x + column;
        const y = area.y + row;
        const cell = y * picture.width + x;
        const faded = shades.length > 0 && isFaded(shades, x, y);
        const number = picture.cells[cell] + (faded ? FADED : 0) + crossings[cell] * BEAMS;
        if (painted[row * area.width + column] === number) continue;
        painted[row * area.width + column] = number;
        this.stamp(this.sprite(number), pixels, (row * image.width + column) * size);
        first = Math.min(first, column);
        last = column;
      }
      if (last < 0) continue;
      this.context.putImageData(
        image,
        0,
        0,
        first * size,
        row * size,
        (last - first + 1) * size,
        size,
      );
    }
  }

  /**
   * Copies a sprite into the image, which costs far less than a call to the canvas for each of
   * 250,000 cells.
   * @param {Uint32Array} sprite
   * @param {Uint32Array} pixels the image's pixels
   * @param {number} corner the index of the cell's first pixel
   */
  stamp(sprite, pixels, corner) {
    const { size } = this;
    const { width } = this.image;
    for (let y = 0; y < size; y++) {
      for (let x = 0; x < size; x++) pixels[corner + y * width + x] = sprite[y * size + x];
    }
  }

  /**
   * The pixels of a cell with this number, which are drawn once and then kept.
   * @param {number} number
   */
  sprite(number) {
    const known = this.sprites.get(number);
    if (known) return known;
    const { scratch, size, legend } = this;
    scratch.fillStyle = NIGHT;
    scratch.fillRect(0, 0, size, size);
    scratch.fillStyle = "#ffffff0b";
    scratch.fillRect(0, 0, size, 1);
    scratch.fillRect(0, 0, 1, size);
    legend.beamStyles.forEach((style, index) => {
      const sides = ((number / BEAMS) >>> (4 * index)) & 15;
      if (sides) drawBeam(scratch, style, sides, size);
    });
    drawLook(scratch, legend.looks[number % FADED], size, number % BEAMS >= FADED);
    const pixels = new Uint32Array(scratch.getImageData(0, 0, size, size).data.buffer);
    this.sprites.set(number, pixels);
    return pixels;
  }
}
