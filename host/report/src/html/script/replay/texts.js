// The texts of a play in a game of programs: its board, its answer and its dialogue.

import { commandLine, copyButton } from "../controls.js";
import { html } from "../dom.js";
import { counted, number } from "../format.js";

/** @import { Dialogue, Listing, Message } from "../types.js" */

/**
 * A board or an answer, with a button that copies its exact bytes, or else the command that writes
 * them to a file.
 * @param {"Board" | "Answer"} title
 * @param {Listing} listing
 */
export function listingBox(title, listing) {
  const noun = title.toLowerCase();
  const isStored = listing.original === "stored";
  const exact = listing.original === "held" ? listing.exact : listing.shown;
  const isEmpty = !isStored && exact === "";
  return html(
    "div",
    { class: `listing ${noun}` },
    html(
      "header",
      {},
      html("h5", {}, title),
      listing.lines > 0 && html("span", { class: "hint" }, counted(listing.lines, "line")),
      !isStored && !isEmpty && copyButton(exact, `Copy the ${noun}`),
    ),
    isEmpty && html("p", { class: "hint" }, "It is empty."),
    listing.shown && html("pre", { tabindex: 0 }, listing.shown),
    isStored && html("p", { class: "hint" }, `${listing.reason} To get its exact bytes:`),
    isStored && commandLine(listing.command),
  );
}

/** @param {Message} message */
function messageItem({ turn, speaker, text }) {
  return html(
    "li",
    { class: `from-${speaker}` },
    html("span", { class: "turn" }, number(turn)),
    html("span", { class: "speaker" }, speaker),
    html("samp", {}, text),
  );
}

/**
 * What judge and solver said, turn by turn.
 * @param {Dialogue} dialogue
 * @param {boolean} opensAtEnd whether to scroll to the last turn, which is where a play fails
 */
export function dialogueBox({ head, omitted, tail }, opensAtEnd) {
  const last = tail.at(-1) ?? head.at(-1);
  const header = html(
    "header",
    {},
    html("h5", {}, "Dialogue"),
    last && html("span", { class: "hint" }, counted(last.turn, "turn")),
  );
  if (!last)
    return html(
      "div",
      { class: "listing" },
      header,
      html("p", { class: "hint" }, "Nothing was said."),
    );
  const messages = html(
    "ol",
    {},
    ...head.map(messageItem),
    omitted > 0 && html("li", { class: "omitted" }, `… ${counted(omitted, "message")} left out …`),
    ...tail.map(messageItem),
  );
  const kind = opensAtEnd ? "dialogue from-end" : "dialogue";
  return html(
    "div",
    { class: "listing" },
    header,
    html("div", { class: kind, tabindex: 0 }, messages),
  );
}
