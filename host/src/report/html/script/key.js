// The key to a game's pictures.

import { html, svg } from "./dom.js";
import { DASHES } from "./painter.js";
import { HUES, sprite } from "./sprites.js";

/** @import { Legend, Pen } from "./types.js" */

const SWATCH = 20;

/** @param {Pen} pen */
function beamSwatch({ hue, dash }) {
  const dashes = DASHES[dash].map((length) => length * 16).join(" ");
  const line = svg("path", {
    d: "M0 10H20",
    stroke: HUES[hue],
    "stroke-width": 2,
    "stroke-dasharray": dashes,
  });
  return svg("svg", { viewBox: "0 0 20 20" }, line);
}

/** @param {Legend} legend */
export function pictureKey({ looks, pens, shade }) {
  const entry = (/** @type {Element} */ swatch, /** @type {string} */ name) =>
    html("li", {}, html("span", { class: "swatch", "aria-hidden": "true" }, swatch), name);
  return html(
    "ul",
    { class: "key" },
    ...looks.map(
      (look) => look.key && entry(sprite(look, Math.ceil(SWATCH * devicePixelRatio)), look.key),
    ),
    ...pens.map((pen) => entry(beamSwatch(pen), pen.name)),
    shade && entry(html("i", { class: "shade" }), shade),
    entry(html("i", { class: "next" }), "next move"),
    entry(html("i", { class: "fault" }), "at fault"),
  );
}
