// The plot of paired differences, with the host's verdict on the pair.

import { beginView, recall, remember } from "./address.js";
import { card, menu } from "./controls.js";
import { fill, html } from "./dom.js";
import { counted, number } from "./format.js";
import { isScreenSmall, lineLabels } from "./labels.js";
import { solverLabel } from "./markers.js";
import { GAME_MEASURES } from "./measure.js";
import { findSolver } from "./names.js";
import { playOf, resultText } from "./plays.js";
import { scatter } from "./plot.js";

/** @import { Series } from "./plot.js" */
/** @import { Watch } from "./replay/viewer.js" */
/** @import { Contest, Pair } from "./types.js" */

/** On a small screen, the menu of pairs cuts a name to this many characters, to show both. */
const NAME_IN_A_PAIR = 18;

/**
 * " in relative score" or the like, or "" if differences are in plain scores.
 * @param {Pair} pair
 */
function unitOf({ measure }) {
  return measure === "mean" ? "" : ` in ${GAME_MEASURES[measure].title.toLowerCase()}`;
}

/**
 * Whether a lower value of a pair's measure is the better one.
 * @param {Contest} contest
 * @param {Pair} pair
 */
function lowerWins({ lowerIsBetter }, { measure }) {
  return measure === "mean" ? lowerIsBetter : measure === "rank";
}

/**
 * @param {boolean} aFailed
 * @param {boolean} bFailed
 */
function whoFailed(aFailed, bFailed) {
  if (aFailed) return bFailed ? "both" : "A";
  return bFailed ? "B" : "";
}

/**
 * A dot for each board that both solvers played, B's worst first. Its `failed` says who failed
 * there: "A", "B", "both" or "".
 * @param {Contest} contest
 * @param {Pair} pair
 */
function pairedBoards(contest, pair) {
  const { solvers } = contest;
  const { plays } = solvers[pair.b];
  const boards = plays.board.flatMap((id, at) => {
    const a = playOf(solvers[pair.a], id)?.score;
    const b = plays.score[at];
    if (a === undefined) return [];
    const failed = whoFailed(a === null, b === null);
    const y = pair.differences[at];
    // A failure that the comparison gives no value stands at the end for its side.
    const unvalued = { A: Infinity, B: -Infinity, both: 0, "": 0 }[failed];
    const gain = y === null ? unvalued : y * (lowerWins(contest, pair) ? -1 : 1);
    return { id, y, gain, failed, isFailure: failed !== "" };
  });
  boards.sort((one, other) => one.gain - other.gain || 0);
  return boards.map((board, index) => ({ ...board, x: index + 1 }));
}

/**
 * The plot of one pair, under a key that says whose crosses are whose.
 * @param {Contest} contest
 * @param {Pair} pair
 * @param {Watch} watch
 */
function pairPlot(contest, pair, watch) {
  const boards = pairedBoards(contest, pair);
  /** @type {(solver: number | null, sides: string[]) => Series} */
  const seriesOf = (solver, sides) => ({
    solver,
    dots: boards.filter(({ failed }) => sides.includes(failed)),
    describe: (board) => [
      contest.boards[board],
      ...[pair.b, pair.a].map(
        (side) => `${contest.solvers[side].name}: ${resultText(contest, side, board)}`,
      ),
    ],
    open: (board) => watch(board, pair.b, pair.a),
  });
  const keyEntry = (/** @type {string} */ side, /** @type {number} */ solver) => {
    const failures = boards.filter(({ failed }) => failed === side || failed === "both").length;
    const name = `${side}: ${contest.solvers[solver].name}`;
    const tally = failures > 0 ? `, failed on ${counted(failures, "board")}` : "";
    return html("span", { class: "chip" }, solverLabel(name + tally, solver));
  };
  const plot = scatter({
    contest,
    x: { title: "Boards, B's worst first", kind: "whole" },
    y: {
      title: `B − A${unitOf(pair)} (${lowerWins(contest, pair) ? "below" : "above"} 0, B wins)`,
    },
    series: [seriesOf(pair.b, ["", "B"]), seriesOf(pair.a, ["A"]), seriesOf(null, ["both"])],
    level: pair.mean === null ? undefined : { mean: pair.mean, interval: pair.interval },
    empty: "This page has no board that both played.",
  });
  return [html("div", { class: "toolbar" }, keyEntry("B", pair.b), keyEntry("A", pair.a)), plot];
}

