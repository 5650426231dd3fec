// Tells the reader, wherever the page is scrolled to, that it cannot show what its address names.

import { iconButton } from "./controls.js";
import { fill, html } from "./dom.js";

const sentences = html("div");

export const notice = html(
  "div",
  { class: "notice", role: "alert", hidden: true },
  sentences,
  iconButton("close", "Dismiss", dismissNotice),
);

/**
 * Adds "NAME is no longer here, so CONSEQUENCE." to the notice, and shows it.
 * @param {string} name
 * @param {string} consequence
 */
export function reportGone(name, consequence) {
  sentences.append(html("p", {}, html("b", {}, name), ` is no longer here, so ${consequence}.`));
  notice.hidden = false;
}

export function dismissNotice() {
  fill(sentences);
  notice.hidden = true;
}
