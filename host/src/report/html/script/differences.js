// The plot of paired differences, with the host's verdict on the pair.

import { card, menu } from "./controls.js";
import { fill, html } from "./dom.js";
import { number, range, signed } from "./format.js";
import { gameOf } from "./games.js";
import { scatter } from "./plot.js";

/** @import { Watch } from "./replay/viewer.js" */
/** @import { Contest, Pair } from "./types.js" */

/**
 * @param {Contest} contest
 * @param {Pair} pair
 * @param {Watch} watch
 */
function pairPlot(contest, pair, watch) {
  const [a, b] = [contest.solvers[pair.a], contest.solvers[pair.b]];
  const boards = b.games.board.flatMap((board, at) => {
    const [before, after] = [gameOf(a, board)?.score, b.games.score[at]];
    if (before === undefined) return [];
    return [{ id: board, y: before === null || after === null ? null : after - before }];
  });
  const worth = (/** @type {number | null} */ y) =>
    y === null ? -Number.MAX_VALUE : contest.lowerIsBetter ? -y : y;
  boards.sort((one, other) => worth(one.y) - worth(other.y));
  const describe = (/** @type {number} */ board) => [
    contest.boards[board],
    ...[b, a].map((solver) => {
      const game = gameOf(solver, board);
      return `${solver.name}: ${game?.failure ?? number(game?.score ?? null)}`;
    }),
  ];
  const dots = boards.map(({ id, y }, index) => ({ id, y, x: index + 1 }));
  return scatter({
    x: { title: "Boards, B's worst first", kind: "whole", format: number, room: 60 },
    y: {
      title: `B − A (${contest.lowerIsBetter ? "below" : "above"} 0, B wins)`,
      format: signed,
    },
    series: [{ style: pair.b, dots, describe, open: (board) => watch(board, pair.b, pair.a) }],
    level: pair.mean === null ? undefined : { mean: pair.mean, interval: pair.interval },
  });
}

/** @param {Pair} pair */
function pairFigures(pair) {
  const figures = [
    ["Mean difference", pair.mean === null ? "–" : signed(pair.mean)],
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
    fill(holder, pairPlot(contest, pair, watch), pairFigures(pair), verdict);
  };
  show(0);
  /** @type {[number, string][]} */
  const choices = pairs.map(({ a, b }, index) => [
    index,
    `B: ${solvers[b].name} · A: ${solvers[a].name}`,
  ]);
  return framed(html("div", { class: "toolbar" }, menu("Pair", choices, 0, show)), holder);
}
