// Maps values to pixels, and picks round ticks.

import { longest, tickLabels } from "./format.js";

/**
 * @typedef {object} Axis
 * @property {string} title
 * @property {(value: number) => string} [format] writes a tick that has a unit, such as a time
 * @property {"linear" | "log" | "whole"} [kind] "whole" has ticks on whole numbers only
 * @property {boolean} [fromZero]
 * @property {number[]} [bounds] the least and the greatest value that there can be
 */

/** @typedef {{ value: number, label: string }} Tick */

/**
 * @typedef {object} Scale
 * @property {(value: number) => number} at the pixel of a value
 * @property {Tick[]} ticks
 */

/** The width of a character in a tick's label, in pixels. */
export const LETTER_WIDTH = 7;
/** The least distance between ticks, in pixels. */
const TICK_SPACING = { vertical: 30, horizontal: 60 };

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/**
 * The least and the greatest of some values, or 0 and 1 if there are none.
 * @param {number[]} values
 * @returns {[number, number]}
 */
export function extent(values) {
  if (values.length === 0) return [0, 1];
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/**
 * The multiples between `low` and `high` of a round step: 1, 2 or 5 times a power of ten.
 * @param {number} low
 * @param {number} high
 * @param {number} leastStep
 */
function roundTicks(low, high, leastStep) {
  const exponent = Math.floor(Math.log10(leastStep));
  const factor = [1, 2, 5].find((factor) => factor * 10 ** exponent >= leastStep) ?? 10;
  const step = factor * 10 ** exponent;
  const first = Math.ceil(low / step);
  const count = Math.max(0, Math.floor(high / step) - first + 1);
  // Parsing gives 0.3 where multiplying would give 0.30000000000000004.
  const tick = (/** @type {number} */ index) => Number(`${(first + index) * factor}e${exponent}`);
  return [...new Set(Array.from({ length: count }, (_, index) => tick(index)))];
}

/**
 * A scale that fits some values between two pixels.
 * @param {Axis} axis
 * @param {number[]} values
 * @param {number} from the pixel at the low end. If it is less than `to`, the axis is horizontal
 * @param {number} to
 * @returns {Scale}
 */
export function scale({ kind = "linear", format, fromZero, bounds }, values, from, to) {
  const warp = kind === "log" ? Math.log10 : Number;
  const [least, greatest] = extent(fromZero ? [0, ...values] : values).map(warp);
  const margin = Math.max(greatest * 0.05 - least * 0.05, kind === "whole" ? 0.5 : 0);
  const slack = margin || Math.abs(least) * 0.05 || 1;
  const low = Math.max(least - slack, -Number.MAX_VALUE);
  const high = Math.min(greatest + slack, Number.MAX_VALUE);
  // Halves, since the whole distance between two huge scores may overflow.
  const halfSpan = high / 2 - low / 2;
  const at = (/** @type {number} */ value) =>
    from + ((warp(value) / 2 - low / 2) / halfSpan) * (to - from);
  if (values.length === 0) return { at, ticks: [] };

  const ticksEvery = (/** @type {number} */ pixels) => {
    const count = Math.max(2, Math.abs(to - from) / pixels);
    const leastStep = Math.max((halfSpan / count) * 2, kind === "linear" ? 0 : 1);
    const ticks = roundTicks(low, high, leastStep)
      .map((tick) => (kind === "log" ? 10 ** tick : tick))
      .filter((tick) => !bounds || (tick >= bounds[0] && tick <= bounds[1]));
    const labels = format ? ticks.map((tick) => format(tick)) : tickLabels(ticks);
    return ticks.map((value, index) => ({ value, label: labels[index] }));
  };
  if (from > to) return { at, ticks: ticksEvery(TICK_SPACING.vertical) };
  const labels = ticksEvery(TICK_SPACING.horizontal).map(({ label }) => label);
  const labelWidth = (longest(labels) + 2) * LETTER_WIDTH;
  return { at, ticks: ticksEvery(Math.max(TICK_SPACING.horizontal, labelWidth)) };
}
