// The plot of each solver's figure in the game's measure, version by version.

import { card } from "./controls.js";
import { html } from "./dom.js";
import { counted, range } from "./format.js";
import { solverLabel } from "./markers.js";
import { GAME_MEASURES, measureFormat } from "./measure.js";
import { scatter, seriesOffset } from "./plot.js";

/** @import { Dot } from "./plot.js" */
/** @import { Contest, Solver } from "./types.js" */

/**
 * The lines of a version's tooltip.
 * @param {Contest} contest
 * @param {Solver} solver
 */
function describeVersion(contest, solver) {
  const { name, version, played, solved, place, value, valueInterval, isEliminated } = solver;
  const lines = [name, version];
  if (!isEliminated) {
    const format = measureFormat(contest);
    const spread = valueInterval ? ` (${range(valueInterval, format)})` : "";
    lines.push(`${contest.measure} ${format(value)}${spread}`);
  }
  if (solved < played) lines.push(`failed on ${counted(played - solved, "board")}`);
  if (place === null) lines.push(`on only ${counted(played, "board")}, too few to compare`);
  return lines;
}

/**
 * @param {Solver} solver
 * @param {number} id the solver's index
 * @param {number} offset keeps the versions of different solvers from hiding each other
 * @returns {Dot}
 */
function versionDot({ number, isEliminated, place, value, valueInterval }, id, offset) {
  const x = number + offset;
  if (isEliminated) return { id, x, y: null };
  // A version with no place played other boards. Its few would give a huge interval.
  if (place === null) return { id, x, y: value, isApart: true };
  return { id, x, y: value, interval: valueInterval };
}

/**
 * The card "History of versions".
 * @param {Contest} contest
 */
export function versionHistory(contest) {
  const { solvers, measure } = contest;
  const oldestFirst = [...solvers.keys()].sort((a, b) => solvers[a].number - solvers[b].number);
  const families = [...new Set(solvers.map(({ family }) => family))];
  const series = families.map((family, order) => {
    const versions = oldestFirst.filter((id) => solvers[id].family === family);
    const offset = seriesOffset(order, families.length) / 3;
    return {
      solver: versions.find((id) => !solvers[id].isEarlier) ?? versions[versions.length - 1],
      dots: versions.map((id) => versionDot(solvers[id], id, offset)),
      describe: (/** @type {number} */ id) => describeVersion(contest, solvers[id]),
      joined: true,
    };
  });
  const labels = series.map(({ solver }) =>
    html("span", { class: "chip" }, solverLabel(solvers[solver].family, solver)),
  );
  const { title, bounds } = GAME_MEASURES[measure];
  const plot = scatter({
    x: { title: "Version", kind: "whole" },
    y: { title, bounds },
    series,
    empty: "No version has played these boards.",
  });
  const hollow = solvers.some(({ place }) => place === null)
    ? " A hollow one played too few of them to compare."
    : "";
  const hint = `Each build that has played these boards, with its 95% interval.${hollow}`;
  const key = html("div", { class: "toolbar" }, ...labels);
  return card("history", "History of versions", hint, key, plot);
}
