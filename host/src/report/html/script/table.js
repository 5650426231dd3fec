// The table of boards by solvers: sorted, filtered, and shown a page at a time.

import { button, card, iconButton, menu } from "./controls.js";
import { fill, html } from "./dom.js";
import { counted, duration, number } from "./format.js";
import { gameOf, position } from "./games.js";
import { solverLabel } from "./markers.js";

/** @import { Figures } from "./games.js" */
/** @import { Watch } from "./replay/viewer.js" */
/** @import { Contest } from "./types.js" */

const PAGE_ROWS = 20;
const BY_BOARD = -1;

/** @type {{ name: string, column: keyof Figures, format: (value: number) => string }[]} */
const MEASURES = [
  { name: "Score", column: "score", format: number },
  { name: "Time", column: "seconds", format: duration },
  { name: "Moves", column: "moves", format: number },
  { name: "Peak memory", column: "mebibytes", format: (value) => `${number(value)} MiB` },
];

export class BoardTable {
  /**
   * @param {Contest} contest
   * @param {Watch} watch
   */
  constructor(contest, watch) {
    this.contest = contest;
    this.watch = watch;
    this.solvers = contest.solvers;
    this.measure = MEASURES[0];
    this.sort = { column: BY_BOARD, descending: false };
    this.search = html("input", {
      type: "search",
      placeholder: "Find a board",
      "aria-label": "Find a board",
    });
    this.onlyFailures = html("input", { type: "checkbox" });
    this.rows = /** @type {number[]} */ ([]);
    this.page = 0;
    this.headings = [BY_BOARD, ...this.solvers.keys()].map((column) => this.heading(column));
    this.body = html("tbody");
    this.count = html("span", { class: "hint", role: "status" });
    this.previous = iconButton("back", "Previous page", () => this.turnTo(this.page - 1));
    this.next = iconButton("forward", "Next page", () => this.turnTo(this.page + 1));
    for (const input of [this.search, this.onlyFailures])
      input.addEventListener("input", () => this.arrange());
    this.element = this.build();
    this.arrange();
  }

  build() {
    const measures = MEASURES.map(
      ({ name }, index) => /** @type {[number, string]} */ ([index, name]),
    );
    const show = menu("Show", measures, 0, (index) => {
      this.measure = MEASURES[index];
      this.arrange();
    });
    const failures = html("label", { class: "check" }, this.onlyFailures, "Failures only");
    const table = html("table", {}, html("thead", {}, html("tr", {}, ...this.headings)), this.body);
    return card(
      "boards",
      "Boards",
      "★ marks a board's best score. Pick a heading to sort, or a result to watch its game.",
      html("div", { class: "toolbar" }, show, this.search, failures),
      html("div", { class: "scroll" }, table),
      html("div", { class: "toolbar pager" }, this.count, this.previous, this.next),
    );
  }

  /** @param {number} column */
  heading(column) {
    const sort = () => {
      this.sort = { column, descending: this.sort.column === column && !this.sort.descending };
      this.arrange();
    };
    const label = column === BY_BOARD ? "Board" : solverLabel(this.solvers[column], column);
    return html("th", { scope: "col" }, button({ class: "plain" }, sort, label));
  }

  /** Each board's place in the sorted column. A failure is the worst of scores; no game is NaN. */
  sortKeys() {
    const keys = Float64Array.from(this.contest.boards.keys());
    if (this.sort.column === BY_BOARD) return keys;
    const { games } = this.solvers[this.sort.column];
    const worst = this.contest.lowerIsBetter ? Number.MAX_VALUE : -Number.MAX_VALUE;
    keys.fill(NaN);
    games[this.measure.column].forEach((value, at) => (keys[games.board[at]] = value ?? worst));
    return keys;
  }

  arrange() {
    const wanted = this.search.value.trim().toLowerCase();
    const failed = (/** @type {number} */ board) =>
      this.solvers.some(({ games }) => board in games.failures);
    const { boards } = this.contest;
    const shown = [...boards.keys()].filter(
      (board) =>
        boards[board].toLowerCase().includes(wanted) &&
        (!this.onlyFailures.checked || failed(board)),
    );
    const [keys, sign] = [this.sortKeys(), this.sort.descending ? -1 : 1];
    const played = shown.filter((board) => !Number.isNaN(keys[board]));
    played.sort((one, other) => sign * (keys[one] - keys[other]));
    this.rows = played.concat(shown.filter((board) => Number.isNaN(keys[board])));
    this.headings.forEach((heading, index) => {
      const order = this.sort.descending ? "descending" : "ascending";
      heading.setAttribute("aria-sort", index - 1 === this.sort.column ? order : "none");
    });
    this.turnTo(0);
  }

  /** @param {number} page */
  turnTo(page) {
    this.page = page;
    const [first, end] = [page * PAGE_ROWS, Math.min((page + 1) * PAGE_ROWS, this.rows.length)];
    fill(this.body, ...this.rows.slice(first, end).map((board) => this.row(board)));
    const total = counted(this.rows.length, "board");
    this.count.textContent =
      this.rows.length > PAGE_ROWS ? `${number(first + 1)}–${number(end)} of ${total}` : total;
    this.previous.disabled = first === 0;
    this.next.disabled = end === this.rows.length;
  }

  /** @param {number} board */
  row(board) {
    const name = html("th", { scope: "row" }, html("bdi", {}, this.contest.boards[board]));
    return html(
      "tr",
      {},
      name,
      ...this.solvers.map((_, solver) => html("td", {}, this.result(board, solver))),
    );
  }

  /**
   * @param {number} board
   * @param {number} solver
   */
  result(board, solver) {
    const game = gameOf(this.solvers[solver], board);
    if (!game) return html("span", { class: "quiet", title: "Not played" }, "–");
    const { column, format } = this.measure;
    const value = game[column];
    const best = column === "score" && position(this.solvers[solver].games.best, board) >= 0;
    const text = value === null ? game.failure : format(value);
    const kind = game.failure ? "failed" : best ? "best" : "";
    const sign = game.failure ? "✕ " : best && "★ ";
    return button(
      { class: `plain result ${kind}` },
      () => this.watch(board, solver),
      sign && html("i", {}, sign),
      text,
    );
  }
}
