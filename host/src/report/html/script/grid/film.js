// Reads a replay's frames, which the host wrote as changes (see film.rs), and winds through them.

/** @import { Beams, Mark, Picture, Replay } from "../types.js" */

const FIRST_DIGIT = 63;
const DIGIT_BASE = 32;

/** Whole numbers, five bits a character, lowest first; the sixth bit says that more follow. */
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
   * A count, then that many entries.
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
 * @param {Digits} digits
 * @param {Picture} picture
 */
function applyFrame(digits, picture) {
  digits.natural(); // The moves since the last frame, which `skipped` has already told.
  for (let runs = digits.natural(), cell = 0; runs > 0; runs--) {
    cell += digits.natural();
    for (const end = cell + digits.natural(); cell < end;) picture.cells[cell++] = digits.natural();
  }
  for (const [cell, beams] of digits.list(() => readBeams(digits, picture.width))) {
    picture.beams.set(cell, beams);
  }
  picture.marks = digits.list(() => readMark(digits));
  picture.gauges = digits.list(() => digits.signed());
}

export class Playback {
  /** @param {Replay} replay */
  constructor({ film, skipped }) {
    this.film = film;
    this.skipped = skipped;
    this.digits = new Digits(film.frames);
    this.moves = film.next.split("\n").slice(0, -1);
    this.frame = -1;
    this.picture = this.blank();
  }

  /** @returns {Picture} */
  blank() {
    const { width, height } = this.film;
    const cells = new Uint8Array(width * height);
    return { width, height, cells, beams: new Map(), marks: [], gauges: [] };
  }

  /** The move that the current frame marks, or "" if there is none. */
  get markedMove() {
    return this.moves[this.frame];
  }

  /**
   * Winds to the position after some moves, or to the nearest before it that the film has.
   * @param {number} played
   */
  seek(played) {
    const { start, end } = this.skipped;
    const lost = Math.max(0, Math.min(played + 1, end) - start);
    const frame = Math.min(played - lost, this.moves.length - 1);
    if (frame < this.frame) {
      this.digits.at = 0;
      this.frame = -1;
      this.picture = this.blank();
    }
    for (; this.frame < frame; this.frame++) applyFrame(this.digits, this.picture);
  }
}
