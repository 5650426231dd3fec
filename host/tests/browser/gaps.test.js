// Runs and published scores: the table by board, the performance profile, and plots as files.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Bench, PHONE } from "./bench.js";
import { click, scrollTo, text, texts, type } from "./reader.js";

const bench = new Bench();
after(() => bench.close());

const GAME = 'name = "n"\ngoal = "lower"\ngenerate = "echo {seed}"\njudge = "cat {answer}"\n';
bench.write("game.toml", `${GAME}best_known = "best.csv"`);
bench.write("best.csv", "1,100\n2,200\n3,400");
const solver = (name, score) => {
  bench.write(`plugins/${name}/solver.toml`, 'game = "n"\ncommand = "sh solve.sh"');
  bench.write(`plugins/${name}/solve.sh`, `read n; echo Score = $((${score}))`);
};
solver("near", "100 * n");
solver("noisy", "100 * n + 10 + $(printf %s $BOARDBENCH_SEED | tail -c 1)");
solver("below", "0 - n");
const plays = bench.play("near", "noisy", "--boards", "n:1-3", "--runs", "4");
bench.write("game.toml", GAME);
bench.play("near", "below", "--boards", "n:1-3", "--out", "negative");

const PAGE = "results/report.html";

test("the table by board has the mean of the runs, and its gap to the published score", () =>
  bench.visit(PAGE, async (page) => {
    const runs = plays.filter(({ solver, board }) => solver === "noisy" && board === "n:1");
    const mean = runs.reduce((sum, { score }) => sum + score, 0) / runs.length;
    const cells = await texts(page, "#gaps tbody:first-of-type tr:last-child td");
    assert.deepEqual([cells[0], cells[4], cells[5]], ["4", "100", `${(mean - 100).toFixed(2)}%`]);
    assert.equal(await text(page, "#gaps tfoot tr:first-child td:last-child"), "−8.33%");
    assert.ok((await texts(page, "#ranking thead th")).includes("Of published"));
    assert.match(await text(page, "#ranking"), /near beats the published score on n:3 /);
    assert.equal((await texts(page, "#boards tbody th")).length, 3);
    assert.equal(await text(page, "#boards tbody tr:first-child td:last-child"), String(mean));
  }));

test("the profile counts the boards within each gap", () =>
  bench.visit(PAGE, async (page) => {
    await scrollTo(page, "#profile");
    await page.$eval("#profile .plot > svg", (plot) => plot.focus());
    await type(page, "Home");
    assert.equal(await text(page, "#profile .tip :last-child"), "within −25% on 1 of 3 boards");
    assert.equal((await texts(page, "#profile .plot .line")).length, 2);
  }));

test("a saved plot is light, has its key, and needs nothing of the page", () =>
  bench.visit(PAGE, async (page) => {
    await page.evaluate(() => {
      HTMLAnchorElement.prototype.click = function () {
        window.saved = { name: this.download, address: this.href };
      };
    });
    await click(page, "#profile .save");
    const { name, address } = await page.evaluate(() => window.saved);
    const file = decodeURIComponent(address.slice(address.indexOf(",") + 1));
    assert.equal(name, "n-profile.svg");
    assert.match(file, /^<svg xmlns="http:\/\/www.w3.org\/2000\/svg"/);
    assert.match(file, />near<\/text>.*>noisy<\/text>/);
    assert.ok(file.includes('stroke="rgb(31, 111, 214)"'));
    assert.doesNotMatch(file, /var\(|light-dark|currentcolor|class=/i);
  }));

test("on a phone the table scrolls inside its card", () =>
  bench.visit(
    PAGE,
    async (page) => {
      const width = await page.evaluate(() => document.documentElement.scrollWidth);
      assert.ok(width <= PHONE.width, `${width}`);
    },
    PHONE,
  ));

test("where a score is negative, no solver has a share of the best", () =>
  bench.visit("negative/report.html", async (page) => {
    assert.deepEqual(await texts(page, "#ranking tbody td:nth-last-child(3)"), ["–", "–"]);
  }));
