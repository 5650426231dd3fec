// The page's buttons, menus and cards.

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
 * @param {string} id
 * @param {string} title
 * @param {string} hint how to read what the card holds
 * @param {Child[]} children
 */
export function card(id, title, hint, ...children) {
  const heading = html("header", {}, html("h2", {}, title), html("p", { class: "hint" }, hint));
  return html("section", { id, class: "card", "aria-label": title }, heading, ...children);
}

/**
 * @param {string} title
 * @param {boolean} open
 * @param {Child} content
 */
export function fold(title, open, content) {
  return html("details", { open }, html("summary", {}, title), content);
}

/**
 * A command for the shell, with a button that copies it.
 * @param {string} command
 */
export function commandLine(command) {
  const code = html("code", {}, command);
  const copy = button({}, () => void copyText(code, copy), "Copy");
  return html("div", { class: "command" }, code, copy);
}

/**
 * @param {HTMLElement} source
 * @param {HTMLElement} control
 */
async function copyText(source, control) {
  try {
    await navigator.clipboard.writeText(source.textContent ?? "");
    control.textContent = "Copied";
  } catch {
    // A page served over plain HTTP has no clipboard.
    getSelection()?.selectAllChildren(source);
    control.textContent = "Selected";
  }
}
