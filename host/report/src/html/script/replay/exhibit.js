// A play in a game of programs: the game's own picture, or else what judge and solver said.

import { commandLine, fold } from "../controls.js";
import { html } from "../dom.js";

/** @import { Exhibit } from "../types.js" */

/** Makes the usual picture, one SVG, fill its frame. */
const FITTING =
  "<style>html{background:#fff}body{margin:0}svg{display:block;margin:auto;max-width:100%;max-height:100vh}</style>";

/**
 * The empty `sandbox` runs no script and gives the picture an origin of its own, and the frame
 * inherits the page's policy, which loads nothing.
 * @param {string} markup
 */
function framed(markup) {
  const srcdoc = `<!doctype html>${FITTING}${markup}`;
  return html("iframe", { class: "exhibit", sandbox: true, title: "The game's picture", srcdoc });
}

/**
 * @param {Exhibit} exhibit
 * @param {string} command writes a page that has its picture
 * @returns {{ shown: HTMLElement, notes: HTMLElement[] }}
 */
export function exhibitParts({ exchange, picture, pictureFault, isUndrawn }, command) {
  const words = html("pre", { class: "exchange", tabindex: 0 }, exchange);
  const key = html(
    "p",
    { class: "hint" },
    "The solver was given each < line, and said each > line.",
  );
  if (picture)
    return { shown: framed(picture), notes: [fold("As text", false, html("div", {}, key, words))] };
  const notes = [key];
  if (pictureFault) notes.push(html("p", { class: "hint" }, pictureFault));
  const offer = isUndrawn
    ? [fold("Its picture is not in this page", true, commandLine(command))]
    : [];
  return { shown: words, notes: [...notes, ...offer] };
}
