// Numbers as people read them: thousands grouped, with enough digits to tell them apart.

/** @typedef {(value: number | null) => string} Format writes a number, or a dash for null */

/** Numbers whose size is outside this range are written with an exponent. */
const POSITIONAL = { least: 1e-7, most: 1e19 };
/** The significant digits of a number that stands alone, unless its whole part has more. */
const USUAL_DIGITS = 6;
/** So many significant digits tell any two floating-point numbers apart. */
const MOST_DIGITS = 17;
/** Fractions that differ by less than this share of their size are sums taken in different orders. */
const ROUNDING_NOISE = 1e-13;
/** Tick labels of more characters than this get an exponent, if that makes them shorter. */
const LONGEST_TICK = 11;

/** @type {Map<string, Intl.NumberFormat>} */
const formatters = new Map();

/**
 * Writes a number with a cached `Intl.NumberFormat`, since making one is slow.
 * @param {number} value
 * @param {Intl.NumberFormatOptions} options
 */
function formatWith(value, options) {
  const key = JSON.stringify(options);
  const formatter = formatters.get(key) ?? new Intl.NumberFormat("en", options);
  formatters.set(key, formatter);
  // Adding 0 turns −0 into 0.
  return formatter
    .format(value + 0)
    .replaceAll("-", "−")
    .replace("E", "e");
}

/**
 * The exponent of a number's first digit: 2 for 345, and −3 for 0.002.
 * @param {number} value
 */
function magnitude(value) {
  return value === 0 ? 0 : Math.floor(Math.log10(Math.abs(value)));
}

/** @param {number} value */
function needsExponent(value) {
  return value !== 0 && (Math.abs(value) < POSITIONAL.least || Math.abs(value) >= POSITIONAL.most);
}

/**
 * @param {number} value
 * @param {number} digits the most significant digits to show
 */
function withExponent(value, digits) {
  if (value === 0) return "0";
  return formatWith(value, { notation: "scientific", maximumSignificantDigits: digits });
}

/**
 * Writes all of a number's whole part, and decimals up to a number of significant digits.
 * @param {number} value
 * @param {number} digits
 */
function withDigits(value, digits) {
  if (needsExponent(value)) return withExponent(value, digits);
  return formatWith(value, { maximumSignificantDigits: Math.max(digits, magnitude(value) + 1) });
}

/**
 * Writes a number that stands alone.
 * @type {Format}
 */
export function number(value) {
  return value === null ? "–" : withDigits(value, USUAL_DIGITS);
}

/**
 * Of the formats that `formatAt` makes for a precision from `least` up, the first that writes no
 * two different values alike.
 * @param {number[]} values
 * @param {number} least
 * @param {(value: number, precision: number) => string} formatAt
 * @returns {Format}
 */
function firstDistinct(values, least, formatAt) {
  const distinct = [...new Set(values)];
  const isEnough = (/** @type {number} */ precision) =>
    new Set(distinct.map((value) => formatAt(value, precision))).size === distinct.length;
  let precision = least;
  while (precision < MOST_DIGITS && !isEnough(precision)) precision++;
  return (value) => (value === null ? "–" : formatAt(value, precision));
}

/**
 * The values that are worth telling apart: of any that differ only by rounding noise, just one.
 * @param {(number | null)[]} values
 */
function withoutNoise(values) {
  const ascending = values.filter((value) => value !== null).sort((one, other) => one - other);
  return ascending.filter((value, index) => {
    const before = ascending[index - 1];
    if (index === 0 || (Number.isInteger(value) && Number.isInteger(before))) return true;
    return value - before > Math.abs(value) * ROUNDING_NOISE;
  });
}

/**
 * A format like `number`, with more digits if some of these scores would otherwise look equal.
 * @param {(number | null)[]} scores that the reader will compare, such as those on one board
 */
export function scoreFormat(scores) {
  return firstDistinct(withoutNoise(scores), USUAL_DIGITS, withDigits);
}

/**
 * The labels of an axis's ticks. They are all different, and as short as that allows.
 * @param {number[]} ticks
 */
export function tickLabels(ticks) {
  const positional = ticks.map(firstDistinct(ticks, USUAL_DIGITS, withDigits));
  if (longest(positional) <= LONGEST_TICK) return positional;
  const exponential = ticks.map(firstDistinct(ticks, 3, withExponent));
  return longest(exponential) < longest(positional) ? exponential : positional;
}

/**
 * The number of characters in the longest of some texts.
 * @param {string[]} texts
 */
export function longest(texts) {
  return texts.reduce((most, text) => Math.max(most, text.length), 0);
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds >= 1 || seconds === 0) return `${withDigits(seconds, 3)} s`;
  if (seconds >= 1e-3) return `${withDigits(seconds * 1e3, 3)} ms`;
  return `${withDigits(seconds * 1e6, 3)} µs`;
}

/**
 * Writes a share of the best score as a percentage. Only the best itself is 100%.
 * @param {number} share
 */
export function percentage(share) {
  const percent = share < 1 ? Math.min(share * 100, 99.99) : share * 100;
  return `${withDigits(percent, 4)}%`;
}

/**
 * Writes "1 board" or "1,200 boards".
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The sentence that says which values are the good ones.
 * @param {boolean} lowerIsBetter
 */
export function direction(lowerIsBetter) {
  return lowerIsBetter ? "Lower is better." : "Higher is better.";
}

/**
 * The heading of a column that holds the lengths of answers.
 * @param {"move" | "line"} unit
 */
export function lengthHeading(unit) {
  return { move: "Moves", line: "Lines" }[unit];
}
