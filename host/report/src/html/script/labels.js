// Rearranges names for a small screen, where menus and headings show only a name's start.

/** Names that start alike for this many characters look the same once they are cut short. */
const ALIKE = 11;
/** A name of this many characters is never cut. */
const ALWAYS_WHOLE = 14;
/** A name is split between words if that is at most this many characters before its difference. */
const LONGEST_SHARED_WORD = 8;
const SEPARATOR = /[[,@/ \-_.:]/;

/**
 * The number of characters with which all of the names start.
 * @param {string[]} names
 */
function sharedLength([first, ...others]) {
  let length = 0;
  while (length < first.length && others.every((name) => name[length] === first[length])) length++;
  return length;
}

/**
 * Splits each of some names that start alike into the start that they share and the rest.
 * @param {string[]} names
 * @returns {{ start: string, rests: string[] }}
 */
function splitAtDifference(names) {
  const shared = sharedLength(names);
  // Where one name is the start of the others, the split may fall at its very end.
  const isSeparator = (/** @type {number} */ index) =>
    names.every((name) => index === name.length || SEPARATOR.test(name[index]));
  for (let cut = shared; cut >= shared - LONGEST_SHARED_WORD; cut--) {
    if (!isSeparator(cut)) continue;
    const bare = names.map((name) => name.slice(cut).replace(/^[[,](.*)\]$|^[/ \-_.:]/, "$1"));
    const isDistinct = new Set(bare).size === new Set(names).size;
    const rests = isDistinct ? bare : names.map((name) => name.slice(cut));
    return { start: names[0].slice(0, cut), rests };
  }
  const characters = [...names[0].slice(0, shared)];
  const start = characters.slice(0, -3).join("");
  return { start: `${start}…`, rests: names.map((name) => `…${name.slice(start.length)}`) };
}

/**
 * Puts first what sets each name apart from those that start like it:
 * "long-solver-name-fast" becomes "fast · long-solver-name".
 * @param {string[]} names
 * @returns {string[]} in the same order
 */
function differenceFirst(names) {
  /** @type {Map<string, number[]>} */
  const groups = new Map();
  names.forEach((name, index) => {
    const start = name.slice(0, ALIKE);
    if (!groups.has(start)) groups.set(start, []);
    groups.get(start)?.push(index);
  });
  const labels = [...names];
  for (const indices of groups.values()) {
    const alike = indices.map((index) => names[index]);
    if (new Set(alike).size < 2 || alike.every((name) => name.length <= ALWAYS_WHOLE)) continue;
    const { start, rests } = splitAtDifference(alike);
    differenceFirst(rests).forEach((rest, at) => {
      labels[indices[at]] = rest ? `${rest} · ${start}` : start;
    });
  }
  return labels;
}

/**
 * Puts its number in the list before each label that would look like another once it is cut short.
 * That happens where names differ in two places that are far apart.
 * @param {string[]} labels
 */
function numberLookalikes(labels) {
  const starts = labels.map((label) => label.slice(0, ALWAYS_WHOLE));
  const repeated = new Set(
    starts.toSorted().filter((start, at, sorted) => start === sorted[at + 1]),
  );
  return labels.map((label, at) => (repeated.has(starts[at]) ? `${at + 1}. ${label}` : label));
}

/** Whether the screen is so small that menus and headings cut long names short. */
export function isScreenSmall() {
  return matchMedia("(width < 1000px)").matches;
}

/**
 * Names for menus and one-line headings. On a small screen, what tells them apart comes first.
 * @param {string[]} names
 */
export function lineLabels(names) {
  return isScreenSmall() ? numberLookalikes(differenceFirst(names)) : names;
}
