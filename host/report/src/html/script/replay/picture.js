// A game's own picture of a play, in a frame that it fills and cannot reach out of.

import { html } from "../dom.js";

const FRAME_STYLE = "html{background:#fff}body{margin:0}svg{display:block;margin:auto}";
/** Stretches a picture that is one SVG and nothing else over its whole frame. */
const FILLING_STYLE = "html{overflow:hidden}svg{width:100vw!important;height:100vh!important}";
/** Keeps the drawings of an HTML page, which also has text, inside their frame. */
const FITTING_STYLE = "svg{max-width:100%;max-height:100vh}";

/**
 * The width and height of an SVG's own coordinates, if it states them.
 * @param {SVGSVGElement} drawing
 * @returns {{ width: number, height: number } | null}
 */
function sizeOf(drawing) {
  const box = drawing.hasAttribute("viewBox") && drawing.viewBox.baseVal;
  const pixels = (/** @type {string} */ name) =>
    Number(drawing.getAttribute(name)?.replace(/px$/, ""));
  const width = box ? box.width : pixels("width");
  const height = box ? box.height : pixels("height");
  return width > 0 && height > 0 ? { width, height } : null;
}

/**
 * The SVG that is all there is to see in some markup, perhaps inside an HTML page.
 * @param {string} markup
 * @returns {SVGSVGElement | null} an element of an inert document, which runs and loads nothing
 */
function loneDrawing(markup) {
  const { body } = new DOMParser().parseFromString(markup, "text/html");
  const drawing = body.querySelector("svg");
  drawing?.remove();
  body.querySelectorAll("script, style").forEach((element) => element.remove());
  const hasMore = body.textContent?.trim() || body.querySelector("svg, img");
  return hasMore ? null : drawing;
}

/**
 * A frame with a picture in it. The empty `sandbox` runs no script and gives the picture an origin
 * of its own, and the frame inherits the page's content security policy, which loads nothing.
 * @param {string} markup SVG or HTML that nobody has checked
 */
export function framedPicture(markup) {
  const frame = html("iframe", { class: "exhibit", sandbox: true, title: "The game's picture" });
  const drawing = loneDrawing(markup);
  const size = drawing && sizeOf(drawing);
  if (!drawing || !size) {
    frame.srcdoc = `<!doctype html><style>${FRAME_STYLE}${FITTING_STYLE}</style>${markup}`;
    return frame;
  }
  // Only an SVG with a view box scales.
  const scalable = drawing.hasAttribute("viewBox")
    ? markup
    : markup.replace(/<svg\b/i, `<svg viewBox="0 0 ${size.width} ${size.height}"`);
  frame.srcdoc = `<!doctype html><style>${FRAME_STYLE}${FILLING_STYLE}</style>${scalable}`;
  frame.classList.add("fitted");
  frame.style.setProperty("--shape", String(size.width / size.height));
  return frame;
}
