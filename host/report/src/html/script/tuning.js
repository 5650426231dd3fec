// The cards of the latest searches for parameters, with each parameter's fitted curve.

import { card } from "./controls.js";
import { embedded, html, svg } from "./dom.js";
import { counted } from "./format.js";

/**
 * @typedef {object} CurvePoint
 * @property {string} value
 * @property {number} position from 0 to 1
 * @property {number} loss the share of the score that is lost against the best value
 * @property {number} margin half the width of the loss's interval
 * @property {number} failure_chance
 */

/**
 * @typedef {object} Effect
 * @property {string} name
 * @property {string} range
 * @property {boolean} is_choice
 * @property {string} best
 * @property {number} best_position
 * @property {number} importance
 * @property {boolean} has_effect
 * @property {CurvePoint[]} curve
 */

/**
 * @typedef {object} SearchResult
 * @property {string} name
 * @property {string} game
 * @property {number} games
 * @property {string} summary
 * @property {string[]} notes
 * @property {{ solver: string, boards: string | null, effects: Effect[] }[]} winners
 */

/** A curve's picture, and the part of it inside the axes. */
const CURVE_BOX = { width: 280, height: 150, left: 56, right: 268, top: 8, bottom: 126 };
/** A value that fails more often than this is marked, and its loss is not drawn. */
const FAILING = 0.5;
/** How many characters fit along a curve's axis. */
const AXIS_CHARACTERS = 32;

/** @param {number} share */
function sharePercent(share) {
  return `${Number((100 * share).toPrecision(2))}%`;
}

/**
 * The labels under a curve: each choice if there is room, or else the first and the last value.
 * @param {Effect} effect
 * @param {(position: number) => number} x
 */
function curveLabels({ is_choice, curve }, x) {
  const y = CURVE_BOX.bottom + 17;
  const hasRoom = curve.every(({ value }) => value.length * curve.length < AXIS_CHARACTERS);
  if (is_choice && hasRoom)
    return curve.map(({ value, position }) =>
      svg("text", { x: x(position), y, class: "middle" }, value),
    );
  const short = (/** @type {CurvePoint} */ { value }) =>
    value.length < AXIS_CHARACTERS / 2 ? value : `${value.slice(0, AXIS_CHARACTERS / 2 - 2)}…`;
  return [
    svg("text", { x: CURVE_BOX.left, y }, short(curve[0])),
    svg("text", { x: CURVE_BOX.right, y, class: "end" }, short(curve[curve.length - 1])),
  ];
}

/**
 * A mark for each value of a curve, with its figures as a tooltip.
 * @param {Effect} effect
 * @param {(position: number) => number} x
 * @param {(loss: number) => number} y
 */
function curveMarks({ is_choice, curve }, x, y) {
  return curve.flatMap(({ value, position, loss, margin, failure_chance }) => {
    const cx = x(position);
    if (failure_chance > FAILING) {
      const tip = svg("title", {}, `${value} fails in ${sharePercent(failure_chance)} of games`);
      return [
        svg("path", { class: "fails", d: `M${cx - 3},${CURVE_BOX.bottom - 3}l6,6m0,-6l-6,6` }, tip),
      ];
    }
    const tip = svg("title", {}, `${value} loses ${sharePercent(loss)} ± ${sharePercent(margin)}`);
    const dot = svg("circle", { cx, cy: y(loss), r: is_choice ? 4 : 2 }, tip);
    if (!is_choice) return [dot];
    return [
      svg("path", { class: "whiskers", d: `M${cx},${y(loss - margin)}V${y(loss + margin)}` }),
      dot,
    ];
  });
}

/**
 * One parameter's curve.
 * @param {Effect} effect
 * @param {number} depth the loss at the foot of the picture
 */
function fittedCurve(effect, depth) {
  const { width, height, left, right, top, bottom } = CURVE_BOX;
  const inset = effect.is_choice ? (right - left) / effect.curve.length / 2 : 0;
  const x = (/** @type {number} */ position) =>
    left + inset + position * (right - left - 2 * inset);
  const y = (/** @type {number} */ loss) =>
    top + (bottom - top) * Math.min(1, Math.max(0, (loss / depth + 0.1) / 1.1));
  const solved = effect.curve.filter((point) => point.failure_chance <= FAILING);
  const trace = (/** @type {number} */ side) =>
    solved.map((point) => `${x(point.position)},${y(point.loss + side * point.margin)}`);
  const worst = effect.has_effect
    ? `the worst value loses ${sharePercent(effect.importance)}`
    : "no effect was seen";
  const picture = svg(
    "svg",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `${effect.name}: ${worst}` },
    ...[0, depth / 2, depth].flatMap((loss) => [
      svg("path", { class: "grid", d: `M${left},${y(loss)}H${right}` }),
      svg("text", { x: left - 6, y: y(loss) + 4, class: "end" }, sharePercent(-loss)),
    ]),
    !effect.is_choice &&
      svg("polygon", { class: "band", points: [...trace(1), ...trace(-1).reverse()].join(" ") }),
    !effect.is_choice && svg("polyline", { class: "line", points: trace(0).join(" ") }),
    svg("path", { class: "level", d: `M${x(effect.best_position)},${top}V${bottom}` }),
    ...curveMarks(effect, x, y),
    ...curveLabels(effect, x),
  );
  return html(
    "figure",
    { class: "plot" },
    html("figcaption", {}, html("code", {}, `${effect.name}=${effect.best}`)),
    html("p", { class: "hint" }, `In ${effect.range}, ${worst}.`),
    picture,
  );
}

/**
 * A winner's curves, the most important first. They share one scale, so that they can be compared.
 * @param {SearchResult["winners"][number]} winner
 */
function winnerCurves({ solver, boards, effects }) {
  const solved = effects.flatMap(({ curve }) =>
    curve.filter((point) => point.failure_chance <= FAILING),
  );
  const depth = Math.max(...solved.map(({ loss, margin }) => loss + margin), 0) || 0.01;
  const sorted = effects.toSorted((a, b) => b.importance - a.importance);
  return [
    html("h3", {}, boards && `${boards}: `, html("code", {}, solver)),
    html("div", { class: "curves" }, ...sorted.map((effect) => fittedCurve(effect, depth))),
  ];
}

/**
 * A card for each of the latest searches.
 * @param {string} [game] leaves out the searches of other games
 */
export function searchCards(game) {
  const searches = /** @type {SearchResult[]} */ (embedded("searches") ?? []);
  const shown = searches.filter((search) => game === undefined || search.game === game);
  return shown.map(({ name, games, summary, notes, winners }, index) => {
    const section = card(
      `tuning-${index + 1}`,
      `Tuning of ${name}`,
      `Fitted to ${counted(games, "game")}: the change in score as one parameter leaves its best ` +
        "value, with a 95% interval. A cross marks values that fail.",
      html("p", {}, html("strong", {}, summary)),
      ...notes.map((note) => html("p", { class: "caveat" }, note)),
      ...winners.flatMap(winnerCurves),
    );
    section.classList.add("tuning");
    return section;
  });
}
