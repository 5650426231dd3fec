// The plot of paired differences, with the host's verdict on the pair.

import { beginView, recall, remember } from "./address.js";
import { card, menu } from "./controls.js";
import { fill, html } from "./dom.js";
import { counted, number, range, signed } from "./format.js";
import { solverLabel } from "./markers.js";
import { GAME_MEASURES, differenceIn, lowerWins } from "./measure.js";
import { lineName } from "./names.js";
import { playOf } from "./plays.js";
import { scatter } from "./plot.js";

/** @import { Watch } from "./replay/viewer.js" */
/** @import { Contest, Pair } from "./types.js" */

/** @param {Contest} contest */
function unitOf({ measure }) {
  return measure === "mean" ? "" : ` in ${GAME_MEASURES[measure].title.toLowerCase()}`;
}

/**
 * The boards that both played, B's worst first. Who failed is "A", "B", "both" or "".
 * @param {Contest} contest
 * @param {Pair} pair
 */
function pairedBoards(contest, pair) {
  const { solvers } = contest;
  const { plays } = solvers[pair.b];
  const boards = plays.board.flatMap((id, at) => {
    const [a, b] = [playOf(solvers[pair.a], id)?.score, plays.score[at]];
    if (a === undefined) return [];
    if (a !== null && b !== null) {
      const y = differenceIn(contest, a, b);
      return { y, gain: lowerWins(contest) ? -y : y, id, failed: "" };
    }
    if (a === b) return { y: null, gain: 0, id, failed: "both" };
    return { y: null, gain: a === null ? Infinity : -Infinity, id, failed: a === null ? "A" : "B" };
  });
  boards.sort((one, other) => one.gain - other.gain || 0);
  return boards.map((board, index) => ({ ...board, x: index + 1 }));
}

/**
 * The plot, under a key that says whose crosses are whose.
 * @param {Contest} contest
 * @param {Pair} pair
 * @param {Watch} watch
 */
function pairPlot(contest, pair, watch) {
  const boards = pairedBoards(contest, pair);
  const describe = (/** @type {number} */ board) => [
    contest.boards[board],
    ...[contest.solvers[pair.b], contest.solvers[pair.a]].map((solver) => {
      const play = playOf(solver, board);
      return `${solver.name}: ${play?.failure ?? number(play?.score ?? null)}`;
    }),
  ];
  const open = (/** @type {number} */ board) => watch(board, pair.b, pair.a);
  const seriesOf = (/** @type {number | null} */ style, /** @type {string[]} */ ...who) => ({
    style,
    dots: boards.filter(({ failed }) => who.includes(failed)),
    describe,
    open,
  });
  const entry = (/** @type {string} */ side, /** @type {number} */ solver) => {
    const failures = boards.filter(({ failed }) => failed === side || failed === "both").length;
    const name = `${side}: ${contest.solvers[solver].name}`;
    const tally = failures > 0 ? `, failed on ${counted(failures, "board")}` : "";
    return html("span", { class: "chip" }, solverLabel(name + tally, solver));
  };
  const plot = scatter({
    x: { title: "Boards, B's worst first", kind: "whole", format: number, room: 60 },
    y: {
      title: `B − A${unitOf(contest)} (${lowerWins(contest) ? "below" : "above"} 0, B wins)`,
      format: signed,
    },
    series: [seriesOf(pair.b, "", "B"), seriesOf(pair.a, "A"), seriesOf(null, "both")],
    level: pair.mean === null ? undefined : { mean: pair.mean, interval: pair.interval },
  });
  return [html("div", { class: "toolbar" }, entry("B", pair.b), entry("A", pair.a)), plot];
}

/**
 * The pair that the address names, either way round, since a run can change which is ahead. A new
 * build often ends a pair's being offered, so that is said in the card and not over the page.
 * @param {Contest} contest
 */
function recallPair({ pairs, solvers }) {
  const wanted = [recall("b"), recall("a")];
  const isWanted = (/** @type {number} */ solver) => wanted.includes(solvers[solver].id);
  const found = pairs.findIndex(({ a, b }) => isWanted(a) && isWanted(b));
  const words = `The pair ${wanted.join(" and ")} is no longer here, so this is another.`;
  const isGone = found < 0 && !wanted.includes(null);
  return { first: Math.max(found, 0), note: isGone && html("p", { class: "gone" }, words) };
}

/**
 * @param {Contest} contest
 * @param {Pair} pair
 */
function pairFigures(contest, pair) {
  const unit = unitOf(contest);
  const figures = [
    [unit ? `Difference${unit}` : "Mean difference", pair.mean === null ? "–" : signed(pair.mean)],
    ["95% interval", range(pair.interval, signed)],
    ["B's wins, ties, losses", [pair.wins, pair.ties, pair.losses].map(number).join(" · ")],
  ];
  const entries = figures.map(([name, value]) =>
    html("div", {}, html("dt", {}, name), html("dd", {}, value)),
  );
  return html("dl", { class: "figures" }, ...entries);
}

/**
 * @param {Contest} contest
 * @param {Watch} watch
 */
export function pairedDifferences(contest, watch) {
  const framed = card.bind(
    null,
    "differences",
    "Paired differences",
    "The dashed line is the mean, and the band its 95% interval.",
  );
  const { pairs, solvers } = contest;
  if (pairs.length === 0)
    return framed(
      html(
        "p",
        { class: "empty" },
        "Run a second solver, or a new version of this one, on the same boards.",
      ),
    );
  const holder = html("div");
  const show = (/** @type {number} */ index) => {
    const pair = pairs[index];
    const verdict = html(
      "p",
      { class: "verdict" },
      html("b", {}, pair.verdict),
      ...pair.notes.map((note) => ` ${note}`),
    );
    fill(holder, ...pairPlot(contest, pair, watch), pairFigures(contest, pair), verdict);
    remember({ b: solvers[pair.b].id, a: solvers[pair.a].id });
  };
  const { first, note } = recallPair(contest);
  show(first);
  if (note) holder.prepend(note);
  const names = solvers.map((solver) => lineName(solver, solvers));
  /** @type {[number, string][]} */
  const choices = pairs.map(({ a, b }, index) => [index, `B: ${names[b]} · A: ${names[a]}`]);
  const pairMenu = menu("Pair", choices, first, (index) => {
    beginView();
    show(index);
  });
  return framed(html("div", { class: "toolbar" }, pairMenu), holder);
}
