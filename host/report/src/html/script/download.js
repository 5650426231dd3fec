// Saves a plot as an SVG file that stands alone: in the light theme, with its styles and its key.

import { button } from "./controls.js";
import { html, svg } from "./dom.js";
import { colourStyle, outlineOf } from "./markers.js";
import { LETTER_WIDTH } from "./scale.js";

/** @import { Plot } from "./plot.js" */

/** The styles that a plot's look depends on. In the file they are attributes, which any editor reads. */
const SAVED_STYLES = {
  path: ["fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linecap", "opacity"],
  text: ["fill", "font-size", "font-weight", "text-anchor"],
};
/** Sizes in the file, in pixels. */
const SAVED = { margin: 8, keyRow: 20, keyMarker: 16, keyGap: 18 };

/**
 * The key to a plot's markers, in as many rows as its width needs, and the height that it takes.
 * @param {Plot} plot
 * @param {number} width
 * @param {number} top
 */
function drawKey({ contest, series }, width, top) {
  const shown = series.flatMap(({ solver, dots }) => (dots.length > 0 ? (solver ?? []) : []));
  let x = 0;
  let y = top + SAVED.keyRow;
  const entries = [...new Set(shown)].flatMap((solver) => {
    const { name } = contest.solvers[solver];
    const length = SAVED.keyMarker + name.length * LETTER_WIDTH;
    if (x > 0 && x + length > width) {
      x = 0;
      y += SAVED.keyRow;
    }
    const d = `M${x + 6} ${y - 4}${outlineOf(solver)}`;
    const marker = svg("path", { class: "lane-head", style: colourStyle(solver), d });
    const label = svg("text", { x: x + SAVED.keyMarker, y }, name);
    x += length + SAVED.keyGap;
    return [marker, label];
  });
  return { entries, bottom: y };
}

/**
 * Turns the styles of a drawing that is in the page into attributes.
 * @param {SVGSVGElement} drawing
 */
function fixStyles(drawing) {
  for (const [tag, names] of Object.entries(SAVED_STYLES)) {
    for (const element of drawing.querySelectorAll(tag)) {
      const style = getComputedStyle(element);
      for (const name of names) element.setAttribute(name, style.getPropertyValue(name));
    }
  }
  for (const element of drawing.querySelectorAll("*")) {
    element.removeAttribute("style");
    element.removeAttribute("class");
  }
}

/**
 * @param {SVGSVGElement} drawing
 * @param {Plot} plot
 * @returns {string} the file's text
 */
function standalone(drawing, plot) {
  const { margin } = SAVED;
  const plotWidth = drawing.width.baseVal.value;
  const key = drawKey(plot, plotWidth, drawing.height.baseVal.value);
  const parts = [...drawing.children].filter((part) => !part.matches(".ring"));
  const width = plotWidth + 2 * margin;
  const height = key.bottom + 2 * margin;
  const copy = svg(
    "svg",
    {
      class: drawing.getAttribute("class"),
      width,
      height,
      viewBox: `${-margin} ${-margin} ${width} ${height}`,
      "font-family": "Helvetica, Arial, sans-serif",
    },
    svg("rect", { x: -margin, y: -margin, width, height, fill: "white" }),
    ...parts.map((part) => part.cloneNode(true)),
    ...key.entries,
  );
  const style = "color-scheme: light; color: var(--ink)";
  const holder = html("div", { class: "plot", style }, copy);
  document.body.append(holder);
  fixStyles(copy);
  holder.remove();
  return new XMLSerializer().serializeToString(copy);
}

/**
 * The button that saves a plot. The file is named after the plot's card.
 * @param {SVGSVGElement} drawing
 * @param {Plot} plot
 */
export function saveButton(drawing, plot) {
  const save = () => {
    const href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(standalone(drawing, plot))}`;
    const download = `${plot.contest.set}-${drawing.closest("section")?.id ?? "plot"}.svg`;
    html("a", { href, download }).click();
  };
  return button({ class: "plain save" }, save, "Save as SVG");
}
