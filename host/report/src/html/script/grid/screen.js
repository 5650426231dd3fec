// A board as the camera sees it: its cells, the marks over them, and the name of the cell pointed at.

import { fill, html } from "../dom.js";
import { clamp } from "../scale.js";
import { BOARD_MARGIN, LARGEST_FITTED_CELL, eachAxis } from "./camera.js";
import { followGestures } from "./gestures.js";
import { Painter } from "./painter.js";

/** @import { Legend, Picture, Point } from "../types.js" */
/** @import { Camera } from "./camera.js" */
/** @import { Area } from "./painter.js" */

export class BoardScreen {
  /**
   * @param {Picture} picture
   * @param {Legend} legend
   * @param {Camera} camera
   */
  constructor(picture, legend, camera) {
    const { width, height } = picture;
    this.picture = picture;
    this.legend = legend;
    this.camera = camera;
    camera.board = { x: width, y: height };
    this.painter = new Painter(legend, width * height);
    this.marks = html("div");
    this.readout = html("div", { class: "readout", hidden: true });
    const tallest = height * LARGEST_FITTED_CELL + 2 * BOARD_MARGIN;
    const style = `--shape: ${width} / ${height}; --tallest: ${tallest}px`;
    const parts = [this.painter.canvas, this.marks, this.readout];
    this.element = html("div", { class: "screen", style }, ...parts);
    /** Nothing is painted until the page has been laid out. */
    this.isMeasured = false;
    new ResizeObserver(() => {
      if (!this.element.isConnected) return;
      this.isMeasured = true;
      camera.room = { x: this.element.clientWidth, y: this.element.clientHeight };
      camera.redraw();
    }).observe(this.element);
    followGestures(this.element, camera, (place) => this.point(place));
  }

  /** @param {Picture} picture */
  show(picture) {
    this.picture = picture;
    const { camera, painter } = this;
    const { board, room, cell } = camera;
    if (!this.isMeasured) return;
    const count = eachAxis((axis) => Math.min(board[axis], Math.ceil(room[axis] / cell) + 1));
    const corner = camera.onBoard({ x: 0, y: 0 });
    const first = eachAxis((axis) => clamp(Math.floor(corner[axis]), 0, board[axis] - count[axis]));
    const area = { ...first, width: count.x, height: count.y };
    painter.paint(picture, area, Math.max(1, Math.round(cell * devicePixelRatio)));
    this.place(painter.canvas, area);
    const outlines = picture.marks.map((mark) =>
      this.place(html("i", { class: `mark ${mark.kind}` }), mark),
    );
    fill(this.marks, ...outlines);
    this.element.classList.toggle("zoomed", camera.zoom > 1);
    if (!this.readout.hidden) this.point(camera.pointer);
  }

  /**
   * Lays an element over some cells.
   * @param {HTMLElement} element
   * @param {Area} area
   */
  place(element, { x, y, width, height }) {
    const { origin, cell } = this.camera;
    element.style.left = `${origin.x + x * cell}px`;
    element.style.top = `${origin.y + y * cell}px`;
    element.style.width = `${width * cell}px`;
    element.style.height = `${height * cell}px`;
    return element;
  }

  /**
   * Names the cell at a place on the screen, or hides the name if no cell is there.
   * @param {Point} [place]
   */
  point(place) {
    const { width, height, cells } = this.picture;
    const { x, y } = place ? this.camera.onBoard(place) : { x: -1, y: -1 };
    const isOnBoard = x >= 0 && y >= 0 && x < width && y < height;
    this.camera.pointer = isOnBoard ? place : undefined;
    this.readout.hidden = !isOnBoard;
    if (!isOnBoard) return;
    const row = Math.floor(y);
    const column = Math.floor(x);
    const { name } = this.legend.looks[cells[row * width + column]];
    this.readout.textContent = `row ${row}, column ${column}: ${name}`;
  }
}
