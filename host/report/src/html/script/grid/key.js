// The key to a game's pictures.

import { html } from "../dom.js";
import { blankSprite, drawBeam, drawLook } from "./sprites.js";

/** @import { Legend } from "../types.js" */

/** The side of a symbol's sample, in CSS pixels. */
const SWATCH = 20;
/** The bits of `SIDES` for a beam that crosses a cell horizontally. */
const LEFT_TO_RIGHT = 0b11;

/** @param {(context: CanvasRenderingContext2D, size: number) => void} draw */
function swatch(draw) {
  const size = Math.ceil(SWATCH * devicePixelRatio);
  const context = blankSprite(size);
  draw(context, size);
  return context.canvas;
}

/** @param {Legend} legend */
export function pictureKey({ looks, beamStyles, shade }) {
  const entry = (/** @type {string | null} */ name, /** @type {Element} */ sample) =>
    name && html("li", {}, html("span", { class: "swatch", "aria-hidden": "true" }, sample), name);
  return html(
    "ul",
    { class: "key" },
    ...looks.map(
      (look) =>
        look.key &&
        entry(
          look.key,
          swatch((context, size) => drawLook(context, look, size)),
        ),
    ),
    ...beamStyles.map((style) =>
      entry(
        style.name,
        swatch((context, size) => drawBeam(context, style, LEFT_TO_RIGHT, size)),
      ),
    ),
    entry(shade, html("i", { class: "mark shade" })),
    entry("next move", html("i", { class: "mark next" })),
    entry("at fault", html("i", { class: "mark fault" })),
  );
}
