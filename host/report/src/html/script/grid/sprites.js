// Draws one cell. A look differs from another in shape or letter, and never in colour alone.

import { html } from "../dom.js";

/** @import { BeamStyle, Hue, Look } from "../types.js" */

/** The colour of a board's ground, in both themes. */
export const NIGHT = "#10141d";

/** @type {Record<Hue, string>} */
export const HUES = {
  red: "#f4667a",
  blue: "#58a6ff",
  green: "#43cf9c",
  orange: "#fb9d4b",
  yellow: "#f5dc5c",
  violet: "#bd8cfa",
  grey: "#3a4357",
  white: "#eef2f8",
};

/** The steps to the left, right, top and bottom of a cell. Opposites differ in the lowest bit. */
export const SIDES = [
  [-1, 0],
  [1, 0],
  [0, -1],
  [0, 1],
];

/**
 * Dashes and gaps, in cells. Each pattern fits a cell a whole number of times.
 * @type {Record<BeamStyle["dash"], number[]>}
 */
const DASHES = { solid: [], dashed: [0.34, 0.16], dotted: [0.11, 0.14] };

/** The smallest cell, in CSS pixels, in which a letter can be read. */
const LETTER_ROOM = { tile: 8, other: 14 };

/**
 * Outlines in a unit square.
 * @type {Record<Look["shape"], string>}
 */
const SHAPES = {
  empty: "",
  tile: "M.2 .05H.8Q.95 .05 .95 .2V.8Q.95 .95 .8 .95H.2Q.05 .95 .05 .8V.2Q.05 .05 .2 .05Z",
  diamond: "M.5 .03L.97 .5L.5 .97L.03 .5Z",
  disc: "M.5 .17A.33 .33 0 0 1 .5 .83A.33 .33 0 0 1 .5 .17Z",
  slash: "M.84 .04L.96 .16L.16 .96L.04 .84Z",
  backslash: "M.16 .04L.96 .84L.84 .96L.04 .16Z",
};

/**
 * @param {CanvasRenderingContext2D} context scaled to a unit square
 * @param {Look} look
 */
function drawShape(context, look) {
  const outline = new Path2D(SHAPES[look.shape]);
  context.fillStyle = context.strokeStyle = HUES[look.hue];
  context.lineWidth = 0.08;
  context.lineJoin = "round";
  if (look.finish === "solid") {
    context.fill(outline);
    if (look.shape !== "disc") return;
    context.strokeStyle = HUES.white;
    context.stroke(outline);
    return;
  }
  context.globalAlpha = look.finish === "hollow" ? 0.7 : 1;
  context.stroke(outline);
  context.globalAlpha = 1;
  if (look.finish !== "crossed") return;
  context.strokeStyle = HUES.white;
  context.lineWidth = 0.13;
  context.lineCap = "round";
  context.stroke(new Path2D("M.1 .1L.33 .33M.9 .1L.67 .33M.1 .9L.33 .67M.9 .9L.67 .67"));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Look} look
 * @param {number} size in device pixels
 * @param {boolean} faded whether the cell lies outside the picture's shaded part
 */
export function drawLook(context, look, size, faded = false) {
  context.save();
  context.scale(size, size);
  context.globalAlpha = faded ? 0.16 : 1;
  drawShape(context, look);
  context.restore();
  const tile = look.shape === "tile";
  if (!look.letter || size < (tile ? LETTER_ROOM.tile : LETTER_ROOM.other) * devicePixelRatio)
    return;
  context.save();
  context.font = `700 ${size * (tile ? 0.62 : 0.46)}px ${getComputedStyle(document.body).fontFamily}`;
  context.textAlign = "center";
  context.fillStyle = look.finish === "solid" && !faded ? NIGHT : HUES[look.hue];
  context.globalAlpha = faded ? 0.8 : 1;
  const rise = context.measureText(look.letter).actualBoundingBoxAscent;
  context.fillText(look.letter, size / 2, (size + rise) / 2);
  context.restore();
}

/**
 * Draws a beam from the middle of a cell to some of its sides.
 * @param {CanvasRenderingContext2D} context
 * @param {BeamStyle} style
 * @param {number} sides a bit for each of `SIDES`
 * @param {number} size in device pixels
 */
export function drawBeam(context, { hue, dash }, sides, size) {
  const path = new Path2D();
  SIDES.forEach(([x, y], side) => {
    if (!(sides & (1 << side))) return;
    path.moveTo(0, 0);
    path.lineTo(x / 2, y / 2);
  });
  context.save();
  context.setTransform(size, 0, 0, size, size / 2, size / 2);
  context.strokeStyle = HUES[hue];
  context.globalAlpha = 0.1;
  context.lineWidth = 0.36;
  context.stroke(path);
  // A small cell has room for only half as many dashes.
  const dashes = DASHES[dash].map((length) => length * (size < 16 * devicePixelRatio ? 2 : 1));
  context.setLineDash(dashes);
  context.lineDashOffset = (dashes[0] ?? 0) / 2;
  context.globalAlpha = 0.75;
  context.lineWidth = Math.max(Math.min(1 / size, 0.3), 0.08);
  context.stroke(path);
  context.restore();
}

/**
 * The drawing context of a new square canvas.
 * @param {number} size in device pixels
 */
export function blankSprite(size) {
  const canvas = html("canvas", { width: size, height: size });
  const options = { willReadFrequently: true };
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", options));
}
