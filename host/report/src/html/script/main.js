// Puts the page together, one contest at a time, as its address says.

import { beginView, forgetAll, onAddress, recall, remember } from "./address.js";
import { pairedDifferences } from "./differences.js";
import { embedded, fill, html } from "./dom.js";
import { failureList } from "./failures.js";
import { gapTable, performanceProfile } from "./gaps.js";
import { versionHistory } from "./history.js";
import { masthead } from "./masthead.js";
import { findContest, namesFoundIn } from "./names.js";
import { dismissNotice, notice, reportGone } from "./notice.js";
import { byNumber, winners } from "./numbers.js";
import { ranking } from "./ranking.js";
import { sendKeysTo } from "./replay/keyboard.js";
import { Viewer } from "./replay/viewer.js";
import { scoreAgainstTime, scoreByBoard } from "./scores.js";
import { BoardTable } from "./table.js";
import { searchCards } from "./tuning.js";

/** @import { Contest, Summary } from "./types.js" */

const summary = /** @type {Summary} */ (embedded("summary"));
summary.contests.forEach((contest, index) => (contest.index = index));
/** For each contest, the note on the replays that the page lacks, if it lacks any. */
const omissions = /** @type {(string | null)[]} */ (embedded("omitted"));
const root = html("div");
document.body.append(notice, root);
/** @type {Viewer | undefined} */
let viewer;

/**
 * The parts of a contest's tab, from top to bottom.
 * @param {Contest} contest
 * @param {Viewer} viewer
 */
function sections(contest, { element, watch }) {
  const notes = [...contest.warnings, ...summary.notes, omissions[contest.index]].filter(
    (note) => note !== null,
  );
  return [
    html("div", { class: "lead" }, html("h1", {}, contest.headline), html("p", {}, contest.title)),
    failureList(contest, watch),
    notes.length > 0 &&
      html("ul", { class: "notes" }, ...notes.map((note) => html("li", {}, note))),
    ranking(contest),
    ...searchCards(contest.game),
    element,
    scoreByBoard(contest, watch),
    pairedDifferences(contest, watch),
    scoreAgainstTime(contest, watch),
    byNumber(contest, watch),
    winners(contest, watch),
    versionHistory(contest),
    new BoardTable(contest, watch).element,
    performanceProfile(contest),
    gapTable(contest),
  ];
}

/**
 * The contest that the address names. If it names none, that is the one with most of the boards
 * and solvers that it names, or else the one that was played last.
 * @returns {Contest | undefined} nothing if the store is empty
 */
function recallContest() {
  const { contests, only, latest } = summary;
  const usual = contests.at(only?.contest ?? latest);
  const preferred = usual ? [usual, ...contests.toReversed()] : [];
  preferred.sort((one, other) => namesFoundIn(other) - namesFoundIn(one));
  const wanted = recall("set");
  if (wanted === null) return preferred.at(0);
  const found = findContest(preferred, wanted);
  if (found) return found;

  const successor = findContest(preferred, wanted.replace(/@[0-9a-f]+$/, ""));
  if (successor) reportGone(wanted, "this is the game's present version");
  else reportGone(wanted, usual ? `this is ${usual.name}` : "there is nothing to show");
  forgetAll();
  return successor ?? usual;
}

/** @param {number} index */
function switchTab(index) {
  beginView();
  forgetAll();
  remember({ set: summary.contests[index].id });
  showPage(false);
  root.querySelectorAll("nav button").forEach((tab, at) => {
    if (at === index && tab instanceof HTMLElement) tab.focus();
  });
}

/**
 * Builds the whole page as the address says.
 * @param {boolean} isLink whether to scroll to the replay that the address names, if it names one
 */
function showPage(isLink) {
  const { contests, only, latest, version } = summary;
  dismissNotice();
  const contest = recallContest();
  const opensAtReplay = isLink && recall("board") !== null;
  const tabs = only ? [] : contests.map(({ name }) => name);
  const top = masthead(tabs, { current: contest?.index ?? 0, latest }, switchTab);
  if (!contest) {
    const searches = searchCards();
    const empty = html("p", { class: "empty" }, "No games have been played yet.");
    return fill(root, top, searches.length > 0 ? html("main", {}, ...searches) : empty);
  }
  document.title = `${contest.name} · boardbench`;
  remember({ set: contest.id });
  viewer?.transport.pause();
  viewer = new Viewer(contest, only);
  const main = html("main", {}, ...(only ? [viewer.element] : sections(contest, viewer)));
  fill(root, top, main, html("footer", {}, `boardbench ${version}`));
  if (opensAtReplay) viewer.reveal();
}

sendKeysTo(() => viewer);
onAddress(showPage);
