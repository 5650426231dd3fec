// The gaps to the best known: as a performance profile, and as the table of `report --by-board`.

import { beginView, recallCount, remember } from "./address.js";
import { card, iconButton } from "./controls.js";
import { fill, html } from "./dom.js";
import { counted, number } from "./format.js";
import { solverLabel } from "./markers.js";
import { scatter } from "./plot.js";
import { clamp } from "./scale.js";
import { ALL_SWITCHED_OFF, solverSwitches } from "./scores.js";

/** @import { Series } from "./plot.js" */
/** @import { Contest, GapSection } from "./types.js" */

/** A page of the table has whole boards, in about so many rows. */
const GAP_ROWS = 30;

/**
 * @param {Contest} contest
 * @param {number} solver
 * @returns {Series}
 */
function profileSeries({ solvers, gaps }, solver) {
  const steps = gaps.profiles[solver];
  return {
    solver,
    stepped: true,
    dots: steps.map(({ gap, boards }, id) => ({ id, x: gap, y: (100 * boards) / gaps.boardCount })),
    describe: (id) => [
      solvers[solver].name,
      `within ${number(steps[id].gap)}% on ${number(steps[id].boards)} of ${counted(gaps.boardCount, "board")}`,
    ],
  };
}

/**
 * The card "Performance profile".
 * @param {Contest} contest
 */
export function performanceProfile(contest) {
  const id = "profile";
  const holder = html("div");
  const key = solverSwitches(contest, id, (solvers) => {
    const plot = scatter({
      contest,
      x: { title: `Gap to the ${contest.gaps.reference} score, %`, fromZero: true },
      y: { title: "Boards within that gap, %", fromZero: true, bounds: [0, 100] },
      series: solvers.map((solver) => profileSeries(contest, solver)),
      empty: solvers.length > 0 ? "These solvers have no gaps to show." : ALL_SWITCHED_OFF,
    });
    fill(holder, plot);
  });
  const hint = "The higher a line, the better. A board with a failure is within no gap.";
  return card(id, "Performance profile", hint, key, holder);
}

/**
 * @param {Contest} contest
 * @param {GapSection} section
 */
function gapRows({ solvers }, { name, rows }) {
  const heading = html("th", { scope: "rowgroup", rowspan: rows.length }, html("bdi", {}, name));
  const typeset = (/** @type {string} */ figure) =>
    figure === "-" ? "–" : figure.replaceAll("-", "−");
  return rows.map(([solver, figures], index) =>
    html(
      "tr",
      {},
      index === 0 && heading,
      html("th", { scope: "row" }, solverLabel(solvers[solver].name, solver)),
      ...figures.map((figure) => html("td", {}, typeset(figure))),
    ),
  );
}

/**
 * The card "Gaps by board".
 * @param {Contest} contest
 */
export function gapTable(contest) {
  const { titles, boards, totals, notes } = contest.gaps;
  const perPage = Math.ceil(GAP_ROWS / contest.solvers.length);
  const lastPage = Math.ceil(boards.length / perPage) - 1;
  const head = html(
    "tr",
    {},
    ...["Board", "Solver"].map((title) => html("th", { scope: "col", class: "name" }, title)),
    ...titles.map((title) => html("th", { scope: "col" }, title[0].toUpperCase() + title.slice(1))),
  );
  const table = html("table");
  const count = html("span", { class: "hint", role: "status" });
  let page = 0;
  const turnTo = (/** @type {number} */ wanted) => {
    page = clamp(wanted, 0, lastPage);
    const first = page * perPage;
    const shown = boards.slice(first, first + perPage);
    const bodies = shown.map((board) => html("tbody", {}, ...gapRows(contest, board)));
    const foot = html("tfoot", {}, ...gapRows(contest, totals));
    fill(table, html("thead", {}, head), ...bodies, foot);
    count.textContent = `${first + 1}–${first + shown.length} of ${counted(boards.length, "board")}`;
    previous.disabled = page === 0;
    next.disabled = page === lastPage;
    remember({ "gaps-page": page > 0 && page + 1 });
  };
  const turnBy = (/** @type {number} */ pages) => {
    beginView();
    turnTo(page + pages);
  };
  const previous = iconButton("back", "Earlier boards", () => turnBy(-1));
  const next = iconButton("forward", "Later boards", () => turnBy(1));
  turnTo((recallCount("gaps-page") ?? 1) - 1);
  const pager = html("div", { class: "pager" }, count, previous, next);
  return card(
    "gaps",
    "Gaps by board",
    notes.join(" "),
    lastPage > 0 && html("div", { class: "toolbar" }, pager),
    html("div", { class: "scroll", tabindex: 0 }, table),
  );
}
