// The page's buttons, menus and cards.

import { copyText } from "./clipboard.js";
import { html, svg } from "./dom.js";

/** @import { Attributes, Child } from "./dom.js" */

const ICONS = {
  first: "M3 3h2v10H3zM13 3v10L6 8z",
  back: "M11 3v10L4 8z",
  play: "M4.5 2.5v11L14 8z",
  pause: "M3.5 3h3v10h-3zM9.5 3h3v10h-3z",
  forward: "M5 3v10l7-5z",
  last: "M11 3h2v10h-2zM3 3v10l7-5z",
  minus: "M3 7h10v2H3z",
  plus: "M3 7h4V3h2v4h4v2H9v4H7V9H3z",
  close:
    "M4.2 2.8L8 6.6l3.8-3.8l1.4 1.4L9.4 8l3.8 3.8l-1.4 1.4L8 9.4l-3.8 3.8l-1.4-1.4L6.6 8L2.8 4.2z",
  theme: "M8 1a7 7 0 1 0 0 14A7 7 0 0 0 8 1zm0 1.5a5.5 5.5 0 0 1 0 11z",
};

/** @param {keyof typeof ICONS} name */
export function icon(name) {
  const path = svg("path", { d: ICONS[name], "fill-rule": "evenodd" });
  return svg("svg", { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" }, path);
}

/**
 * @param {Attributes} attributes
 * @param {() => void} act
 * @param {Child[]} children
 */
export function button(attributes, act, ...children) {
  const element = html("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", act);
  return element;
}

/**
 * A round button with an icon in place of its label.
 * @param {keyof typeof ICONS} name
 * @param {string} label
 * @param {() => void} act
 */
export function iconButton(name, label, act) {
  return button({ class: "round", "aria-label": label, title: label }, act, icon(name));
}

/**
 * A labelled menu.
 * @param {string} label
 * @param {[value: number, text: string][]} choices
 * @param {number} chosen
 * @param {(value: number) => void} choose
 */
export function menu(label, choices, chosen, choose) {
  const select = html("select", { "aria-label": label });
  for (const [value, text] of choices) {
    select.add(new Option(text, String(value), false, value === chosen));
  }
  select.addEventListener("change", () => choose(Number(select.value)));
  return html("label", { class: "menu" }, html("span", {}, label), select);
}

/**
 * One section of the page, with a heading.
 * @param {string} id
 * @param {string} title
 * @param {Child} hint how to read what the card holds
 * @param {Child[]} children
 */
export function card(id, title, hint, ...children) {
  const heading = html("header", {}, html("h2", {}, title), html("p", { class: "hint" }, hint));
  return html("section", { id, class: "card", "aria-label": title }, heading, ...children);
}

/**
 * Content that the reader can open and close by its title.
 * @param {string} title
 * @param {boolean} open
 * @param {Child} content
 */
export function fold(title, open, content) {
  return html("details", { open }, html("summary", {}, title), content);
}

/**
 * A button that copies a text to the clipboard.
 * @param {string} text
 * @param {string} label what the button does, for a screen reader
 */
export function copyButton(text, label) {
  const attributes = { class: "copy", "aria-label": label, "aria-live": "polite" };
  const control = button(attributes, () => void copyText(text, control), "Copy");
  return control;
}

/**
 * A command for the shell, with a button that copies it.
 * @param {string} command
 */
export function commandLine(command) {
  const code = html("code", {}, command);
  return html("div", { class: "command" }, code, copyButton(command, "Copy the command"));
}

/**
 * The cause of a failure. Its first line is a sentence, which wraps. Any further lines are a
 * program's output, which keeps its columns so that a compiler's carets point at the right place.
 * @param {string} cause
 */
export function causeText(cause) {
  const [sentence, ...output] = cause.split("\n");
  return html(
    "div",
    { class: "cause" },
    html("p", {}, sentence),
    output.length > 0 && html("pre", { tabindex: 0 }, output.join("\n")),
  );
}
