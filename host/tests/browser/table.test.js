// The table of boards: its filters, its order, and the steps that Back undoes.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Bench } from "./bench.js";
import { choose, click, labelled, text, texts, travel, type } from "./reader.js";

const bench = new Bench();
after(() => bench.close());

bench.write(
  "game.toml",
  'name = "n"\ngoal = "higher"\ngenerate = "echo {seed}"\njudge = "cat {answer}"\n',
);
const solver = (name, script) => {
  bench.write(`plugins/${name}/solver.toml`, 'game = "n"\ncommand = "sh solve.sh"');
  bench.write(`plugins/${name}/solve.sh`, `read n; ${script}; echo Score = $((100 - n))`);
};
solver("early", "[ $n -le 2 ] && exit 1");
solver("late", "[ $n = 21 ] && exit 1; [ $n = 22 ] && { echo Invalid = no; exit; }");
solver("sound", ":");
bench.play("early", "late", "sound", "--boards", "n:1-22");
bench.play("sound", "--boards", "n:1", "--out", "sound");

const PAGE = "results/report.html";
const rows = (page) => texts(page, "#boards tbody th");

test("with “Failures only”, the table sorts by what it shows", () =>
  bench.visit(`${PAGE}#sort=sound`, async (page) => {
    await click(page, "#boards .check");
    assert.deepEqual(await rows(page), ["n:1", "n:2", "n:21", "n:22"]);
    assert.equal(await text(page, "#boards [aria-sort=ascending]"), "Board");
    await click(page, "#boards thead button", "late");
    assert.deepEqual(await rows(page), ["n:21", "n:22", "n:1", "n:2"]);
    await click(page, "#boards thead button", "late");
    assert.deepEqual(await rows(page), ["n:22", "n:21", "n:1", "n:2"]);
    await choose(page, "Show", "Lines");
    assert.deepEqual(await rows(page), ["n:22", "n:21", "n:1", "n:2"]);
  }));

test("a search is one step for Back, and so is the turn of a page", () =>
  bench.visit(PAGE, async (page) => {
    await click(page, labelled("Next page"));
    await page.focus(labelled("Find a board"));
    await type(page, "1", "7");
    await click(page, "#boards .check");
    const counts = [];
    for (let step = 0; step < 3; step++) {
      await travel(page, -1);
      counts.push(await text(page, ".pager .hint"));
    }
    assert.deepEqual(counts, ["1 board", "21–22 of 22 boards", "1–20 of 22 boards"]);
  }));

test("a table with no rows says why", async () => {
  await bench.visit(`${PAGE}#find=7`, async (page) => {
    assert.deepEqual(await texts(page, ".no-rows"), []);
    await click(page, "#boards .check");
    assert.equal(await text(page, ".no-rows"), "No board with a failure has “7” in its name.");
  });
  await bench.visit("sound/report.html#find=7", async (page) => {
    assert.equal(await text(page, ".no-rows"), "No board has “7” in its name.");
    await click(page, "#boards .check");
    assert.equal(await text(page, ".no-rows"), "No solver failed on any of these boards.");
  });
});
