// The page of a run of bundled solvers, used as a reader would use it, by mouse and by keyboard.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Bench } from "./bench.js";
import {
  assertInView,
  boardText,
  boxes,
  captions,
  choose,
  chosen,
  click,
  dots,
  labelled,
  middle,
  scrollTo,
  text,
  texts,
  type,
} from "./reader.js";

const bench = new Bench();
after(() => bench.close());

const PAGE = "results/report.html";
bench.play("protein-greedy", "--boards", "protein-32:1");
const plays = bench.play("protein-greedy", "protein-simple", "--boards", "protein-16:1-25");
const playOf = (solver, board) =>
  plays.find((play) => play.solver === solver && play.board === board);
const column = (page, number) => texts(page, `#boards tbody tr > :nth-child(${number})`);
const isPlaying = async (page) => (await texts(page, labelled("Pause"))).length === 1;

test("the ranking and the four plots show every solver and play", () =>
  bench.visit(PAGE, async (page) => {
    assert.deepEqual(await texts(page, "#ranking .solver"), ["protein-greedy", "protein-simple"]);
    assert.equal((await boxes(page, "#ranking .span")).length, 2);
    const counts = async (plot) => (await dots(page, `${plot} .dots`)).map(({ length }) => length);
    assert.deepEqual(await counts("#by-board"), [25, 25]);
    assert.deepEqual(await counts("#differences"), [25]);
    assert.deepEqual(await counts("#history"), [1, 1]);
    assert.equal((await counts("#by-time")).length, 2);
    await click(page, "#by-board button", "protein-simple");
    assert.deepEqual(await counts("#by-board"), [25]);
  }));

test("the paired figures are those of `compare`", () =>
  bench.visit(PAGE, async (page) => {
    const command = "compare protein-simple protein-greedy --boards protein-16:1-25 --json";
    const compared = JSON.parse(bench.run(...command.split(" ")));
    const [mean, interval] = await texts(page, "#differences dd");
    const shown = [mean, ...interval.split(" to ")].map((text) => Number(text.replace("−", "-")));
    const rounding = 0.51 * 10 ** -mean.split(".")[1].length;
    [compared.mean_difference, ...compared.interval].forEach((value, at) =>
      assert.ok(Math.abs(value - shown[at]) < rounding, `${value} is shown as ${shown[at]}`),
    );
  }));

test("the table sorts, turns its pages and finds a board", () =>
  bench.visit(PAGE, async (page) => {
    await choose(page, "Show", "Moves");
    const moves = plays
      .filter((play) => play.solver === "protein-simple")
      .map((play) => play.moves.length);
    moves.sort((a, b) => a - b);
    await click(page, "#boards thead button", "protein-simple");
    assert.deepEqual((await column(page, 3)).map(Number), moves.slice(0, 20));
    await click(page, "#boards thead button", "protein-simple");
    await click(page, labelled("Next page"));
    assert.deepEqual((await column(page, 3)).map(Number), moves.slice(0, 5).reverse());
    await page.type(labelled("Find a board"), "-16:17");
    assert.deepEqual(await column(page, 1), ["protein-16:17"]);
  }));

test("a result opens its replay, which steps, scrubs and plays", () =>
  bench.visit(PAGE, async (page) => {
    const { moves } = playOf("protein-greedy", "protein-16:3");
    const at = (played) => [`${played} / ${moves.length} · next ${moves[played]}`];
    await click(page, "#boards tbody tr:nth-child(3) button");
    await assertInView(page, ".stage");
    assert.deepEqual(await captions(page), at(0));
    await type(page, "ArrowRight", "Shift+ArrowRight", "ArrowLeft");
    assert.deepEqual(await captions(page), at(10));
    const { x, y } = middle((await boxes(page, labelled("Move")))[0]);
    await page.mouse.click(x, y);
    const half = parseInt(await text(page, ".caption"));
    assert.ok(Math.abs(half - moves.length / 2) <= 1, `the slider's middle is move ${half}`);
    await click(page, labelled("Step back"));
    assert.deepEqual(await captions(page), at(half - 1));
    await choose(page, "Speed", "200 moves/s");
    await type(page, " ");
    await page.waitForSelector("::-p-text(the end)");
    await type(page, "Home");
    const board = bench.run("generate", "protein", "--seed", "3", "--size", "16");
    assert.deepEqual(await boardText(page), board.trim().split("\n"));
  }));

