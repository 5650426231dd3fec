// The top of the page: the name, a tab for each contest, and the switch between light and dark.

import { recall, remember } from "./address.js";
import { button, iconButton } from "./controls.js";
import { html, svg } from "./dom.js";
import { HUES } from "./grid/sprites.js";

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

/** The theme is read from the address only once, so that Back does not undo it. */
let theme = ["light", "dark"].find((name) => name === recall("theme"));

function applyTheme() {
  document.documentElement.style.colorScheme = theme ?? "";
  remember({ theme });
}

function switchTheme() {
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  theme = isDark ? "light" : "dark";
  applyTheme();
}

/**
 * @param {string[]} names the tabs' names
 * @param {{ current: number, latest: number }} marked the open tab, and the one played last
 * @param {(index: number) => void} open switches to a tab
 */
export function masthead(names, { current, latest }, open) {
  applyTheme();
  const tabs = names.map((name, index) => {
    const isLatest = index === latest && names.length > 1;
    const marks = isLatest ? { class: "latest", title: "Played last" } : {};
    return button({ "aria-current": String(index === current), ...marks }, () => open(index), name);
  });
  return html(
    "header",
    { class: "masthead" },
    html("span", { class: "brand" }, logo(), "boardbench"),
    html("nav", { "aria-label": "Board sets" }, ...tabs),
    iconButton("theme", "Light or dark", switchTheme),
  );
}
