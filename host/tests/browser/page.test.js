// The page of a run of bundled solvers, used as a reader would use it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Bench, boardText, captions, choose, painted, press } from "./bench.js";

const bench = new Bench();
after(() => bench.close());

const PAGE = "results/report.html";
bench.play("crystal-greedy", "--boards", "crystal:1-2", "--time-limit", "1s");
const games = bench.play("protein-greedy", "protein-simple", "--boards", "protein-16:1-25");
const gameOf = (solver, board) =>
  games.find((game) => game.solver === solver && game.board === board);
const column = (page, number) =>
  page.locator(`#boards tbody tr > :nth-child(${number})`).allTextContents();

test("the ranking and the four plots show every solver and game", () =>
  bench.visit(PAGE, async (page) => {
    await painted(page);
    assert.deepEqual(await page.locator("#ranking .solver").allTextContents(), [
      "protein-greedy",
      "protein-simple",
    ]);
    assert.equal(await page.locator("#ranking .span").count(), 2);
    const dots = (plot) =>
      page
        .locator(`${plot} .dots`)
        .evaluateAll((paths) => paths.map((path) => path.getAttribute("d").match(/M/g).length));
    assert.deepEqual(await dots("#by-board"), [25, 25]);
    assert.deepEqual(await dots("#differences"), [25]);
    assert.deepEqual(await dots("#history"), [1, 1]);
    assert.equal((await dots("#by-time")).length, 2);
    await page.locator("#by-board").getByRole("button", { name: "protein-simple" }).click();
    await painted(page);
    assert.deepEqual(await dots("#by-board"), [25]);
  }));

test("the paired figures are those of `compare`", () =>
  bench.visit(PAGE, async (page) => {
    const compared = JSON.parse(
      bench.run(
        "compare",
        "protein-simple",
        "protein-greedy",
        "--boards",
        "protein-16:1-25",
        "--json",
      ),
    );
    const [mean, interval] = await page.locator("#differences dd").allTextContents();
    const shown = [mean, ...interval.split(" to ")].map((text) => Number(text.replace("−", "-")));
    [compared.mean_difference, ...compared.interval].forEach((value, at) =>
      assert.ok(Math.abs(value - shown[at]) < 0.006, `${value} is shown as ${shown[at]}`),
    );
  }));

test("the table sorts, turns its pages and finds a board", () =>
  bench.visit(PAGE, async (page) => {
    await choose(page, "Show", "Moves");
    const heading = page.locator("#boards thead").getByRole("button", { name: "protein-simple" });
    const moves = games
      .filter((game) => game.solver === "protein-simple")
      .map((game) => game.moves.length);
    moves.sort((a, b) => a - b);
    await heading.click();
    assert.deepEqual((await column(page, 3)).map(Number), moves.slice(0, 20));
    await heading.click();
    await page.getByLabel("Next page").click();
    assert.deepEqual((await column(page, 3)).map(Number), moves.slice(0, 5).reverse());
    await page.getByLabel("Find a board").fill(":17");
    assert.deepEqual(await column(page, 1), ["protein-16:17"]);
  }));

test("a result opens its replay, which steps, scrubs and plays", () =>
  bench.visit(PAGE, async (page) => {
    const { moves } = gameOf("protein-greedy", "protein-16:3");
    const at = (played) => [`${played} / ${moves.length} · next ${moves[played]}`];
    await page.locator("#boards tbody tr").nth(2).getByRole("button").first().click();
    assert.deepEqual(await captions(page), at(0));
    await press(page, "ArrowRight", "Shift+ArrowRight", "ArrowLeft");
    assert.deepEqual(await captions(page), at(10));
    await page.getByRole("slider").fill("30");
    await page.getByLabel("Step back").click();
    assert.deepEqual(await captions(page), at(29));
    await choose(page, "Speed", "200 moves/s");
    await press(page, "Space");
    await page.getByText("the end").waitFor();
    await press(page, "Home");
    assert.deepEqual(
      await boardText(page),
      bench.run("generate", "protein", "--seed", "3", "--size", "16").trim().split("\n"),
    );
  }));

test("a paired difference opens both games side by side, and a reload keeps them", () =>
  bench.visit(PAGE, async (page) => {
    const dots = page.locator("#differences .dots");
    const [x, y] = (await dots.getAttribute("d")).match(/[\d.]+/g).map(Number);
    await page.locator("#differences svg[role=img]").click({ position: { x, y } });
    await page.reload();
    const board = await page.getByLabel("Board", { exact: true }).locator(":checked").textContent();
    const gain = (name) =>
      gameOf("protein-simple", name).score - gameOf("protein-greedy", name).score;
    assert.ok(Math.abs(gain(board) - Math.min(...games.map((game) => gain(game.board)))) < 0.01);
    await press(page, "End");
    const lengths = ["protein-greedy", "protein-simple"].map(
      (solver) => gameOf(solver, board).moves.length,
    );
    assert.deepEqual(
      await captions(page),
      lengths.map((length) => `${length} / ${length} · the end`),
    );
  }));

test("each set fits a phone, in light and in dark", () =>
  bench.visit(
    PAGE,
    async (page) => {
      const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      assert.equal(await ground(), "rgb(11, 14, 20)");
      await page.getByLabel("Light or dark").click();
      assert.equal(await ground(), "rgb(245, 245, 242)");
      for (const name of ["crystal", "protein-16"]) {
        await page.getByRole("button", { name, exact: true }).click();
        await press(page, "+", "+");
        await painted(page);
        assert.equal(await page.title(), `${name} · boardbench`);
        assert.ok((await page.locator(".viewport canvas").boundingBox()).width > 360);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
      }
    },
    { viewport: { width: 360, height: 740 }, colorScheme: "dark" },
  ));