test("a paired difference opens both plays side by side", () =>
  bench.visit(PAGE, async (page) => {
    await scrollTo(page, "#differences");
    const [[worst]] = await dots(page, "#differences .dots");
    await page.mouse.click(worst.x, worst.y);
    const [board] = await chosen(page, "Board");
    const gain = (name) =>
      playOf("protein-simple", name).score - playOf("protein-greedy", name).score;
    assert.ok(Math.abs(gain(board) - Math.min(...plays.map((play) => gain(play.board)))) < 0.01);
    await type(page, "End");
    const lengths = ["protein-greedy", "protein-simple"].map(
      (solver) => playOf(solver, board).moves.length,
    );
    assert.deepEqual(
      await captions(page),
      lengths.map((moves) => `${moves} / ${moves} · the end`),
    );
  }));

test("after a pick in a menu, the arrows step through the moves", () =>
  bench.visit(PAGE, async (page) => {
    await scrollTo(page, ".stage");
    const picks = {
      Board: "protein-16:4",
      Solver: "protein-simple",
      Beside: "nobody",
      Speed: "5 moves/s",
    };
    for (const [menu, pick] of Object.entries(picks)) {
      await choose(page, menu, pick);
      await type(page, "End", "Home", "ArrowRight", "ArrowRight");
      assert.deepEqual(
        [await text(page, ".counter"), ...(await chosen(page, menu))],
        ["move 2", pick],
      );
    }
  }));

test("after a click on a tab or a button, Space plays and does not repeat the click", () =>
  bench.visit(PAGE, async (page) => {
    const clicks = [
      ["nav button", "protein-32"],
      [labelled("Light or dark")],
      [labelled("Step forward")],
      [labelled("Zoom in")],
      ["summary", "Play it again"],
    ];
    for (const control of clicks) {
      await click(page, ...control);
      await page.evaluate(() => {
        window.clicks = 0;
        onclick = () => window.clicks++;
      });
      await type(page, " ");
      assert.deepEqual(
        [await isPlaying(page), await page.evaluate(() => window.clicks)],
        [true, 0],
        control[0],
      );
      await type(page, "Home");
    }
    await click(page, "#boards .check");
    await type(page, " ");
    assert.deepEqual([await isPlaying(page), await column(page, 1)], [false, []]);
  }));

test("Space presses a button that was reached with Tab", () =>
  bench.visit(PAGE, async (page) => {
    await click(page, labelled("Step back"));
    await type(page, "Tab", "Tab", " ", " ");
    assert.deepEqual([await isPlaying(page), await text(page, ".counter")], [false, "move 2"]);
  }));

test("the keyboard reaches every point of a plot, and Enter opens it", () =>
  bench.visit(PAGE, async (page) => {
    const tip = () => text(page, "#by-board .tip div");
    await page.focus("#by-board .chip:last-child");
    await type(page, "Tab");
    assert.equal(await tip(), "protein-greedy on protein-16:1");
    await type(page, "End", "ArrowLeft");
    assert.equal(await tip(), "protein-greedy on protein-16:25");
    await type(page, "Shift+ArrowLeft", "ArrowDown");
    assert.equal(await tip(), "protein-simple on protein-16:20");
    assert.equal(await text(page, ".counter"), "move 0");
    await type(page, "Enter");
    assert.deepEqual(await chosen(page, "Board", "Solver"), ["protein-16:20", "protein-simple"]);
    await assertInView(page, ".stage");
  }));
