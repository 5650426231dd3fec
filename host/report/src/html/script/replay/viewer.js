// The replay of one board, by one solver or by two side by side at the same move.

import { beginView, recall, recallCount, remember } from "../address.js";
import { button, card, iconButton, menu } from "../controls.js";
import { embedded, fill, html } from "../dom.js";
import { Camera } from "../grid/camera.js";
import { GridView } from "../grid/view.js";
import { lineLabels } from "../labels.js";
import { boardId, recallBoard, recallSolver } from "../names.js";
import { failingSolvers, firstFailure, keptReplays, playOf } from "../plays.js";
import { pane } from "./pane.js";
import { END, Transport } from "./transport.js";

/** @import { Contest, Legend, PlayIndex } from "../types.js" */
/** @import { MoveView } from "./pane.js" */

/**
 * Opens a play in the replay, perhaps beside another solver's, and scrolls to it.
 * @typedef {(board: number, solver: number, beside?: number) => void} Watch
 */

/** @typedef {{ board: number, solver: number, beside: number }} Choice */

/** The value of `beside` when one play is shown alone. */
const NOBODY = -1;
/** Causes of more characters than this would squeeze the boards, so the stage grows for them. */
const LONGEST_SHORT_CAUSE = 160;
const KEYS_HINT =
  "Space plays, ← and → step (ten with Shift), Home and End jump, + and − zoom. Drag to pan.";

export class Viewer {
  /**
   * @param {Contest} contest
   * @param {PlayIndex | null} only the play that the page was made for
   */
  constructor(contest, only) {
    this.contest = contest;
    this.kept = keptReplays(contest);
    this.legend = /** @type {Legend} */ (embedded(`legend-${contest.index}`));
    this.views = /** @type {MoveView[]} */ ([]);
    this.camera = new Camera(
      () => this.show(this.transport.move),
      () => this.markedPlace(),
    );
    this.transport = new Transport(
      (move) => this.show(move),
      (move) => this.views.some((view) => view.has(move)),
    );
    this.transport.element.append(
      iconButton("minus", "Zoom out", () => this.camera.zoomBy(0.5)),
      iconButton("plus", "Zoom in", () => this.camera.zoomBy(2)),
    );
    this.menus = html("div", { class: "toolbar" });
    this.panes = html("div", { class: "panes" });
    this.stage = html("div", { class: "stage" }, this.menus, this.panes, this.transport.element);
    this.notes = html("div", { class: "notes-of-panes" });
    this.key = html("div", { class: "key-holder" });
    this.newer = html("span", { class: "newer" });
    this.element = card(
      "replay",
      "Replay",
      KEYS_HINT,
      this.newer,
      this.stage,
      this.key,
      this.notes,
    );
    this.element.tabIndex = -1;

    const board = recallBoard(contest);
    this.choice = this.recallChoice(board, only ? { ...only, beside: NOBODY } : this.firstChoice());
    const move = recall("move") === "end" ? END : recallCount("move");
    if (board === undefined) this.camera.reset();
    else this.camera.recall();
    this.open(this.choice, board === undefined ? undefined : move);
  }

  /**
   * The plays that the replay opens with: a present build's failure, or else the best-placed two
   * solvers that differ on some board, on the first such board that was given room.
   * @returns {Choice}
   */
  firstChoice() {
    const { contest, kept } = this;
    const [failing] = failingSolvers(contest);
    if (failing !== undefined)
      return { board: firstFailure(contest, failing), solver: failing, beside: NOBODY };
    if (kept.length === 0) return { board: 0, solver: 0, beside: NOBODY };

    const solver = kept.reduce((best, play) => Math.min(best, play.solver), Infinity);
    const boards = new Set(kept.filter((play) => play.solver === solver).map(({ board }) => board));
    const scoreOf = (/** @type {number} */ player, /** @type {number} */ board) =>
      playOf(contest.solvers[player], board)?.score;
    const rivals = kept.filter((play) => play.solver !== solver && boards.has(play.board));
    rivals.sort((one, other) => one.solver - other.solver);
    const differing = rivals.find(
      (play) => scoreOf(play.solver, play.board) !== scoreOf(solver, play.board),
    );
    const rival = differing ?? rivals.at(0);
    return { board: rival?.board ?? [...boards][0], solver, beside: rival?.solver ?? NOBODY };
  }

  /**
   * The plays that the address names.
   * @param {number | undefined} board
   * @param {Choice} usual fills in what the address leaves open, or names in vain
   * @returns {Choice}
   */
  recallChoice(board, usual) {
    const solver = recallSolver(this.contest, "solver", "the replay is another solver's");
    const beside = recallSolver(this.contest, "beside", "the replay has nobody beside it");
    return {
      board: board ?? usual.board,
      solver: solver ?? usual.solver,
      beside: beside ?? (recall("solver") === null ? usual.beside : NOBODY),
    };
  }

