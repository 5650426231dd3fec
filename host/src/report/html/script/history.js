// The plot of each solver's mean score, version by version.

import { card } from "./controls.js";
import { html } from "./dom.js";
import { average, counted, number, range, ratio } from "./format.js";
import { measureOf } from "./games.js";
import { solverLabel } from "./markers.js";
import { aside, scatter } from "./plot.js";

/** @import { Series } from "./plot.js" */
/** @import { Contest, Solver } from "./types.js" */

/** @param {Solver} solver */
function describeVersion({ name, version, mean, interval, played, solved }) {
  const result =
    solved < played ? `failed on ${counted(played - solved, "board")}` : `mean ${average(mean)}`;
  return [name, version, interval ? `${result} (${range(interval)})` : result];
}

/** @param {Contest} contest */
export function versionHistory({ solvers }) {
  // A version with no place played other boards, so its mean does not compare.
  const placed = [...solvers.keys()].filter((index) => solvers[index].place !== null);
  placed.sort((a, b) => solvers[a].number - solvers[b].number);
  const families = [...new Set(solvers.map(({ family }) => family))];
  /** @type {Series[]} */
  const series = families.flatMap((family, order) => {
    const versions = placed.filter((index) => solvers[index].family === family);
    const dots = versions.map((id) => {
      const { number, isEliminated } = solvers[id];
      const { value, interval } = measureOf(solvers[id]);
      const x = number + aside(order, families.length) / 3;
      return isEliminated ? { id, x, y: null } : { id, x, y: value, interval };
    });
    const style = versions.find((index) => !solvers[index].isEarlier) ?? versions.at(-1);
    const describe = (/** @type {number} */ id) => describeVersion(solvers[id]);
    return style === undefined ? [] : { style, dots, describe, joined: true };
  });
  const labels = series.map(({ style }) =>
    html("span", { class: "chip" }, solverLabel({ name: solvers[style].family }, style)),
  );
  const plot = scatter({
    x: { title: "Version", kind: "whole", format: number },
    y:
      solvers[0].relative === null
        ? { title: "Mean score", format: number }
        : { title: "Relative score", format: ratio },
    series,
  });
  const hint = "Each build that has played these boards, with its 95% interval.";
  return card(
    "history",
    "History of versions",
    hint,
    html("div", { class: "toolbar" }, ...labels),
    plot,
  );
}
