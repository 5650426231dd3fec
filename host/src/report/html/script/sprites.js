// Draws one cell. A look differs from another in shape or letter, and never in colour alone.

/** @import { Hue, Look } from "./types.js" */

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
 * @param {CanvasRenderingContext2D} pen scaled to a unit square
 * @param {Look} look
 */
function drawShape(pen, look) {
  const outline = new Path2D(SHAPES[look.shape]);
  pen.fillStyle = pen.strokeStyle = HUES[look.hue];
  pen.lineWidth = 0.08;
  pen.lineJoin = "round";
  if (look.finish === "solid") {
    pen.fill(outline);
    if (look.shape !== "disc") return;
    pen.strokeStyle = HUES.white;
    pen.stroke(outline);
    return;
  }
  pen.globalAlpha = look.finish === "hollow" ? 0.7 : 1;
  pen.stroke(outline);
  pen.globalAlpha = 1;
  if (look.finish !== "crossed") return;
  pen.strokeStyle = HUES.white;
  pen.lineWidth = 0.13;
  pen.lineCap = "round";
  pen.stroke(new Path2D("M.1 .1L.33 .33M.9 .1L.67 .33M.1 .9L.33 .67M.9 .9L.67 .67"));
}

/**
 * @param {Look} look
 * @param {number} size in device pixels
 * @param {boolean} faded whether the cell lies outside the picture's shaded part
 */
export function sprite(look, size, faded = false) {
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = size;
  const pen = canvas.getContext("2d");
  if (!pen) return canvas;
  pen.save();
  pen.scale(size, size);
  pen.globalAlpha = faded ? 0.16 : 1;
  drawShape(pen, look);
  pen.restore();
  const tile = look.shape === "tile";
  if (look.letter && size >= (tile ? LETTER_ROOM.tile : LETTER_ROOM.other) * devicePixelRatio) {
    pen.font = `700 ${size * (tile ? 0.62 : 0.46)}px ${getComputedStyle(document.body).fontFamily}`;
    pen.textAlign = "center";
    pen.fillStyle = look.finish === "solid" && !faded ? NIGHT : HUES[look.hue];
    pen.globalAlpha = faded ? 0.8 : 1;
    const rise = pen.measureText(look.letter).actualBoundingBoxAscent;
    pen.fillText(look.letter, size / 2, (size + rise) / 2);
  }
  return canvas;
}
