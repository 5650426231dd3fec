// Each solver's marker: a colour that no other solver has, and one of several shapes.

import { html, svg } from "./dom.js";

/** Outlines about the origin, in relative path commands. */
const MARKERS = [
  "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0z",
  "m-3.5-3.5h7v7h-7z",
  "m0-4.8l4.8 8.4h-9.6z",
  "m0-5l5 5l-5 5l-5-5z",
  "m0 4.8l4.8-8.4h-9.6z",
  "m-1.5-4.5h3v3h3v3h-3v3h-3v-3h-3v-3h3z",
  "m0-5.5l1.7 3.8l3.8 1.7l-3.8 1.7l-1.7 3.8l-1.7-3.8l-3.8-1.7l3.8-1.7z",
];

/** The first solvers' colours, on a light page and on a dark one. */
const COLOURS = [
  "#1f6fd6, #62abff",
  "#d9660a, #fba455",
  "#0a8f6a, #48d3a2",
  "#b8489a, #ee92d2",
  "#8f7700, #e8d35a",
  "#5b6478, #b3bdd0",
  "#6d35d8, #a583ff",
  "#c4203c, #ff6b7d",
  "#0093ad, #3fdcf2",
  "#7a4a24, #c29a78",
  "#4f9a00, #a3e048",
];

/** Steps of this many degrees round the colour wheel never return to a hue. */
const GOLDEN_ANGLE = 137.508;

/** The mark of a failure, in relative path commands. */
export const CROSS = "m-3.5-3.5l7 7m0-7l-7 7";

/**
 * The shape of a solver's marker, in relative path commands.
 * @param {number} solver
 */
export function outlineOf(solver) {
  return MARKERS[solver % MARKERS.length];
}

/**
 * The `style` attribute that gives an element a solver's colour.
 * @param {number | null} solver null for the colour of text
 */
export function colourStyle(solver) {
  if (solver === null) return null;
  const hue = ((solver * GOLDEN_ANGLE) % 360).toFixed(1);
  const colours = COLOURS.at(solver) ?? `oklch(48% 0.11 ${hue}), oklch(84% 0.09 ${hue})`;
  return `color: light-dark(${colours})`;
}

/** @param {number} solver */
function marker(solver) {
  const attributes = {
    class: "marker",
    style: colourStyle(solver),
    viewBox: "-6 -6 12 12",
    "aria-hidden": "true",
  };
  return svg("svg", attributes, svg("path", { d: `M0 0${outlineOf(solver)}` }));
}

/**
 * A solver's marker and name. A long name wraps between its parameters.
 * @param {string} name
 * @param {number} solver
 */
export function solverLabel(name, solver) {
  const pieces = name.split(/(?=\[)|(?<=[,/])/).flatMap((piece) => [piece, html("wbr")]);
  return html("span", { class: "solver", title: name }, marker(solver), html("bdi", {}, ...pieces));
}
