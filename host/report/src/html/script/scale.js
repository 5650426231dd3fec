// Maps values to pixels, and picks round ticks.

/**
 * @typedef {object} Axis
 * @property {string} title
 * @property {(value: number) => string} format
 * @property {"linear" | "log" | "whole"} [kind] "whole" has ticks on whole numbers only
 * @property {boolean} [fromZero]
 * @property {number[]} [bounds] the least and the greatest value that there can be
 * @property {number} [room] the pixels that a tick's label needs
 */

/** @typedef {{ at: (value: number) => number, ticks: number[] }} Scale */

/**
 * @param {number} value
 * @param {number} least
 * @param {number} most
 */
export function clamp(value, least, most) {
  return Math.max(least, Math.min(value, most));
}

/**
 * The least and the greatest of some values.
 * @param {number[]} values
 * @returns {[number, number]}
 */
export function extent(values) {
  if (values.length === 0) return [0, 1];
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/**
 * @param {number} low
 * @param {number} high
 * @param {number} most
 * @param {number} finest
 */
function roundTicks(low, high, most, finest) {
  const rough = Math.max((high - low) / most, finest);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(low / step);
  const count = Math.max(0, Math.floor(high / step) - first + 1);
  return Array.from({ length: count }, (_, index) => (first + index) * step + 0);
}

/**
 * @param {Axis} axis
 * @param {number[]} values all that must fit
 * @param {number} from the pixel of the least value
 * @param {number} to
 * @returns {Scale}
 */
export function scale({ kind = "linear", room = 30, fromZero, bounds }, values, from, to) {
  const warp = kind === "log" ? Math.log10 : Number;
  const [least, greatest] = extent(fromZero ? [0, ...values] : values).map(warp);
  const slack =
    Math.max((greatest - least) * 0.05, kind === "whole" ? 0.5 : 0) || Math.abs(least) * 0.05 || 1;
  const [low, high] = [least - slack, greatest + slack];
  const most = Math.max(2, Math.abs(to - from) / room);
  const at = (/** @type {number} */ value) =>
    from + ((warp(value) - low) / (high - low)) * (to - from);
  const round = values.length > 0 ? roundTicks(low, high, most, kind === "linear" ? 0 : 1) : [];
  const ticks = kind === "log" ? round.map((exponent) => 10 ** exponent) : round;
  return { at, ticks: ticks.filter((tick) => !bounds || (tick >= bounds[0] && tick <= bounds[1])) };
}
