// The page of a game with a measure, features and counters. A board is its seed, and an answer is
// its own score.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Bench, PHONE } from "./bench.js";
import { boxes, choose, chosen, click, dots, reload, text, texts, withAll } from "./reader.js";

const bench = new Bench();
after(() => bench.close());

const PAGE = "results/report.html";
bench.write("generate.sh", "echo $1 $(($1 % 3))");
bench.write("judge.sh", 'echo Score = $(cat "$1")');
for (const [name, script] of [
  ["large", 'echo "iters = $((100 - n))" >&2; echo $((n <= 9 ? 10 : 100000))'],
  ["small", "echo $((n <= 9 ? 20 : 99000))"],
]) {
  bench.write(`plugins/${name}/solver.toml`, 'game = "echo"\ncommand = "sh solve.sh"');
  bench.write(`plugins/${name}/solve.sh`, `read n kind; ${script}`);
}

/** Plays both solvers, and returns what `compare` finds with `small` as B. */
function playBy(measure) {
  const keys = { name: "echo", goal: "higher", measure, seeds: "1-12", time_limit: "60s" };
  const commands = { generate: "sh generate.sh {seed}", judge: "sh judge.sh {answer}" };
  const lines = Object.entries({ ...keys, ...commands, features: ["<b>n", "kind"] }).map(
    ([key, value]) => `${key} = ${JSON.stringify(value)}`,
  );
  bench.write("game.toml", lines.join("\n"));
  return JSON.parse(bench.run("compare", "large", "small", "--json"));
}

const counts = async (page, plot) => (await dots(page, `${plot} .dots`)).map((path) => path.length);

for (const [measure, title, values] of [
  ["rank", "mean rank", ["1.25", "1.75"]],
  ["relative", "relative score", ["0.9975", "0.6250"]],
])
  test(`the ranking and the pair go by ${title}, as compare does`, () => {
    const compared = playBy(measure);
    return bench.visit(PAGE, async (page) => {
      assert.deepEqual(await texts(page, "#ranking .solver"), ["small", "large"]);
      assert.match(await text(page, "#ranking .hint"), new RegExp(`^By ${title}`));
      const first = (cells) => cells.map((cell) => cell.firstChild.textContent);
      assert.deepEqual(await withAll(page, "#ranking td.mean + .mean", first), values);
      assert.equal(await text(page, "#differences dt"), `Difference in ${title}`);
      const shown = Number((await text(page, "#differences dd")).replace("−", "-"));
      assert.ok(Math.abs(shown - compared.measure_difference) < 0.001, String(shown));
      assert.equal(await text(page, "#differences .verdict"), compared.summary);
    });
  });

test("any feature or counter is plotted against score or time, and the choice is kept", () => {
  playBy("relative");
  return bench.visit(PAGE, async (page) => {
    const options = await withAll(page, "#by-number option", (all) =>
      all.map((option) => option.text),
    );
    assert.deepEqual(options.slice(0, 3), ["<b>n", "kind", "iters (counter)"]);
    assert.deepEqual(await counts(page, "#by-number"), [12, 12]);
    await choose(page, "Across", "iters (counter)");
    await choose(page, "Up", "Share of best known");
    await reload(page);
    assert.deepEqual(await chosen(page, "Across"), ["iters (counter)"]);
    const [points, ...others] = await dots(page, "#by-number .dots");
    assert.deepEqual([points.length, others], [12, []]);
    // The first board has the most iterations and half the best score, and the last has the best.
    assert.ok(points[0].x > points[11].x && points[0].y > points[11].y);
    await choose(page, "Up", "Time");
    await reload(page);
    assert.ok((await texts(page, "#by-number .title")).includes("Time"));
  });
});

test("the page says that a plot's counter is gone", () => {
  playBy("relative");
  return bench.visit(`${PAGE}#by-number-x=depth (counter)`, async (page) =>
    assert.deepEqual(await texts(page, ".notice p"), [
      "depth (counter) is no longer here, so its plot shows <b>n.",
    ]),
  );
});

test("a lone solver's plots fill their rows, and no share passes 100%", () => {
  playBy("relative");
  bench.play("large", "--out", "alone");
  return bench.visit("alone/report.html", async (page) => {
    const [main] = await boxes(page, "main");
    const cards = await boxes(page, ".card");
    for (const { top } of cards)
      assert.ok(cards.some((card) => card.top === top && card.right === main.right));
    await choose(page, "Up", "Share of best known");
    assert.equal((await texts(page, "#by-number text.end:not(.title)")).at(-1), "100%");
  });
});

test("each board bears its winner's marker, on a phone too", () => {
  playBy("relative");
  return bench.visit(
    PAGE,
    async (page) => {
      assert.deepEqual(await texts(page, "#winners .figures div"), [
        "small9 boards",
        "large3 boards",
      ]);
      const [large, small] = await dots(page, "#winners .dots");
      assert.ok(small.every(({ x, y }) => large.every((other) => x < other.x && y < other.y)));
      assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"));
      await click(page, "#winners button", "small");
      assert.deepEqual(await counts(page, "#winners"), []);
    },
    PHONE,
  );
});
