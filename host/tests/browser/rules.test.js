// Replays against the rule cases, whose answers come from other implementations of the rules.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { Bench } from "./bench.js";
import { boardText, choose, press, texts } from "./reader.js";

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
  const plays = [...new Map(all.map((one) => [one.rows.join(""), one])).values()];
  plays.forEach(({ file }, index) => bench.write(`${game}-cases/${index}.txt`, file));
  const branches = plays.map(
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
  return plays.map((one, index) => {
    const record = records.find(({ board }) => board === `${game}-cases/${index}.txt`);
    return { ...one, record };
  });
}

async function gauges(page) {
  const named = (await texts(page, ".gauges span")).map((text) =>
    text
      .replace("−", "-")
      .replaceAll(",", "")
      .match(/(.*) (.*)/),
  );
  return Object.fromEntries(named.map(([, name, value]) => [name, Number(value)]));
}

test("a protein replay's last frame is the final board", async () => {
  const usable = cases("protein").filter(
    (one) => !one.start && ["solved", "unsolved"].includes(one.verdict),
  );
  const plays = play(
    "protein",
    usable.map((one) => ({ ...one, file: one.rows.join("\n"), answer: one.moves })),
  );
  assert.ok(plays.length > 30);
  await bench.visit("protein/report.html", async (page) => {
    for (const { record, final_rows, verdict } of plays) {
      await choose(page, "Board", record.board);
      await press(page, "Home", "End");
      assert.deepEqual(await boardText(page), final_rows, record.board);
      assert.equal((await gauges(page))["to go"] === 0, verdict === "solved");
      assert.equal(record.verdict === "ok", verdict === "solved");
    }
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
  const plays = play("crystal", valid);
  assert.ok(plays.length > 30);
  await bench.visit("crystal/report.html", async (page) => {
    for (const { record, rows, items, score } of plays) {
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
