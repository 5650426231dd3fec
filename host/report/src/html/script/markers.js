// Each solver's marker: a shape of its own as well as a colour.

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
const COLOURS = 6;

export const CROSS = "m-3.5-3.5l7 7m0-7l-7 7";

/** @param {number} series */
export function outlineOf(series) {
  return MARKERS[series % MARKERS.length];
}

/** @param {number | null} series null for what is no one solver's */
export function classOf(series) {
  return series === null ? "series" : `series series-${series % COLOURS}`;
}

/** @param {number} series */
export function marker(series) {
  const attributes = {
    class: `marker ${classOf(series)}`,
    viewBox: "-6 -6 12 12",
    "aria-hidden": "true",
  };
  return svg("svg", attributes, svg("path", { d: `M0 0${outlineOf(series)}` }));
}

/**
 * A marker and a name, which wraps between its parameters rather than lose them.
 * @param {string} name
 * @param {number} series
 */
export function solverLabel(name, series) {
  const pieces = name.split(/(?=\[)|(?<=[,/])/).flatMap((piece) => [piece, html("wbr")]);
  return html("span", { class: "solver", title: name }, marker(series), html("bdi", {}, ...pieces));
}
