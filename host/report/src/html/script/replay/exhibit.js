// A play in a game of programs: the game's own picture, or why there is none, and the play's texts.

import { causeText, commandLine } from "../controls.js";
import { html } from "../dom.js";
import { framedPicture } from "./picture.js";
import { dialogueBox, listingBox } from "./texts.js";

/** @import { Drawing, Exhibit, Listing } from "../types.js" */

/**
 * The picture, or else what stands in its place to say why it is missing.
 * @param {Drawing} picture
 * @param {string} command writes a page that has the picture
 * @returns {HTMLElement | null} null if the game draws no pictures
 */
function pictureOrReason(picture, command) {
  const reason = (/** @type {HTMLElement[]} */ ...parts) =>
    html("div", { class: "no-picture" }, ...parts);
  switch (picture.state) {
    case "drawn":
      return framedPicture(picture.markup);
    case "failed":
      return reason(causeText(`There is no picture: ${picture.cause}`));
    case "skipped":
      return reason(
        html("p", {}, "Its picture is not in this page. To get it:"),
        commandLine(command),
      );
    case "unavailable":
      return null;
  }
}

/**
 * @param {Exhibit} exhibit
 * @param {object} play
 * @param {Listing} play.board
 * @param {boolean} play.failed
 * @param {string} play.command writes a page for just this play
 */
export function exhibitView({ picture, dialogue, answer }, { board, failed, command }) {
  return html(
    "div",
    { class: "exhibit-parts" },
    pictureOrReason(picture, command),
    dialogue && dialogueBox(dialogue, failed),
    html("div", { class: "files" }, listingBox("Board", board), listingBox("Answer", answer)),
  );
}
