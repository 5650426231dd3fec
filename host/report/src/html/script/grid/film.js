// Reads a replay's frames, which the host wrote as changes (see film.rs), and winds through them.

/** @import { Beams, Mark, Picture, Replay } from "../types.js" */

const FIRST_DIGIT = 63;
const DIGIT_BASE = 32;

/** Reads whole numbers of five bits a character, lowest first. The sixth bit says that more follow. */
class Digits {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
    this.at = 0;
  }

  natural() {
    for (let value = 0, weight = 1; ; weight *= DIGIT_BASE) {
      const digit = this.text.charCodeAt(this.at++) - FIRST_DIGIT;
      value += (digit % DIGIT_BASE) * weight;
      if (!(digit >= DIGIT_BASE)) return value;
    }
  }

  signed() {
    const value = this.natural();
    return value % 2 ? -(value + 1) / 2 : value / 2;
  }

  /**
   * Reads a count, and then that many entries.
   * @template T
   * @param {() => T} read
   */
  list(read) {
    return Array.from({ length: this.natural() }, read);
  }
}

/**
 * @param {Digits} digits
 * @param {number} width
 * @returns {[number, Beams]}
 */
function readBeams(digits, width) {
  const cell = digits.natural();
  const style = digits.natural();
  const paths = digits.list(() => {
    const start = { x: cell % width, y: Math.floor(cell / width) };
    let { x, y } = start;
    return [
      start,
      ...digits.list(() => ({ x: (x += digits.signed()), y: (y += digits.signed()) })),
    ];
  });
  return [cell, { style, paths }];
}

/**
 * @param {Digits} digits
 * @returns {Mark}
 */
function readMark(digits) {
  const kind = /** @type {const} */ (["shade", "next", "fault"])[digits.natural()];
  const [x, y, width, height] = [0, 0, 0, 0].map(() => digits.natural());
  return { kind, x, y, width, height };
}

/**
 * Reads the next frame, and makes its changes to the picture.
 * @param {Digits} digits
 * @param {Picture} picture
 * @returns {() => void} undoes those changes
 */
function applyFrame(digits, picture) {
  const { at } = digits;
  const { cells, beams, marks, gauges } = picture;
  digits.natural(); // The moves since the last frame, which `skipped` has already told.
  let cell = 0;
  const oldRuns = digits.list(() => {
    const first = (cell += digits.natural());
    const looks = cells.slice(first, first + digits.natural());
    while (cell < first + looks.length) cells[cell++] = digits.natural();
    return { first, looks };
  });
  const oldBeams = digits.list(() => {
    const [source, shone] = readBeams(digits, picture.width);
    const old = beams.get(source) ?? { style: 0, paths: [] };
    beams.set(source, shone);
    return { source, old };
  });
  picture.marks = digits.list(() => readMark(digits));
  picture.gauges = digits.list(() => digits.signed());
  return () => {
    digits.at = at;
    for (const { first, looks } of oldRuns) cells.set(looks, first);
    for (const { source, old } of oldBeams) beams.set(source, old);
    Object.assign(picture, { marks, gauges });
  };
}

/** A film's picture at one of its frames, which can be wound forward and back. */
export class Playback {
  /** @param {Replay} replay */
  constructor({ film: { width, height, frames, next }, skipped }) {
    this.skipped = skipped;
    this.digits = new Digits(frames);
    this.moves = next.split("\n").slice(0, -1);
    /** @type {(() => void)[]} one for each frame that the picture has been through */
    this.undo = [];
    const cells = new Uint8Array(width * height);
    /** @type {Picture} */
    this.picture = { width, height, cells, beams: new Map(), marks: [], gauges: [] };
  }

  /** The move that the current frame marks, or "" if there is none. */
  get markedMove() {
    return this.moves[this.undo.length - 1];
  }

  /**
   * Winds to the position after some moves, or to the nearest before it that the film has.
   * @param {number} played
   */
  seek(played) {
    const { start, end } = this.skipped;
    const lost = Math.max(0, Math.min(played + 1, end) - start);
    const frames = Math.min(played - lost + 1, this.moves.length);
    while (this.undo.length > frames) this.undo.pop()?.();
    while (this.undo.length < frames) this.undo.push(applyFrame(this.digits, this.picture));
  }
}
