// The table of boards by solvers: sorted, filtered, and shown a page at a time.

import { beginView, recall, recallCount, remember } from "./address.js";
import { button, card, iconButton, menu } from "./controls.js";
import { fill, html } from "./dom.js";
import { counted, duration, lengths, number } from "./format.js";
import { solverLabel } from "./markers.js";
import { recallSolver } from "./names.js";
import { playOf, position } from "./plays.js";
import { clamp, extent } from "./scale.js";

/** @import { Figures } from "./plays.js" */
/** @import { Watch } from "./replay/viewer.js" */
/** @import { Contest } from "./types.js" */

const PAGE_ROWS = 20;
const BY_BOARD = -1;

/** @type {{ name?: string, column: keyof Figures, format: (value: number) => string }[]} */
const MEASURES = [
  { name: "Score", column: "score", format: number },
  { name: "Time", column: "seconds", format: duration },
  { column: "moves", format: number },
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
    this.measure = MEASURES.find(({ column }) => column === recall("show")) ?? MEASURES[0];
    this.sort = {
      column: recallSolver(contest, "sort", "the table is sorted by board") ?? BY_BOARD,
      descending: recall("order") === "descending",
    };
    this.search = html("input", {
      type: "search",
      placeholder: "Find a board",
      "aria-label": "Find a board",
      value: recall("find"),
    });
    this.search.addEventListener("input", () => this.arrange());
    this.onlyFailures = html("input", { type: "checkbox", checked: recall("only") === "failures" });
    this.onlyFailures.addEventListener("input", () => this.rearrange());
    this.rows = /** @type {number[]} */ ([]);
    this.columns = /** @type {number[]} */ ([]);
    this.page = 0;
    this.headings = [BY_BOARD, ...this.solvers.keys()].map((column) => this.heading(column));
    this.body = html("tbody");
    this.table = html("table", {}, html("thead", {}, html("tr", {}, ...this.headings)), this.body);
    this.count = html("span", { class: "hint", role: "status" });
    this.previous = iconButton("back", "Previous page", () => this.turnTo(this.page - 1));
    this.next = iconButton("forward", "Next page", () => this.turnTo(this.page + 1));
    this.element = this.build();
    this.arrange((recallCount("page") ?? 1) - 1);
  }

  build() {
    const measures = MEASURES.map(
      ({ name }, index) =>
        /** @type {[number, string]} */ ([index, name ?? lengths(this.contest.unit)]),
    );
    const show = menu("Show", measures, MEASURES.indexOf(this.measure), (index) => {
      this.measure = MEASURES[index];
      this.rearrange();
    });
    const failures = html("label", { class: "check" }, this.onlyFailures, "Failures only");
    const pager = html("div", { class: "pager" }, this.count, this.previous, this.next);
    // The table's room does not depend on the rows that it shows, so that nothing jumps.
    const { boards } = this.contest;
    const [, letters] = extent(boards.map((name) => name.length));
    const style = `--rows: ${Math.min(boards.length, PAGE_ROWS)}; --letters: ${letters}`;
    return card(
      "boards",
      "Boards",
      "★ marks a board's best score. Pick a heading to sort, or a result to watch it.",
      html("div", { class: "toolbar" }, show, this.search, failures, pager),
      html("div", { class: "scroll", style }, this.table),
    );
  }

  /** @param {number} column */
  heading(column) {
    const sort = () => {
      this.sort = { column, descending: this.sort.column === column && !this.sort.descending };
      this.rearrange();
    };
    const label = column === BY_BOARD ? "Board" : solverLabel(this.solvers[column].name, column);
    return html("th", { scope: "col" }, button({ class: "plain" }, sort, label));
  }

  /** Each board's place in the sorted column. A failure is the worst of scores; no play is NaN. */
  sortKeys() {
    const keys = Float64Array.from(this.contest.boards.keys());
    if (this.sort.column === BY_BOARD) return keys;
    const { plays } = this.solvers[this.sort.column];
    const worst = this.contest.lowerIsBetter ? Number.MAX_VALUE : -Number.MAX_VALUE;
    keys.fill(NaN);
    plays[this.measure.column].forEach((value, at) => (keys[plays.board[at]] = value ?? worst));
    return keys;
  }

  rearrange() {
    beginView();
    this.arrange();
  }

  arrange(page = 0) {
    const { solvers, sort } = this;
    const { boards } = this.contest;
    const [wanted, showsAll] = [this.search.value.trim().toLowerCase(), !this.onlyFailures.checked];
    const shown = [...boards.keys()].filter(
      (board) =>
        boards[board].toLowerCase().includes(wanted) &&
        (showsAll || solvers.some(({ plays }) => board in plays.failures)),
    );
    const [keys, sign] = [this.sortKeys(), sort.descending ? -1 : 1];
    const played = shown.filter((board) => !Number.isNaN(keys[board]));
    played.sort((one, other) => sign * (keys[one] - keys[other]));
    this.rows = played.concat(shown.filter((board) => Number.isNaN(keys[board])));
    this.columns = [...solvers.keys()].filter((at) => showsAll || solvers[at].isEliminated);
    this.table.style.setProperty("--columns", String(this.columns.length));
    const order = sort.descending ? "descending" : "ascending";
    this.headings.forEach((heading, index) => {
      heading.ariaSort = index - 1 === sort.column ? order : "none";
      heading.hidden = index > 0 && !this.columns.includes(index - 1);
    });
    remember({
      show: this.measure !== MEASURES[0] && this.measure.column,
      sort: sort.column !== BY_BOARD && solvers[sort.column].id,
      order: sort.descending && order,
      find: this.search.value,
      only: !showsAll && "failures",
    });
    this.turnTo(page);
  }

  /** @param {number} page */
  turnTo(page) {
    const { length } = this.rows;
    this.page = clamp(page, 0, Math.ceil(length / PAGE_ROWS) - 1);
    const [first, end] = [this.page * PAGE_ROWS, Math.min((this.page + 1) * PAGE_ROWS, length)];
    fill(this.body, ...this.rows.slice(first, end).map((board) => this.row(board)));
    const total = counted(length, "board");
    this.count.textContent =
      length > PAGE_ROWS ? `${number(first + 1)}–${number(end)} of ${total}` : total;
    this.previous.disabled = first === 0;
    this.next.disabled = end === length;
    remember({ page: this.page > 0 && this.page + 1 });
  }

  /** @param {number} board */
  row(board) {
    const name = html("th", { scope: "row" }, html("bdi", {}, this.contest.boards[board]));
    const results = this.columns.map((solver) => html("td", {}, this.result(board, solver)));
    return html("tr", {}, name, ...results);
  }

  /**
   * @param {number} board
   * @param {number} solver
   */
  result(board, solver) {
    const play = playOf(this.solvers[solver], board);
    if (this.onlyFailures.checked && !play?.failure) return null;
    if (!play) return html("span", { class: "quiet", title: "Not played" }, "–");
    const { column, format } = this.measure;
    const value = play[column];
    const best = column === "score" && position(this.solvers[solver].plays.best, board) >= 0;
    const text = value === null ? play.failure : format(value);
    const kind = play.failure ? "failed" : best ? "best" : "";
    const sign = play.failure ? "✕ " : best && "★ ";
    return button(
      { class: `plain result ${kind}` },
      () => this.watch(board, solver),
      sign && html("i", {}, sign),
      text,
    );
  }
}