/**
 * The pair that the address names, either way round, since a run can change which is ahead. If the
 * page lacks that pair, `note` says why. A new build often ends a pair's being offered, so the note
 * stands in the card and not over the page.
 * @param {Contest} contest
 * @returns {{ index: number, note?: string }}
 */
function recallPair(contest) {
  const names = [recall("b"), recall("a")].filter((name) => name !== null);
  const gone = names.filter((name) => findSolver(contest, name) === undefined);
  const sides = names.flatMap((name) => findSolver(contest, name) ?? []);
  const hasSides = (/** @type {Pair} */ { a, b }) =>
    sides.every((side) => side === a || side === b);
  const index = contest.pairs.findIndex(hasSides);
  const fallback = Math.max(index, 0);
  if (gone.length > 0) {
    const verb = gone.length > 1 ? "are" : "is";
    const note = `${gone.join(" and ")} ${verb} no longer here, so this is another pair.`;
    return { index: fallback, note };
  }
  if (sides.length === 2 && sides[0] === sides[1])
    return {
      index: fallback,
      note: `${names.join(" and ")} are one version, so this is another pair.`,
    };
  if (index >= 0) return { index };
  const command = [
    "boardbench compare",
    ...sides.map((side) => contest.solvers[side].argument).reverse(),
  ];
  const advice = sides.length === 2 ? ` ${command.join(" ")} does.` : "";
  return { index: 0, note: `This page does not compare ${names.join(" and ")}.${advice}` };
}

/**
 * The mean difference, its interval, and the tally of boards.
 * @param {Pair} pair
 */
function pairFigures(pair) {
  const unit = unitOf(pair);
  const figures = [
    [unit ? `Difference${unit}` : "Mean difference", pair.written.mean],
    ["95% interval", pair.written.interval ?? "–"],
    ["B's wins, ties, losses", [pair.wins, pair.ties, pair.losses].map(number).join(" · ")],
  ];
  const entries = figures.map(([name, value]) =>
    html("div", {}, html("dt", {}, name), html("dd", {}, value)),
  );
  return html("dl", { class: "figures" }, ...entries);
}

/**
 * The entries of the menu of pairs.
 * @param {Contest} contest
 * @returns {[number, string][]}
 */
function pairChoices({ pairs, solvers }) {
  const labels = lineLabels(solvers.map(({ name }) => name));
  const cut = labels.map((label) =>
    label.length > NAME_IN_A_PAIR ? `${label.slice(0, NAME_IN_A_PAIR - 1)}…` : label,
  );
  const names = isScreenSmall() && new Set(cut).size === cut.length ? cut : labels;
  return pairs.map(({ a, b }, index) => [index, `B: ${names[b]} · A: ${names[a]}`]);
}

/**
 * The card "Paired differences".
 * @param {Contest} contest
 * @param {Watch} watch
 */
export function pairedDifferences(contest, watch) {
  const { pairs, solvers } = contest;
  const title = "Paired differences";
  const hint = "The dashed line is the mean, and the band its 95% interval.";
  if (pairs.length === 0) {
    const advice = "Run a second solver, or a new version of this one, on the same boards.";
    return card("differences", title, hint, html("p", { class: "empty" }, advice));
  }
  const holder = html("div");
  const show = (/** @type {Pair} */ pair) => {
    const verdict = html(
      "p",
      { class: "verdict" },
      html("b", {}, pair.verdict),
      ...pair.notes.map((note) => ` ${note}`),
    );
    fill(holder, ...pairPlot(contest, pair, watch), pairFigures(pair), verdict);
    remember({ b: solvers[pair.b].id, a: solvers[pair.a].id });
  };
  const { index, note } = recallPair(contest);
  show(pairs[index]);
  if (note) holder.prepend(html("p", { class: "gone" }, note));
  const pairMenu = menu("Pair", pairChoices(contest), index, (chosen) => {
    beginView();
    show(pairs[chosen]);
  });
  return card("differences", title, hint, html("div", { class: "toolbar" }, pairMenu), holder);
}
