// The top of the page: the name, a tab for each contest, and the switch between light and dark.

import { button, iconButton } from "./controls.js";
import { html, svg } from "./dom.js";
import { HUES } from "./sprites.js";

function logo() {
  const tiles = [HUES.red, HUES.blue, HUES.green, HUES.orange].map((fill, index) =>
    svg("rect", {
      x: (index % 2) * 11,
      y: (index >> 1) * 11,
      width: 10,
      height: 10,
      rx: 2.5,
      fill,
    }),
  );
  return svg("svg", { viewBox: "0 0 21 21", "aria-hidden": "true" }, ...tiles);
}

function switchTheme() {
  const { dataset } = document.documentElement;
  const usual = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  dataset.theme = (dataset.theme ?? usual) === "dark" ? "light" : "dark";
}

/**
 * @param {string[]} names
 * @param {number} current
 * @param {(index: number) => void} open
 */
export function masthead(names, current, open) {
  const tabs = names.map((name, index) =>
    button({ "aria-current": String(index === current) }, () => open(index), name),
  );
  return html(
    "header",
    { class: "masthead" },
    html("span", { class: "brand" }, logo(), "boardbench"),
    html("nav", { "aria-label": "Board sets" }, ...tabs),
    iconButton("theme", "Light or dark", switchTheme),
  );
}
