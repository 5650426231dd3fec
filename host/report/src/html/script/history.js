// The plot of each solver's figure in the game's measure, version by version.

import { card } from "./controls.js";
import { html } from "./dom.js";
import { counted, number, range } from "./format.js";
import { solverLabel } from "./markers.js";
import { GAME_MEASURES, measureOf } from "./measure.js";
import { aside, scatter } from "./plot.js";

/** @import { Contest, Solver } from "./types.js" */

/**
 * @param {Solver} solver
 * @param {Contest["measure"]} measure
 */
function describeVersion(solver, measure) {
  const { name, version, played, solved, place } = solver;
  if (solved < played) return [name, version, `failed on ${counted(played - solved, "board")}`];
  const { value, interval } = measureOf(solver);
  const { format } = GAME_MEASURES[measure];
  const spread = interval ? ` (${range(interval, format)})` : "";
  const caveat = place === null ? [`on only ${counted(played, "board")}, too few to compare`] : [];
  return [name, version, `${measure} ${format(value ?? 0)}${spread}`, ...caveat];
}

/** @param {Contest} contest */
export function versionHistory({ solvers, measure }) {
  const oldestFirst = [...solvers.keys()].sort((a, b) => solvers[a].number - solvers[b].number);
  const families = [...new Set(solvers.map(({ family }) => family))];
  const series = families.map((family, order) => {
    const versions = oldestFirst.filter((index) => solvers[index].family === family);
    const dots = versions.map((id) => {
      const { number, isEliminated, place } = solvers[id];
      const { value, interval } = measureOf(solvers[id]);
      const x = number + aside(order, families.length) / 3;
      if (isEliminated) return { id, x, y: null };
      // A version with no place played other boards. Its few would give a huge interval.
      return place === null ? { id, x, y: value, isApart: true } : { id, x, y: value, interval };
    });
    const style = versions.find((id) => !solvers[id].isEarlier) ?? versions[versions.length - 1];
    const describe = (/** @type {number} */ id) => describeVersion(solvers[id], measure);
    return { style, dots, describe, joined: true };
  });
  const labels = series.map(({ style }) =>
    html("span", { class: "chip" }, solverLabel(solvers[style].family, style)),
  );
  const { title, tick, bounds } = GAME_MEASURES[measure];
  const plot = scatter({
    x: { title: "Version", kind: "whole", format: number },
    y: { title, format: tick, bounds },
    series,
  });
  const hollow = solvers.some(({ place }) => place === null)
    ? " A hollow one played too few of them to compare."
    : "";
  const hint = `Each build that has played these boards, with its 95% interval.${hollow}`;
  return card(
    "history",
    "History of versions",
    hint,
    html("div", { class: "toolbar" }, ...labels),
    plot,
  );
}
