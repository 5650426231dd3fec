// Puts the page together, one contest at a time, as its address says.

import { beginView, forgetAll, onAddress, recall, remember } from "./address.js";
import { pairedDifferences } from "./differences.js";
import { embedded, fill, html } from "./dom.js";
import { failureList } from "./failures.js";
import { versionHistory } from "./history.js";
import { masthead } from "./masthead.js";
import { dismissNotice, notice, reportGone } from "./notice.js";
import { byNumber, winners } from "./numbers.js";
import { ranking } from "./ranking.js";
import { sendKeysTo } from "./replay/keyboard.js";
import { Viewer } from "./replay/viewer.js";
import { scoreAgainstTime, scoreByBoard } from "./scores.js";
import { BoardTable } from "./table.js";

/** @import { Contest, Summary } from "./types.js" */

const summary = /** @type {Summary} */ (embedded("summary"));
summary.contests.forEach((contest, index) => (contest.index = index));
const omitted = /** @type {string | null} */ (embedded("omitted"));
const root = html("div");
document.body.append(notice, root);
/** @type {Viewer | undefined} */
let viewer;

/**
 * @param {Contest} contest
 * @param {Viewer} viewer
 */
function sections(contest, { element, watch }) {
  const notes = [...summary.notes, ...(omitted ? [omitted] : [])];
  return [
    html("div", { class: "lead" }, html("h1", {}, contest.headline), html("p", {}, contest.title)),
    failureList(contest, watch),
    notes.length > 0 &&
      html("ul", { class: "notes" }, ...notes.map((note) => html("li", {}, note))),
    ranking(contest),
    element,
    scoreByBoard(contest, watch),
    pairedDifferences(contest, watch),
    scoreAgainstTime(contest, watch),
    byNumber(contest, watch),
    winners(contest, watch),
    versionHistory(contest),
    new BoardTable(contest, watch).element,
  ];
}

/** @returns {Contest | undefined} nothing if the store is empty */
function recallContest() {
  const { contests, only, latest } = summary;
  const [wanted, usual] = [recall("set"), contests.at(only?.contest ?? latest)];
  const found =
    wanted !== null && contests.findLast(({ id }) => id === wanted || id.startsWith(`${wanted}@`));
  if (wanted !== null && !found) {
    reportGone(wanted, usual ? `this is ${usual.name}` : "there is nothing to show");
    forgetAll();
  }
  return found || usual;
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

/** @param {boolean} isLink whether to go to the replay that the address names, if it names one */
function showPage(isLink) {
  const { contests, only, latest, version } = summary;
  dismissNotice();
  const contest = recallContest();
  const opensAtReplay = isLink && recall("board") !== null;
  const tabs = only ? [] : contests.map(({ name }) => name);
  const top = masthead(tabs, { current: contest?.index ?? 0, latest }, switchTab);
  if (!contest)
    return fill(root, top, html("p", { class: "empty" }, "No games have been played yet."));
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
