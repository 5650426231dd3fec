// Puts the page together, one contest at a time.

import { readAddress, writeAddress } from "./address.js";
import { pairedDifferences } from "./differences.js";
import { embedded, fill, html } from "./dom.js";
import { versionHistory } from "./history.js";
import { masthead } from "./masthead.js";
import { ranking } from "./ranking.js";
import { scoreAgainstTime, scoreByBoard } from "./scores.js";
import { BoardTable } from "./table.js";
import { NOBODY, Theatre } from "./replay/viewer.js";

/** @import { Choice } from "./replay/viewer.js" */
/** @import { Contest, Summary } from "./types.js" */

const summary = /** @type {Summary} */ (embedded("summary"));
const omitted = /** @type {string | null} */ (embedded("omitted"));
const root = document.body.appendChild(html("div"));
/** @type {Theatre | undefined} */
let theatre;

/**
 * @param {Contest} contest
 * @param {Theatre} theatre
 */
function sections(contest, { element, watch }) {
  const notes = [...summary.notes, ...(omitted ? [omitted] : [])];
  return [
    html("div", { class: "lead" }, html("h1", {}, contest.headline), html("p", {}, contest.title)),
    notes.length > 0 &&
      html("ul", { class: "notes" }, ...notes.map((note) => html("li", {}, note))),
    ranking(contest),
    element,
    scoreByBoard(contest, watch),
    pairedDifferences(contest, watch),
    scoreAgainstTime(contest, watch),
    versionHistory(contest),
    new BoardTable(contest, watch).element,
  ];
}

/**
 * @param {number} index
 * @param {Choice} [choice]
 */
function openContest(index, choice) {
  const contest = summary.contests[index];
  document.title = `${contest.name} · boardbench`;
  theatre = new Theatre(contest, index, (chosen) => writeAddress(contest, chosen));
  theatre.open(choice ?? theatre.firstChoice());
  const names = summary.only ? [] : summary.contests.map(({ name }) => name);
  const switchTo = (/** @type {number} */ other) => {
    writeAddress(summary.contests[other]);
    openContest(other);
    root
      .querySelectorAll("nav button")
      .forEach((tab, at) => at === other && /** @type {HTMLElement} */ (tab).focus());
  };
  const main = html("main", {}, ...(summary.only ? [theatre.element] : sections(contest, theatre)));
  fill(
    root,
    masthead(names, index, switchTo),
    main,
    html("footer", {}, `boardbench ${summary.version}`),
  );
}

function start() {
  const { contests, only, latest } = summary;
  const asked = readAddress(contests);
  if (asked) openContest(asked.contest, asked.choice);
  else if (only)
    openContest(only.contest, { board: only.board, solver: only.solver, beside: NOBODY });
  else if (contests.length > 0) openContest(latest);
  else
    fill(
      root,
      masthead([], 0, openContest),
      html("p", { class: "empty" }, "No games have been played yet."),
    );
}

document.addEventListener("keydown", (event) => theatre?.press(event));
addEventListener("hashchange", start);
start();
