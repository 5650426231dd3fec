// Keeps the view in the page's address, so that it outlives a reload and Back can return to it.
// Each part of the page recalls its own keys when it is built, and remembers them as they change.

/** @typedef {Record<string, string | string[] | number | false | undefined>} Entries */

/**
 * The token bucket that limits changes of address. Browsers refuse more than about 100 in 10 s,
 * which a replay would make. Some tokens are reserved for new views, which must be written before
 * the page scrolls to them.
 */
const BUCKET = { size: 50, reserved: 10, millisecondsEach: 250 };

let entries = new URLSearchParams(location.hash.slice(1));
const writer = { isDue: false, isNewView: false, tokens: BUCKET.size, refilledAt: 0, timer: 0 };

/** Writes the remembered view to the address bar, now or as soon as the bucket allows. */
function writeAddress() {
  if (!writer.isDue) return;
  const earned = (performance.now() - writer.refilledAt) / BUCKET.millisecondsEach;
  writer.tokens = Math.min(writer.tokens + earned, BUCKET.size);
  writer.refilledAt = performance.now();
  clearTimeout(writer.timer);
  if (writer.tokens < 1 + (writer.isNewView ? 0 : BUCKET.reserved)) {
    writer.timer = setTimeout(writeAddress, BUCKET.millisecondsEach);
    return;
  }
  writer.tokens--;
  const address = `#${entries}`.replace(/%(2C|2F|3A|40)/g, decodeURIComponent);
  const isPushed = writer.isNewView && address !== location.hash;
  history[isPushed ? "pushState" : "replaceState"]("visited", "", address);
  writer.isDue = writer.isNewView = false;
}

/**
 * The value of a key in the address, or null.
 * @param {string} key
 */
export function recall(key) {
  return entries.get(key);
}

/**
 * Every value of a key that the address may repeat.
 * @param {string} key
 */
export function recallAll(key) {
  return entries.getAll(key);
}

/**
 * @param {string} key
 * @returns {number | undefined} nothing unless the address has a whole number from 0 up
 */
export function recallCount(key) {
  return /^\d+$/.test(recall(key) ?? "") ? Number(recall(key)) : undefined;
}

/**
 * Changes the present view. A key with no value leaves the address.
 * @param {Entries} changes
 */
export function remember(changes) {
  for (const [key, value] of Object.entries(changes)) {
    entries.delete(key);
    if (value || value === 0) [value].flat().forEach((one) => entries.append(key, String(one)));
  }
  queueMicrotask(writeAddress);
  writer.isDue = true;
}

/** Makes what is remembered next a view of its own, from which Back returns to the present one. */
export function beginView() {
  writer.isNewView = true;
}

/** Drops every key, so that each part of the page starts from its defaults. */
export function forgetAll() {
  entries = new URLSearchParams();
}

/**
 * Calls back now, and whenever the reader goes back or forward or edits the address.
 * @param {(isLink: boolean) => void} show is told whether the address is new to this browser tab
 */
export function onAddress(show) {
  addEventListener("popstate", () => {
    entries = new URLSearchParams(location.hash.slice(1));
    writer.isDue = writer.isNewView = false;
    show(history.state === null);
  });
  show(history.state === null);
}
