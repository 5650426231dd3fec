// Replays against the rule cases, whose answers come from other implementations of the rules.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { Bench, boardText, choose, painted, press } from "./bench.js";

const bench = new Bench();
after(() => bench.close());

function cases(game) {
  const file = new URL(`../../../plugin-api/tests/cases/${game}.jsonl`, import.meta.url);
  return readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

/** Plays each board's answer, through a program that knows the boards by their rows. */
function play(game, all) {
  const games = [...new Map(all.map((one) => [one.rows.join(""), one])).values()];
  games.forEach(({ file }, index) => bench.write(`${game}-cases/${index}.txt`, file));
  const branches = games.map(
    ({ rows, answer }) => `${rows.join("")}) cat <<'END'\n${answer.join("\n")}\nEND\n;;`,
  );
  bench.write(
    `${game}.sh`,
    `read n\ncase $(head -n $n | tr -d '\\n') in\n${branches.join("\n")}\nesac\n`,
  );
  const records = bench.play(
    `exec:sh ${game}.sh`,
    "--boards",
    `${game}-cases`,
    "--out",
    game,
    "--time-limit",
    "1m",
  );
  return games.map((one, index) => {
    const record = records.find(({ board }) => board === `${game}-cases/${index}.txt`);
    return { ...one, record };
  });
}

async function gauges(page) {
  const texts = await page.locator(".gauges span").allTextContents();
  const named = texts.map((text) =>
    text
      .replace("−", "-")
      .replaceAll(",", "")
      .match(/(.*) (.*)/),
  );
  return Object.fromEntries(named.map(([, name, value]) => [name, Number(value)]));
}

/** The colour of the canvas at a place given in cells, row by row. */
async function colours(page, side, places) {
  await painted(page);
  return page.locator(".viewport canvas").evaluate(
    (canvas, [side, places]) => {
      const [margin, { width, height }] = [6, canvas];
      const { data } = canvas.getContext("2d").getImageData(0, 0, width, height);
      const pixel = (at) => Math.floor(margin + (at * (width - 2 * margin)) / side);
      return places.map(([x, y]) =>
        [...data.subarray(4 * (pixel(y) * width + pixel(x))).subarray(0, 3)].join(),
      );
    },
    [side, places],
  );
}

test("a protein replay's last frame is the final board", async () => {
  const usable = cases("protein").filter(
    (one) => !one.start && ["solved", "unsolved"].includes(one.verdict),
  );
  const games = play(
    "protein",
    usable.map((one) => ({ ...one, file: one.rows.join("\n"), answer: one.moves })),
  );
  assert.ok(games.length > 30);
  await bench.visit("protein/report.html", async (page) => {
    for (const { record, final_rows, verdict } of games) {
      await choose(page, "Board", record.board);
      await press(page, "Home", "End");
      assert.deepEqual(await boardText(page), final_rows, record.board);
      assert.equal((await gauges(page))["to go"] === 0, verdict === "solved");
      assert.equal(record.verdict === "ok", verdict === "solved");
    }
  });
});

test("the canvas shows each acid in its colour, and the next move in yellow", async () => {
  const solved = cases("protein").find(
    (one) => !one.start && one.verdict === "solved" && one.moves.length > 9,
  );
  const [{ rows, moves, final_rows }] = play("one", [
    { ...solved, file: solved.rows.join("\n"), answer: solved.moves },
  ]);
  await bench.visit("one/report.html", async (page) => {
    const [left, top] = moves[0].match(/(?<=[( ])\d+/g).map(Number);
    assert.deepEqual(await colours(page, rows.length, [[left + 0.5, top]]), ["255,230,0"]);
    await press(page, "End");
    const besideLetters = final_rows.flatMap((row, y) =>
      [...row].map((_, x) => [x + 0.14, y + 0.5]),
    );
    const acids = { "244,102,122": "R", "88,166,255": "B", "67,207,156": "G", "251,157,75": "O" };
    const seen = (await colours(page, rows.length, besideLetters)).map((colour) => acids[colour]);
    assert.equal(seen.join(""), final_rows.join(""));
  });
});

test("a crystal replay's last frame has every item and the referee's score", async () => {
  const valid = cases("crystal")
    .filter((one) => "score" in one)
    .map((one) => {
      const [height, ...lines] = one.board.split("\n");
      return {
        ...one,
        rows: lines.slice(0, height),
        file: one.board,
        answer: [one.items.length, ...one.items],
      };
    });
  const games = play("crystal", valid);
  assert.ok(games.length > 30);
  await bench.visit("crystal/report.html", async (page) => {
    for (const { record, rows, items, score } of games) {
      const cells = rows.map((row) => [...row]);
      for (const [row, column, kind] of items.map((item) => item.split(" ")))
        cells[row][column] = kind;
      await choose(page, "Board", record.board);
      assert.deepEqual(
        await boardText(page),
        cells.map((row) => row.join("")),
        record.board,
      );
      const { right, wrong, dark, points } = await gauges(page);
      assert.deepEqual([points, record.score], [score, score]);
      assert.equal(right + wrong + dark, rows.join("").replace(/[.X]/g, "").length);
    }
  });
});
