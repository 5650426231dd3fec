// The replay of one board, by one solver or by two side by side.

import { card, iconButton, menu } from "../controls.js";
import { fill, html } from "../dom.js";
import { keptReplays } from "../games.js";
import { pictureKey } from "../key.js";
import { pane } from "../pane.js";
import { Transport } from "../transport.js";

/** @import { Showing } from "../pane.js" */
/** @import { Contest } from "../types.js" */

/** @typedef {(board: number, solver: number, beside?: number) => void} Watch */
/** @typedef {{ board: number, solver: number, beside: number }} Choice */

export const NOBODY = -1;
const MOST_ZOOM = 8;

export class Theatre {
  /**
   * @param {Contest} contest
   * @param {number} index the contest's
   * @param {(choice: Choice) => void} chosen hears of each choice that the reader makes
   */
  constructor(contest, index, chosen) {
    this.index = index;
    this.kept = keptReplays(index);
    this.contest = contest;
    this.chosen = chosen;
    this.choice = { board: 0, solver: 0, beside: NOBODY };
    this.zoom = 1;
    this.showings = /** @type {Showing[]} */ ([]);
    this.transport = new Transport((frame) =>
      this.showings.forEach((showing) => showing.show(frame)),
    );
    this.menus = html("div", { class: "toolbar" });
    this.stages = html("div", { class: "panes" });
    this.key = html("div");
    this.notes = html("div", { class: "panes" });
    const zoomOut = iconButton("minus", "Zoom out", () => this.magnify(0.5));
    const zoomIn = iconButton("plus", "Zoom in", () => this.magnify(2));
    this.transport.element.append(zoomOut, zoomIn);
    const hint = "Space plays, ← and → step (ten with Shift), Home and End jump, + and − zoom.";
    const parts = [this.menus, this.stages, this.transport.element, this.key, this.notes];
    this.element = card("replay", "Replay", hint, ...parts);
    this.element.tabIndex = -1;
  }

  /** The most telling board, with its two best-placed solvers side by side if they fit. */
  firstChoice() {
    const board = this.kept.at(0)?.board ?? 0;
    const players = this.kept.filter((seat) => seat.board === board).map(({ solver }) => solver);
    const [solver = 0, beside = NOBODY] = players.sort((a, b) => a - b);
    return { board, solver, beside: matchMedia("(width < 700px)").matches ? NOBODY : beside };
  }

  /** @type {Watch} */
  watch = (board, solver, beside = NOBODY) => {
    this.choose({ board, solver, beside });
    this.element.focus({ preventScroll: true });
    this.element.scrollIntoView();
  };

  /** @param {Choice} choice */
  choose(choice) {
    this.open(choice);
    this.chosen(choice);
  }

  /** @param {Choice} choice */
  open(choice) {
    this.choice = choice;
    const solvers = [choice.solver, choice.beside].filter((solver) => solver !== NOBODY);
    const panes = solvers.map((solver) =>
      pane(this.contest, { contest: this.index, solver, board: choice.board }),
    );
    this.showings = panes.flatMap(({ showing }) => showing ?? []);
    this.zoom = 1;
    this.fillMenus();
    fill(this.stages, ...panes.map(({ stage }) => stage));
    fill(this.notes, ...panes.map(({ notes }) => notes ?? html("div")));
    const legend = this.showings.at(0)?.legend;
    fill(this.key, legend && pictureKey(legend));
    this.transport.element.hidden = !legend;
    const last = Math.max(0, ...this.showings.map(({ reel }) => reel.last));
    const failure = this.showings.find(({ failed }) => failed);
    this.transport.load(last, failure?.reel.last ?? (legend?.opensAtEnd ? last : 0));
  }

  fillMenus() {
    const { boards, solvers } = this.contest;
    const kept = this.kept.map(({ board }) => board);
    const listed = [...new Set([this.choice.board, ...kept])].sort((a, b) => a - b);
    /** @type {[number, string][]} */
    const names = solvers.map(({ name }, index) => [index, name]);
    /** @type {[string, keyof Choice, [number, string][]][]} */
    const menus = [
      ["Board", "board", listed.map((board) => [board, boards[board]])],
      ["Solver", "solver", names],
      ["Beside", "beside", [[NOBODY, "nobody"], ...names]],
    ];
    const build = menus.map(([label, part, choices], index) =>
      menu(label, choices, this.choice[part], (value) => {
        this.choose({ ...this.choice, [part]: value });
        this.menus.querySelectorAll("select")[index].focus();
      }),
    );
    fill(this.menus, ...build);
  }

  /** @param {number} factor */
  magnify(factor) {
    this.zoom = Math.max(1, Math.min(this.zoom * factor, MOST_ZOOM));
    for (const { screen } of this.showings) screen.magnify(this.zoom);
  }

  /**
   * Takes a key if the replay has the focus, or nothing has and the replay is in view.
   * @param {KeyboardEvent} event
   */
  press(event) {
    const { target } = event;
    if (!(target instanceof Element) || event.ctrlKey || event.metaKey || event.altKey) return;
    const { top, bottom } = this.element.getBoundingClientRect();
    const inView = top < innerHeight / 2 && bottom > innerHeight / 2;
    if (!this.element.contains(target) && !(target === document.body && inView)) return;
    if (target.matches(event.key === " " ? "select, pre, button, summary" : "select, pre")) return;
    /** @type {Record<string, (() => void) | undefined>} */
    const keys = {
      ...this.transport.keys(event.shiftKey),
      "+": () => this.magnify(2),
      "=": () => this.magnify(2),
      "-": () => this.magnify(0.5),
    };
    if (!keys[event.key]) return;
    event.preventDefault();
    keys[event.key]?.();
  }
}
