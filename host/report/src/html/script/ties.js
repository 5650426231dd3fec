// Moves apart the points of a plot that fall on one place, so that none hides another.

import { clamp } from "./scale.js";

/** @import { Spot } from "./plot.js" */

/** The distance between tied points, in pixels. */
const TIE_SPACING = 8;
/** Up to this many tied points stand side by side. Of more, each series has one, with a count. */
const MOST_SIDE_BY_SIDE = 5;

/** More than the grid of places has in a column, so that a place's two indices make one number. */
const CELLS_IN_A_COLUMN = 1e8;
/** The width of a row of tied points, in pixels: what it may always take, and the most. */
const ROW_WIDTH = { least: 32, most: 96 };

/**
 * How wide a row of tied points may be without reaching the next value along the axis.
 * @param {Spot[]} spots
 */
function rowWidthLimit(spots) {
  const places = [...new Set(spots.map(({ x }) => Math.round(x)))].sort(
    (one, other) => one - other,
  );
  const gaps = places.slice(1).map((x, index) => x - places[index]);
  return clamp(Math.min(...gaps) / 2, ROW_WIDTH.least, ROW_WIDTH.most);
}

/**
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 * @returns {T[][]} the items that share a key, in the order in which the keys first appear
 */
function groupsOf(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

/**
 * Sets tied spots in a row about their place. Where several stay on one place, each gets the
 * number of them as its `stack`.
 * @param {Spot[]} spots
 * @param {object} frame
 * @param {number} frame.grain spots are tied if they round to one multiple of this many pixels
 * @param {number} frame.left the least pixel for a spot
 * @param {number} frame.right the greatest pixel for a spot
 */
export function spreadTies(spots, { grain, left, right }) {
  const placeOf = (/** @type {Spot} */ { x, y }) =>
    Math.round(x / grain) * CELLS_IN_A_COLUMN + Math.round(y / grain);
  const widest = rowWidthLimit(spots);
  // Most spots are alone, and sorting finds the others much faster than grouping them all would.
  const places = Float64Array.from(spots.map(placeOf)).sort();
  const shared = new Set(places.filter((place, index) => place === places[index + 1]));
  const crowded = spots.filter((spot) => shared.has(placeOf(spot)));
  for (const tied of groupsOf(crowded, placeOf)) {
    const isFew = tied.length <= MOST_SIDE_BY_SIDE;
    const stacks = isFew
      ? tied.map((spot) => [spot])
      : groupsOf(tied, (spot) => 2 * (spot.series.solver ?? -1) + Number(spot.isFailure));
    // A count needs more room than a marker.
    const most = Math.max(...stacks.map((stack) => stack.length));
    const spacing = most > 1 ? TIE_SPACING * (String(most).length + 1) : TIE_SPACING;
    const width = Math.min((stacks.length - 1) * spacing, widest);
    const start = clamp(tied[0].x - width / 2, left, right - width);
    stacks.forEach((stack, index) => {
      for (const spot of stack) {
        spot.x = start + (width * index) / Math.max(1, stacks.length - 1);
        spot.y = tied[0].y;
        spot.stack = stack.length;
      }
    });
  }
}
