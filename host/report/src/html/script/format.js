// Numbers as people read them.

/** @import { Interval } from "./types.js" */

const FORMATS = [0, 1, 2].map(
  (digits) =>
    new Intl.NumberFormat("en", { minimumFractionDigits: digits, maximumFractionDigits: digits }),
);
const PRECISE = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

/** @param {number | null} value */
export function number(value) {
  if (value === null) return "–";
  const format = Math.abs(value) < 1 ? PRECISE : FORMATS[Number.isInteger(value) ? 0 : 2];
  return format.format(value).replace("-", "−");
}

/** @param {number | null} value */
export function average(value) {
  if (value === null || Math.abs(value) < 1) return number(value);
  return FORMATS[1].format(value).replace("-", "−");
}

/** @param {number} value */
export function signed(value) {
  return (value > 0 ? "+" : "") + number(value);
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds >= 1 || seconds === 0) return `${PRECISE.format(seconds)} s`;
  return seconds >= 1e-3
    ? `${PRECISE.format(seconds * 1e3)} ms`
    : `${PRECISE.format(seconds * 1e6)} µs`;
}

/**
 * @param {Interval | null} interval
 * @param {(value: number) => string} format
 */
export function range(interval, format = average) {
  return interval ? interval.map((end) => format(end)).join(" to ") : "–";
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {boolean} lowerIsBetter */
export function direction(lowerIsBetter) {
  return lowerIsBetter ? "Lower is better." : "Higher is better.";
}

/** @param {number} value */
export function ratio(value) {
  return value.toFixed(4).replace("-", "−");
}

/**
 * The heading for the lengths of answers.
 * @param {"move" | "line"} unit
 */
export function lengths(unit) {
  return { move: "Moves", line: "Lines" }[unit];
}
