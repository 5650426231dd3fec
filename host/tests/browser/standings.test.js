// The page and entries' pages show the host's ranking, and all that it is unsure of. A board is its
// seed, and an answer is its own score.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Bench, PHONE } from "./bench.js";
import { click, dots, text, texts, typeAddress } from "./reader.js";

const bench = new Bench();
after(() => bench.close());

function game(name, keys) {
  const commands = `generate = "echo {seed}"\njudge = "cat {answer}"\nscore_pattern = '(\\S+)'`;
  bench.write(`plugins/${name}/game.toml`, `${keys}\n${commands}\n`);
}

/** Writes a folder of entries, in whose scripts `$n` is the seed. */
function entries(folder, scripts) {
  for (const [name, script] of Object.entries(scripts))
    bench.write(`${folder}/${name}.sh`, `#!/bin/sh\nread n; ${script}`);
}

/** Marks just the games that an SQL condition picks as kept waiting by a busy machine. */
function markWaiting(out, condition) {
  const update = `UPDATE games SET waited_ns = 20000000 * (${condition})`;
  bench.write(
    "mark.py",
    `import sqlite3\nwith sqlite3.connect("${out}/results.sqlite") as store: store.execute("${update}")`,
  );
  bench.paste("python3 mark.py");
}

game("share", 'goal = "higher"\nmeasure = "relative"\nseeds = "1-14"');
entries("class", {
  strong: "[ $n = 3 ] && exit 1; echo $((n * 1000000))",
  weak: "echo $((n == 12 ? 1200000 : n == 5 ? 1000000 : n * 500000))",
});
bench.write("class/typo.c", "int main(void) { return wrong; }");
bench.play("--entries", "class", "--boards", "share:1-14");
markWaiting("results", "0");
bench.run("report", "--pages", "pages");

test("the page and an entry's page have the figures of the standings, where a failure is zero", async () => {
  const table = bench.run("report", "--standings");
  const [, score, relative] = table.match(/1 +strong +13\/14 +(\S+) +(\S+)/);
  assert.match(score, /^7,846,15/);
  await bench.visit("results/report.html#a=weak&b=strong", async (page) => {
    const row = await texts(page, "#ranking tbody tr:first-child :is(.place, bdi, .failed)");
    assert.deepEqual(row, ["1", "strong", "13 / 14✕ 1 failed"]);
    const means = await texts(page, "#ranking tbody tr:first-child .mean");
    assert.ok(means[0].startsWith(score) && means[1].startsWith(relative), `${means}`);
    // The failure counts in the comparison, so its cross is in the plot, far below the other boards.
    const [[cross]] = await dots(page, "#differences .failures");
    const [others] = await dots(page, "#differences .dots");
    assert.ok(others.length === 13 && others.every(({ x, y }) => x > cross.x && y < cross.y));
  });
  await bench.visit("pages/strong.html", async (page) =>
    assert.deepEqual(await texts(page, "dd"), ["1 of 3", "13 of 14", score, relative]),
  );
});

test("an entry that does not compile has solved none of the set's boards, on every page", async () => {
  await bench.visit("results/report.html", async (page) =>
    assert.match(await text(page, "#ranking tbody tr:last-child .failed"), /^0 \/ 14/),
  );
  await bench.visit("pages/typo.html", async (page) => {
    assert.equal((await texts(page, "dd"))[1], "0 of 14");
    assert.match(await text(page, ".cause"), /does not compile.*wrong/s);
  });
});

test("an entry's page lists its boards from the worst, against the best known", () => {
  const look = async (page) => {
    const cells = await texts(page, "summary :is(.name, .result, .standing)");
    assert.deepEqual(cells.slice(0, 3), ["share:12", "1,200,000", "10.00% of the best known"]);
    assert.deepEqual(cells.slice(3, 6), ["share:5", "1,000,000", "20.00% of the best known"]);
    assert.deepEqual(cells.slice(-3), ["share:3", "1,500,000", "100.00% of the best known"]);
    assert.ok(await page.$eval("html", (root) => root.scrollWidth <= root.clientWidth));
  };
  return bench.visit("pages/weak.html", look, PHONE);
});