  /** @type {Watch} */
  watch = (board, solver, beside = NOBODY) => {
    beginView();
    this.camera.reset();
    this.open({ board, solver, beside });
    // The view that is left keeps its own scroll position only if it is left before the scrolling.
    queueMicrotask(() => this.reveal());
  };

  /** Scrolls to the stage, and gives it the keyboard. */
  reveal() {
    this.element.focus({ preventScroll: true });
    this.stage.scrollIntoView();
  }

  /**
   * Changes the board or a solver. A new board starts afresh; a new solver keeps the move and zoom.
   * @param {Partial<Choice>} change
   */
  change(change) {
    const isAfresh = "board" in change;
    beginView();
    if (isAfresh) this.camera.reset();
    this.open({ ...this.choice, ...change }, isAfresh ? undefined : this.transport.wanted);
  }

  /**
   * Shows one or two plays.
   * @param {Choice} choice
   * @param {number} [move] by default a failure's, or where the game's replays open
   */
  open(choice, move) {
    const { contest, legend, camera } = this;
    const { board, solver, beside } = choice;
    this.choice = choice;
    const ids = { solver: contest.solvers[solver].id, beside: contest.solvers[beside]?.id };
    remember({ board: boardId(contest, board), ...ids });
    const panes = (beside === NOBODY ? [solver] : [solver, beside]).map((one) =>
      pane(contest, one, board, (replay, failed) => new GridView(replay, failed, legend, camera)),
    );
    this.views = panes.flatMap(({ view }) => view ?? []);
    this.fillMenus();
    this.offerNewerBuild();
    fill(this.panes, ...panes.map(({ element }) => element));
    fill(this.notes, ...panes.map(({ notes }) => notes));
    const first = this.views.at(0);
    const failure = panes.find(({ failed }) => failed)?.view;
    const causes = panes.map(({ cause }) => cause).join("");
    const isLong = causes.length > LONGEST_SHORT_CAUSE || causes.includes("\n");
    this.element.classList.toggle("long-cause", isLong);
    fill(this.key, first?.key());
    this.element.classList.toggle("lone-failure", panes.length === 1 && panes[0].failed);
    this.element.classList.toggle("still", !first);
    this.transport.element.hidden = !first;
    const last = Math.max(0, ...this.views.map(({ length }) => length));
    const usual = first?.opensAtEnd ? END : 0;
    this.transport.load(last, move ?? failure?.length ?? usual);
  }

  /** @param {number} move */
  show(move) {
    for (const view of this.views) view.show(move);
  }

  /** The middle of the cells at fault, or else of the next move's cells. A first zoom goes there. */
  markedPlace() {
    const marks = this.views.flatMap((view) => view.marks);
    const mark =
      marks.find(({ kind }) => kind === "fault") ?? marks.find(({ kind }) => kind === "next");
    return mark && { x: mark.x + mark.width / 2, y: mark.y + mark.height / 2 };
  }

  fillMenus() {
    const { boards, solvers } = this.contest;
    const kept = this.kept.map(({ board }) => board);
    const listed = [...new Set([this.choice.board, ...kept])].sort((a, b) => a - b);
    /** @type {[number, string][]} */
    const names = [...lineLabels(solvers.map(({ name }) => name)).entries()];
    const boardNames = lineLabels(listed.map((board) => boards[board]));
    /** @type {[string, keyof Choice, [number, string][]][]} */
    const menus = [
      ["Board", "board", listed.map((board, index) => [board, boardNames[index]])],
      ["Solver", "solver", names],
      ["Beside", "beside", [[NOBODY, "nobody"], ...names]],
    ];
    const elements = menus.map(([label, part, choices], index) =>
      menu(label, choices, this.choice[part], (value) => {
        this.change({ [part]: value });
        this.menus.querySelectorAll("select")[index].focus({ preventScroll: true });
      }),
    );
    fill(this.menus, ...elements);
  }

  /** Offers a solver's present build beside an earlier one, which a reload goes on showing. */
  offerNewerBuild() {
    const { solvers } = this.contest;
    const { board, solver, beside } = this.choice;
    const present = solvers.findIndex(
      (other) =>
        other.family === solvers[solver].family && !other.isEarlier && playOf(other, board),
    );
    const watch = () => this.change({ solver: present, beside: solver });
    const isOffered = ![NOBODY, solver, beside].includes(present);
    fill(this.newer, isOffered && button({}, watch, "Watch the present build beside it"));
  }

  /**
   * What each key does.
   * @param {boolean} shift
   * @returns {Record<string, (() => void) | undefined>}
   */
  keys(shift) {
    return this.views.length > 0 ? { ...this.transport.keys(shift), ...this.camera.keys() } : {};
  }
}
