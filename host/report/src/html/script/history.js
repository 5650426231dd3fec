// The plot of each solver's figure in the game's measure, version by version.

import { card } from "./controls.js";
import { html } from "./dom.js";
import { counted } from "./format.js";
import { solverLabel } from "./markers.js";
import { GAME_MEASURES } from "./measure.js";
import { scatter, seriesOffset } from "./plot.js";

/** @import { Dot } from "./plot.js" */
/** @import { Contest, Solver } from "./types.js" */

/** Further versions that the plot lacks are only counted. */
const MOST_ABSENT_NAMED = 3;

/**
 * The lines of a version's tooltip.
 * @param {Contest} contest
 * @param {Solver} solver
 */
function describeVersion({ measure }, solver) {
  const { name, version, played, solved, writtenValue, isEliminated } = solver;
  const lines = [name, version];
  if (!isEliminated) {
    const { mean, interval } = writtenValue;
    lines.push(interval ? `${measure} ${mean} (${interval})` : `${measure} ${mean}`);
  }
  if (solved < played) lines.push(`failed on ${counted(played - solved, "board")}`);
  return lines;
}

/**
 * @param {Solver} solver
 * @param {number} id the solver's index
 * @param {number} offset keeps the versions of different solvers from hiding each other
 * @returns {Dot[]} nothing if the version lacks boards, and so has no figure
 */
function versionDot({ number, isEliminated, value, valueInterval }, id, offset) {
  const x = number + offset;
  if (isEliminated) return [{ id, x, y: null }];
  return value === null ? [] : [{ id, x, y: value, interval: valueInterval }];
}

/**
 * The sentence that names the versions that the plot lacks, or "" if it has them all.
 * @param {Solver[]} solvers
 */
function absentVersions(solvers) {
  const absent = solvers.filter(({ value, isEliminated }) => value === null && !isEliminated);
  if (absent.length === 0) return "";
  const names = absent.slice(0, MOST_ABSENT_NAMED).map(({ name }) => name);
  if (absent.length > names.length) names.push(`${absent.length - names.length} more`);
  return ` Left out for lack of some of them: ${names.join(", ")}.`;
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
      dots: versions.flatMap((id) => versionDot(solvers[id], id, offset)),
      describe: (/** @type {number} */ id) => describeVersion(contest, solvers[id]),
      joined: true,
    };
  });
  const labels = series.map(({ solver }) =>
    html("span", { class: "chip" }, solverLabel(solvers[solver].family, solver)),
  );
  const { title, bounds } = GAME_MEASURES[measure];
  const plot = scatter({
    contest,
    x: { title: "Version", kind: "whole" },
    y: { title, bounds },
    series,
    empty: "No version has played all of these boards.",
  });
  const hint = `Each build that has played these boards, with its 95% interval.${absentVersions(solvers)}`;
  const key = html("div", { class: "toolbar" }, ...labels);
  return card("history", "History of versions", hint, key, plot);
}