test("negative scores are ranked and plotted without shares, and the page says so", async () => {
  entries("debts", { small: "echo -$((100 + n))", large: "echo -$((9000 + n * n))" });
  bench.play("--entries", "debts", "--boards", "share:1-14", "--out", "negative");
  bench.run("report", "--out", "negative", "--pages", "negative pages");
  await bench.visit("negative/report.html", async (page) => {
    assert.deepEqual(await texts(page, "#ranking bdi"), ["small", "large"]);
    assert.match((await texts(page, "#ranking .hint")).join(" "), /^By mean .*has no meaning/);
    assert.doesNotMatch(await text(page, "#ranking tbody tr:last-child"), /%/);
    assert.doesNotMatch(await text(page, "#differences .title"), /relative/);
  });
  await bench.visit("negative pages/large.html", async (page) =>
    assert.match(await text(page, "summary"), /^share:14.9,196best known: .114/),
  );
});

game("tour", 'goal = "lower"\nmeasure = "mean"\nseeds = "1-8"');

test("a lead over games of another run is called unconfirmed, until they are played together", async () => {
  const solvers = ["exec:sh -c 'echo 1$$'", "exec:sh -c 'echo 9999999$$'"];
  for (const solver of solvers) bench.play(solver, "--boards", "tour:1-8", "--out", "apart");
  await bench.visit("apart/report.html", async (page) => {
    assert.match(await text(page, "h1"), /unconfirmed$/);
    assert.match(await text(page, ".notes"), /different runs/);
    assert.match(await text(page, "#ranking tbody tr:last-child .caveat"), /unconfirmed/);
    assert.match(await text(page, ".verdict"), /unconfirmed/);
  });
  bench.play(...solvers, "--boards", "tour:1-8", "--fresh", "--out", "apart");
  await bench.visit("apart/report.html", async (page) => {
    assert.match(await text(page, "h1"), / leads$/);
    assert.doesNotMatch(await text(page, "main"), /unconfirmed/i);
  });
});

test("each tab counts its own games in its notes, and no mean length's interval starts below zero", async () => {
  // Both sets list the same games, and a run's page has room for 40 replays in all.
  const solver = "exec:sh -c 'read n; echo $((n == 1 ? 5000 : 1))'";
  for (let seed = 1; seed <= 35; seed++)
    for (const folder of ["one", "two"]) bench.write(`${folder}/${seed}.txt`, `${seed}\n`);
  const run = (boards) => bench.play(solver, "--game", "tour", "--boards", boards, "--out", "tabs");
  for (const folder of ["one", "two"]) run(folder);
  run("tour:101-103");
  await bench.visit("tabs/report.html#set=one", async (page) => {
    const [, kept] = (await text(page, ".notes")).match(/replays of (\d+) of 35 games/);
    assert.equal((await texts(page, "#boards .result")).length, 20);
    assert.equal(await page.$eval("[aria-label=Board]", (menu) => menu.length), Number(kept));
    assert.match(await text(page, "#ranking td.mean small"), /^[\d.]+ to /);
  });
  markWaiting("tabs", "board_name IN ('tour:101', 'tour:102')");
  bench.paste("boardbench report --out tabs --format html > busy.html");
  await bench.visit("busy.html#set=tour", async (page) => {
    assert.match(await text(page, ".notes"), /short of time in 2 solved games/);
    assert.equal(await text(page, "#ranking .caveat"), "short of time in 2 games");
    assert.equal((await texts(page, "#boards .short-of-time")).length, 2);
    await click(page, "#boards .short-of-time");
    assert.equal(await text(page, ".outcome .caveat"), "short of time");
    await typeAddress(page, "#set=one");
    assert.doesNotMatch(await text(page, "main"), /short of time/);
  });
});
