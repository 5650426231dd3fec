// Which part of a board is in view. Boards side by side share one camera, and so move as one.

import { recall, remember } from "../address.js";
import { clamp } from "../scale.js";

/** @import { Point } from "../types.js" */

/** The room around a board for the marks' outlines, in CSS pixels. */
export const BOARD_MARGIN = 8;
/** The largest side of a cell before zooming, in CSS pixels. */
export const LARGEST_FITTED_CELL = 56;
/** Every board zooms until a cell is this many CSS pixels, which is enough for any letter. */
const CLOSEST_CELL = 32;
/** From this many device pixels up, a cell takes a whole number of them, and so stays sharp. */
const SHARP_CELL = 3;
/** How far a key pans the board, in CSS pixels. */
const KEY_PAN = 80;

export class Camera {
  /**
   * @param {() => void} redraw
   * @param {() => Point | undefined} findFocus the cell that a first zoom goes to, if any
   */
  constructor(redraw, findFocus) {
    this.redraw = redraw;
    this.findFocus = findFocus;
    /** The board's size in cells. */
    this.board = { x: 1, y: 1 };
    /** The screen's size in CSS pixels. */
    this.room = { x: 0, y: 0 };
    /** The magnification. At 1 the whole board is in view. */
    this.zoom = 1;
    /** The place, in cells, that is shown as near to the middle as the board's edges allow. */
    this.centre = { x: 0, y: 0 };
    /** The place on the screen that the reader points at, which zooming holds still. */
    this.pointer = /** @type {Point | undefined} */ (undefined);
  }

  /** Takes the zoom and the centre from the address, if it has them. */
  recall() {
    const [zoom, x, y] = (recall("zoom") ?? "").split(",").map(Number);
    if (!(zoom > 1 && Number.isFinite(zoom + x + y))) return;
    this.zoom = zoom;
    this.centre = { x, y };
  }

  reset() {
    this.zoom = 1;
    this.pointer = undefined;
    remember({ zoom: undefined });
  }

  /** A cell's side when the whole board is in view, in CSS pixels. */
  get fittedCell() {
    const { room, board } = this;
    const fitted = eachAxis((axis) => (room[axis] - 2 * BOARD_MARGIN) / board[axis]);
    return clamp(Math.min(fitted.x, fitted.y), 0.01, LARGEST_FITTED_CELL);
  }

  get mostZoom() {
    return 2 ** Math.max(1, Math.ceil(Math.log2(CLOSEST_CELL / this.fittedCell)));
  }

  /** A cell's side, in CSS pixels. */
  get cell() {
    const pixels = this.fittedCell * Math.min(this.zoom, this.mostZoom) * devicePixelRatio;
    return (pixels < SHARP_CELL ? pixels : Math.floor(pixels)) / devicePixelRatio;
  }

  /** Where the board's top left corner is on the screen. */
  get origin() {
    const { cell, room, board, centre } = this;
    return eachAxis((axis) => {
      const spare = room[axis] - board[axis] * cell;
      const centred = clamp(
        room[axis] / 2 - centre[axis] * cell,
        spare - BOARD_MARGIN,
        BOARD_MARGIN,
      );
      const at = spare >= 2 * BOARD_MARGIN ? spare / 2 : centred;
      return Math.round(at * devicePixelRatio) / devicePixelRatio;
    });
  }

  /**
   * The place on the board, in cells, that is at a place on the screen.
   * @param {Point} place
   */
  onBoard(place) {
    const { origin, cell } = this;
    return eachAxis((axis) => (place[axis] - origin[axis]) / cell);
  }

  /**
   * @param {number} factor
   * @param {Point} [still] the place on the screen that does not move
   */
  zoomBy(factor, still = this.pointer) {
    const held = still && this.onBoard(still);
    if (this.zoom === 1) this.centre = this.findFocus() ?? eachAxis((axis) => this.board[axis] / 2);
    this.zoom = clamp(Math.min(this.zoom, this.mostZoom) * factor, 1, this.mostZoom);
    if (held)
      this.centre = eachAxis(
        (axis) => held[axis] + (this.room[axis] / 2 - still[axis]) / this.cell,
      );
    this.moved();
  }

  /** @param {Point} shift of the board on the screen */
  panBy(shift) {
    if (this.zoom === 1) return;
    this.centre = this.onBoard(eachAxis((axis) => this.room[axis] / 2 - shift[axis]));
    this.moved();
  }

  /** Writes the new view to the address, and redraws. */
  moved() {
    const figures = [this.zoom, this.centre.x, this.centre.y].map((figure) =>
      Number(figure.toFixed(3)),
    );
    remember({ zoom: this.zoom > 1 && figures.join() });
    this.redraw();
  }

  /** @returns {Record<string, () => void>} */
  keys() {
    return {
      "+": () => this.zoomBy(2),
      "=": () => this.zoomBy(2),
      "-": () => this.zoomBy(0.5),
      w: () => this.panBy({ x: 0, y: KEY_PAN }),
      a: () => this.panBy({ x: KEY_PAN, y: 0 }),
      s: () => this.panBy({ x: 0, y: -KEY_PAN }),
      d: () => this.panBy({ x: -KEY_PAN, y: 0 }),
    };
  }
}

/**
 * Makes a point by computing each of its coordinates in the same way.
 * @param {(axis: "x" | "y") => number} along
 * @returns {Point}
 */
export function eachAxis(along) {
  return { x: along("x"), y: along("y") };
}
