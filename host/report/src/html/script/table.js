// The table of boards by solvers: sorted, filtered, and shown a page at a time.

import { beginView, recall, recallCount, remember } from "./address.js";
import { button, card, iconButton, menu } from "./controls.js";
import { fill, html } from "./dom.js";
import { counted, duration, lengthHeading, longest, number } from "./format.js";
import { solverLabel } from "./markers.js";
import { recallSolver } from "./names.js";
import { boardFormat, hasFailure, indexIn, playOf } from "./plays.js";
import { clamp } from "./scale.js";

/** @import { Format } from "./format.js" */
/** @import { Figures } from "./plays.js" */
/** @import { Watch } from "./replay/viewer.js" */
/** @import { Contest } from "./types.js" */

const PAGE_ROWS = 20;
/** Stands for the column of boards' names, where other columns are solvers' indices. */
const BY_BOARD = -1;

/**
 * The figures that the cells can show. Scores have no format here, since each row has its own.
 * @type {{ name?: string, key: keyof Figures, format?: (value: number) => string }[]}
 */
const CELL_FIGURES = [
  { name: "Score", key: "score" },
  { name: "Time", key: "seconds", format: duration },
  { key: "moves", format: number },
  { name: "Peak memory", key: "mebibytes", format: (value) => `${number(value)} MiB` },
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
    this.figure = CELL_FIGURES.find(({ key }) => key === recall("show")) ?? CELL_FIGURES[0];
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
    /** Whether the reader is typing a search, whose letters all make one step for Back. */
    this.isTyping = false;
    this.search.addEventListener("input", () => this.onSearch());
    this.search.addEventListener("change", () => (this.isTyping = false));
    this.onlyFailures = html("input", { type: "checkbox", checked: recall("only") === "failures" });
    this.onlyFailures.addEventListener("input", () => this.arrangeAsNewView());
    /** The boards that pass the filters, in the order in which they are shown. */
    this.rows = /** @type {number[]} */ ([]);
    /** The solvers whose columns are shown. */
    this.columns = /** @type {number[]} */ ([]);
    this.page = 0;
    this.headings = [BY_BOARD, ...this.solvers.keys()].map((column) => this.heading(column));
    this.body = html("tbody");
    this.table = html("table", {}, html("thead", {}, html("tr", {}, ...this.headings)), this.body);
    this.emptyNote = html("p", { class: "no-rows" });
    this.count = html("span", { class: "hint", role: "status" });
    this.previous = iconButton("back", "Previous page", () => this.turnBy(-1));
    this.next = iconButton("forward", "Next page", () => this.turnBy(1));
    this.element = this.buildCard();
    this.arrange((recallCount("page") ?? 1) - 1);
  }

  buildCard() {
    const { boards, unit } = this.contest;
    /** @type {[number, string][]} */
    const choices = CELL_FIGURES.map(({ name }, index) => [index, name ?? lengthHeading(unit)]);
    const show = menu("Show", choices, CELL_FIGURES.indexOf(this.figure), (index) => {
      this.figure = CELL_FIGURES[index];
      this.arrangeAsNewView();
    });
    const failures = html("label", { class: "check" }, this.onlyFailures, "Failures only");
    const pager = html("div", { class: "pager" }, this.count, this.previous, this.next);
    // The table's room does not depend on the rows that it shows, so that nothing jumps.
    const style = `--rows: ${Math.min(boards.length, PAGE_ROWS)}; --letters: ${longest(boards)}`;
    return card(
      "boards",
      "Boards",
      `${this.legend()} Pick a heading to sort, or a result to watch it.`,
      html("div", { class: "toolbar" }, show, this.search, failures, pager),
      html("div", { class: "scroll", style }, this.table, this.emptyNote),
    );
  }

  /** The sentences that explain the marks that this table has. */
  legend() {
    const sentences = ["★ marks a board's best score."];
    if (this.solvers.some(({ plays }) => plays.shortOfTime.length > 0))
      sentences.push("◷ marks a game that was short of time.");
    if (this.contest.furtherBoards.length > 0)
      sentences.push("The ranking leaves out the boards in italics.");
    return sentences.join(" ");
  }

  /**
   * A column's heading, which sorts by that column when it is picked.
   * @param {number} column
   */
  heading(column) {
    const sort = () => {
      this.sort = { column, descending: this.sort.column === column && !this.sort.descending };
      this.arrangeAsNewView();
    };
    const label = column === BY_BOARD ? "Board" : solverLabel(this.solvers[column].name, column);
    return html("th", { scope: "col" }, button({ class: "plain" }, sort, label));
  }

  /**
   * For each board, the number by which its cell in the sorted column is ordered. That is NaN for
   * an empty cell. Among scores a failure is the worst, and failures alone go by their verdicts.
   */
  sortKeys() {
    const keys = Float64Array.from(this.contest.boards.keys());
    if (this.sort.column === BY_BOARD) return keys;
    const { plays } = this.solvers[this.sort.column];
    const worst = this.contest.lowerIsBetter ? Number.MAX_VALUE : -Number.MAX_VALUE;
    const verdicts = [...new Set(Object.values(plays.failures))].sort();
    keys.fill(NaN);
    plays[this.figure.key].forEach((value, at) => {
      const board = plays.board[at];
      if (!this.onlyFailures.checked) keys[board] = value ?? worst;
      else if (board in plays.failures)
        keys[board] = value ?? verdicts.indexOf(plays.failures[board]);
    });
    return keys;
  }

  onSearch() {
    if (!this.isTyping) beginView();
    // Clearing the box ends a search, and is a step of its own.
    const isCleared = this.search.value === "";
    if (isCleared) beginView();
    this.isTyping = !isCleared;
    this.arrange();
  }

  /** Like `arrange`, as a step that Back undoes. */
  arrangeAsNewView() {
    this.isTyping = false;
    beginView();
    this.arrange();
  }

  /** Filters and sorts the table as its controls say, and shows one page of it, counted from 0. */
  arrange(page = 0) {
    const { solvers } = this;
    const { boards } = this.contest;
    const wanted = this.search.value.trim().toLowerCase();
    const showsAll = !this.onlyFailures.checked;
    this.columns = [...solvers.keys()].filter((solver) => showsAll || hasFailure(solvers[solver]));
    if (this.sort.column !== BY_BOARD && !this.columns.includes(this.sort.column))
      this.sort = { column: BY_BOARD, descending: false };
    const { column, descending } = this.sort;

    const shown = [...boards.keys()].filter(
      (board) =>
        boards[board].toLowerCase().includes(wanted) &&
        (showsAll || solvers.some(({ plays }) => board in plays.failures)),
    );
    const keys = this.sortKeys();
    const filled = shown.filter((board) => !Number.isNaN(keys[board]));
    filled.sort((one, other) => (descending ? -1 : 1) * (keys[one] - keys[other]));
    this.rows = filled.concat(shown.filter((board) => Number.isNaN(keys[board])));

    this.table.style.setProperty("--columns", String(this.columns.length));
    const order = descending ? "descending" : "ascending";
    this.headings.forEach((heading, index) => {
      heading.ariaSort = index - 1 === column ? order : "none";
      heading.hidden = index > 0 && !this.columns.includes(index - 1);
    });
    this.emptyNote.hidden = this.rows.length > 0;
    this.emptyNote.textContent = this.whyEmpty();
    remember({
      show: this.figure !== CELL_FIGURES[0] && this.figure.key,
      sort: column !== BY_BOARD && solvers[column].id,
      order: descending && order,
      find: this.search.value,
      only: !showsAll && "failures",
    });
    this.turnTo(page);
  }

  /** The sentence that stands in for the rows if the filters leave none. */
  whyEmpty() {
    const wanted = this.search.value.trim();
    if (this.columns.length === 0) return "No solver failed on any of these boards.";
    if (this.onlyFailures.checked) return `No board with a failure has “${wanted}” in its name.`;
    return `No board has “${wanted}” in its name.`;
  }

  /** @param {number} pages */
  turnBy(pages) {
    this.isTyping = false;
    beginView();
    this.turnTo(this.page + pages);
  }

  /** @param {number} page from 0 */
  turnTo(page) {
    const { length } = this.rows;
    this.page = clamp(page, 0, Math.ceil(length / PAGE_ROWS) - 1);
    const first = this.page * PAGE_ROWS;
    const end = Math.min(first + PAGE_ROWS, length);
    fill(this.body, ...this.rows.slice(first, end).map((board) => this.row(board)));
    const results = Array.from(this.body.querySelectorAll(".result"), (cell) => cell.textContent);
    this.table.style.setProperty("--digits", String(longest(results)));
    const total = counted(length, "board");
    this.count.textContent =
      length > PAGE_ROWS ? `${number(first + 1)}–${number(end)} of ${total}` : total;
    this.previous.disabled = first === 0;
    this.next.disabled = end === length;
    remember({ page: this.page > 0 && this.page + 1 });
  }

  /** @param {number} board */
  row(board) {
    const { boards, furtherBoards } = this.contest;
    const kind = indexIn(furtherBoards, board) >= 0 && "further";
    const name = html("th", { scope: "row", class: kind }, html("bdi", {}, boards[board]));
    const format = this.figure.format ?? boardFormat(this.contest, board);
    const cells = this.columns.map((solver) => html("td", {}, this.result(board, solver, format)));
    return html("tr", {}, name, ...cells);
  }

  /**
   * What one cell holds: a button that opens the play, a dash if there is no play, or nothing.
   * @param {number} board
   * @param {number} solver
   * @param {Format | ((value: number) => string)} format
   */
  result(board, solver, format) {
    const play = playOf(this.solvers[solver], board);
    if (this.onlyFailures.checked && !play?.failure) return null;
    if (!play) return html("span", { class: "quiet", title: "Not played" }, "–");
    const value = play[this.figure.key];
    const text = value === null ? play.failure : format(value);
    const open = () => this.watch(board, solver);
    const isBest =
      this.figure.key === "score" && indexIn(this.solvers[solver].plays.best, board) >= 0;
    const attributes = { class: "plain result", title: play.isShortOfTime && "Short of time" };
    const cell = button(attributes, open, text);
    cell.classList.toggle("short-of-time", play.isShortOfTime);
    if (play.failure || isBest) {
      cell.classList.add(play.failure ? "failed" : "best");
      cell.prepend(html("i", {}, play.failure ? "✕ " : "★ "));
    }
    return cell;
  }
}
