// Plots and figures that must not mislead: tied points, failures, many solvers, and scores of any
// size. A board is its seed, and an answer is its own score.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Bench, PHONE } from "./bench.js";
import {
  boxes,
  choose,
  chosen,
  click,
  colours,
  dots,
  scrollTo,
  text,
  texts,
  typeAddress,
} from "./reader.js";

const bench = new Bench();
after(() => bench.close());

bench.write(
  "game.toml",
  `name = "echo"\ngoal = "higher"\nmeasure = "mean"\nfeatures = ["kind", "_"]\ngenerate = "sh board.sh {seed}"
   judge = "cat {answer}"\nscore_pattern = '(\\S+)'\n`,
);
bench.write("board.sh", "echo $(($1 > 2)) $1");

/** Writes a solver for each script, in which `$n` is the seed, and plays them all. */
function playScripts(scripts, boards, out) {
  for (const [name, script] of Object.entries(scripts)) {
    bench.write(`plugins/${name}/solver.toml`, 'game = "echo"\ncommand = "sh solve.sh"');
    bench.write(`plugins/${name}/solve.sh`, `read kind n; ${script}`);
  }
  bench.play(...Object.keys(scripts), "--boards", boards, "--out", out);
  return `${out}/report.html`;
}

// Two boards are of kind 0 and eight of kind 1, and on each kind nearly all scores are equal.
const TIES = playScripts(
  { steady: "echo 5", shaky: 'echo "steps = 3" >&2; [ $n = 10 ] && exit 1; echo 5' },
  "echo:1-10",
  "ties",
);

test("points with equal values stand side by side, or carry their count", () =>
  bench.visit(TIES, async (page) => {
    await scrollTo(page, "#by-number");
    const points = (await dots(page, "#by-number .dots")).flat();
    points.sort((one, other) => one.x - other.x);
    assert.equal(points.length, 4 + 2);
    assert.ok(points.every(({ x }, index) => index === 0 || x - points[index - 1].x >= 7));
    assert.deepEqual(await texts(page, "#by-number .count"), ["8", "7"]);
    const reached = [];
    for (const { x, y } of points.slice(0, 4)) {
      await page.mouse.move(Math.round(x), Math.round(y));
      reached.push(await text(page, "#by-number .tip div"));
    }
    assert.equal(new Set(reached).size, 4);
  }));

test("a plot of time says that lower is faster, and draws a failure as a cross", () =>
  bench.visit(TIES, async (page) => {
    assert.match(await text(page, "#by-number .hint"), /^Higher is better/);
    await choose(page, "Up", "Time");
    assert.match(await text(page, "#by-number .hint"), /^Lower is faster/);
    await scrollTo(page, "#by-number");
    const [[cross, ...others]] = await dots(page, "#by-number .failures");
    assert.deepEqual(others, []);
    await page.mouse.move(Math.round(cross.x), Math.round(cross.y));
    assert.match(await text(page, "#by-number .tip"), /^shaky on echo:10.*Time.*✕ crash/);
  }));

test("a plot with nothing to show says why", () =>
  bench.visit(`${TIES}#by-number-x=steps&by-number-off=shaky`, async (page) => {
    assert.match(await text(page, "#by-number .empty"), /^No game .* has steps/);
    await click(page, "#winners button", "shaky");
    assert.match(await text(page, "#winners .empty"), /at least two solvers/);
    for (const name of ["steady", "shaky"]) await click(page, "#by-board button", name);
    assert.match(await text(page, "#by-board .empty"), /switched off/);
  }));

test("among many solvers, a failure's cross has a colour and a lane that are its solver's alone", () => {
  const scripts = Array.from({ length: 14 }, (_, index) => [`s${index}`, `echo ${99 - index}`]);
  for (const index of [12, 13]) scripts[index][1] = `[ $n = 1 ] && exit 1; ${scripts[index][1]}`;
  return bench.visit(playScripts(Object.fromEntries(scripts), "echo:1-2", "many"), async (page) => {
    const key = await colours(page, "#by-board .chip .marker");
    assert.equal(new Set(key).size, 14);
    assert.deepEqual(await colours(page, "#by-board .failures"), [key[13], key[12]]);
    assert.deepEqual(await colours(page, "#by-board .lane-head"), [key[12], key[13]]);
    const crosses = (await dots(page, "#by-board .failures")).flat();
    const heads = (await dots(page, "#by-board .lane-head")).flat().reverse();
    assert.notEqual(crosses[0].y, crosses[1].y);
    crosses.forEach(({ y }, index) => assert.equal(y, heads[index].y));
  });
});

test("the replay opens on a board where its two solvers differ", () => {
  // The third solver is furthest from the others on the boards where those two tie.
  const scripts = {
    first: "echo 100",
    twin: "echo 100 ",
    second: "echo $((n == 30 ? 99 : 100))",
    third: "echo $n",
  };
  return bench.visit(playScripts(scripts, "echo:1-30", "opening"), async (page) => {
    assert.deepEqual(await chosen(page, "Board", "Beside"), ["echo:30", "second"]);
    assert.deepEqual(await texts(page, ".outcome b"), ["100", "99"]);
  });
});

test("scores of any size are told apart, with thousands grouped, on a phone too", async () => {
  const cases = [
    { scores: ["0.000021", "0.00002"], means: ["0.0000210", "0.0000200"] },
    { scores: ["0.949", "0.851"], means: ["0.949", "0.851"] },
    { scores: ["1,234.56782", "1,234.56781"], means: ["1,234.56782", "1,234.56781"] },
    { scores: ["1,000,000,000,000,000,000", "999,999,999,000,000,000"] },
    { played: ["0.30000000000000004", "0.3"], scores: ["0.3", "0.3"], means: ["0.300", "0.300"] },
    { scores: ["1e308", "−1e308"], means: ["1.000e308", "−1.000e308"] },
  ];
  // Each case is played under a seed of its own, which gives it a tab.
  cases.forEach(({ scores, played = scores }, index) => {
    const typed = played.map((score) => score.replaceAll(",", "").replace("−", "-"));
    const solvers = typed.map((score) => `exec:echo ${score}`);
    bench.play(...solvers, "--boards", "echo:1", "--seed", `${index + 1}`, "--out", "sizes");
  });
  const look = async (page) => {
    for (const [index, { scores, means = scores }] of cases.entries()) {
      await typeAddress(page, `#set=echo --seed ${index + 1}`);
      assert.deepEqual(await texts(page, "#ranking td.mean"), means);
      assert.deepEqual(await texts(page, "#boards .result"), [`★ ${scores[0]}`, scores[1]]);
      assert.deepEqual(await texts(page, ".outcome b"), scores);
      const ticks = await texts(page, "#by-board text.end:not(.title)");
      assert.ok(ticks.length > 1 && new Set(ticks).size === ticks.length, `${ticks}`);
      const [left, right] = await boxes(page, "#boards .result");
      assert.ok(left.right <= right.left);
      assert.doesNotMatch(await page.$eval("main", (main) => main.innerHTML), /NaN|Infinity/);
      assert.ok(await page.$eval("html", (root) => root.scrollWidth <= root.clientWidth));
    }
  };
  await bench.visit("sizes/report.html", look, PHONE);
});
