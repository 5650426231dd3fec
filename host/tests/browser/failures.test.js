// Failed plays, which must be seen at once and for what they are; users' text; and a full page.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Bench, DESKTOP, PHONE } from "./bench.js";
import {
  assertAtEnd,
  assertInView,
  boxes,
  captions,
  cellAt,
  choose,
  chosen,
  click,
  colours,
  dots,
  middle,
  press,
  reload,
  scrollTo,
  text,
  texts,
  withAll,
} from "./reader.js";

const bench = new Bench();
after(() => bench.close());

// On each of these boards, a blue lantern in the corner lights the crystal, and costs what it says.
for (const cost of [1, 2, 3, 4, 5, 6])
  bench.write(`own/${cost}.txt`, `2\n..1\n...\n${cost}\n3\n2\n0\n0\n`);
const failsAtCosts = (costs) =>
  `read n; read a; read b; read cost; echo 1; case $cost in [${costs}]) echo 500 500 1;; *) echo 0 0 1;; esac`;
bench.build("one", failsAtCosts("124"));
bench.build("other", failsAtCosts("45"));
bench.play("one", "other", "--boards", "own", "--out", "both");

bench.write("bad.sh", "seq 500 >&2; echo 'FlipH(3, 3, 0, 0)'; echo 'Invert(0, 0, 1, 1)'");
const [bad] = bench.play("exec:sh bad.sh", "--boards", "protein-8:1", "--out", "my results");
bench.play("protein-greedy", "--boards", "protein-8:1-3", "--out", "my results");
const BAD = "my results/report.html";

test("a failure's cause is on the first screen, and above its board", async () => {
  for (const viewport of [DESKTOP, PHONE]) {
    const look = async (page) => {
      await assertInView(page, ".failure-list");
      assert.equal(
        await text(page, ".failure-list p"),
        `illegal-move on protein-8:1: ${bad.detail}`,
      );
      await click(page, ".failure-list button");
      assert.equal(await text(page, ".fault-note"), bad.detail);
      await assertInView(page, ".fault-note, .screen .fault, .transport");
    };
    await bench.visit(BAD, look, viewport);
  }
});

test("on a phone, a long cause is whole, at the top of the page and above its board", () => {
  bench.build("wordy", `echo '${"a long complaint ".repeat(11)}ends here' >&2; exit 3`);
  const [{ detail }] = bench.play("wordy", "--boards", "own/1.txt", "--out", "wordy");
  const look = async (page) => {
    for (const box of [".failure-list", ".fault-note"]) {
      assert.ok((await text(page, box)).includes(detail) && detail.length > 150, detail);
      const isClipped = (all) => all.some((part) => part.scrollHeight > part.clientHeight + 1);
      assert.equal(await withAll(page, `${box}, ${box} :is(div, p)`, isClipped), false);
    }
    const parts = await boxes(page, ".fault-note, .screen, .transport, .key");
    assert.ok(parts.every(({ top }, index) => index === 0 || top >= parts[index - 1].bottom));
  };
  return bench.visit("wordy/report.html", look, PHONE);
});

test("a failed play has its log's last lines in view, and a command that repeats it", () =>
  bench.visit(BAD, async (page) => {
    await click(page, "#boards .failed");
    await assertInView(page, ".log");
    await assertAtEnd(page, ".log");
    assert.match(await text(page, ".log"), /^1\n.*\n500$/s);
    const again = JSON.parse(bench.paste(`${await text(page, ".command code")} --json`));
    assert.deepEqual([again.verdict, again.detail], ["illegal-move", bad.detail]);
  }));

test("an entry's page has its first failure on the first screen, and its log at the end", () => {
  bench.write("handed in/ann", "#!/bin/sh\nseq 500 >&2; echo 'Invert(0, 0, 1, 1)'");
  for (const board of ["protein-8:10", "protein-8:2"])
    bench.play("--entries", "handed in", "--boards", board, "--out", "class");
  bench.run("report", "--out", "class", "--pages", "pages");
  const look = async (page) => {
    await assertInView(page, "section > .cause");
    assert.match(
      await text(page, "section > .cause"),
      /^illegal-move on protein-8:2: move 1, Invert/,
    );
    await click(page, "summary");
    await assertAtEnd(page, "details .log");
  };
  return bench.visit("pages/ann.html", look, PHONE);
});

test("an offending move has one number everywhere, beside another play too", () =>
  bench.visit(BAD, async (page) => {
    await choose(page, "Beside", "protein-greedy");
    const numbers = await texts(
      page,
      ".pane:first-child .outcome span, .fault-note, .caption, .counter",
    );
    assert.deepEqual(
      numbers.map((words) => words.match(/\d+/)[0]),
      ["2", "2", "2", "2", "2"],
    );
    assert.equal(await text(page, ".caption"), "2 / 2 · offending move Invert(0, 0, 1, 1)");
    await press(page, "ArrowLeft");
    assert.equal(await text(page, ".caption"), "1 / 2 · next Invert(0, 0, 1, 1)");
    assert.deepEqual(await boxes(page, ".screen .fault"), []);
  }));

test("only cells that the offending move names are marked as at fault", async () => {
  bench.build("onto", "echo 1; echo 0 2 1");
  bench.build("garbled", "echo 2; echo 0 0 1; echo what");
  bench.play("one", "onto", "garbled", "--boards", "own/1.txt", "--out", "marks");
  await bench.visit("marks/report.html", async (page) => {
    await scrollTo(page, ".stage");
    await choose(page, "Solver", "one");
    assert.deepEqual(await captions(page), ["1 / 1 · offending move 500 500 1"]);
    assert.deepEqual(await boxes(page, ".screen .mark"), []);
    await choose(page, "Solver", "garbled");
    assert.deepEqual(await captions(page), ["1 / 1 · failed after move 1"]);
    await choose(page, "Solver", "onto");
    await scrollTo(page, ".stage");
    const marks = await boxes(page, ".screen .fault");
    assert.deepEqual([marks.length, await cellAt(page, middle(marks[0]))], [1, [0, 2]]);
  });
});

test("paired differences draws each side's failures in its colour, at its end", () =>
  bench.visit("both/report.html", async (page) => {
    assert.deepEqual(await texts(page, "#differences .chip"), [
      "B: other, failed on 2 boards",
      "A: one, failed on 3 boards",
    ]);
    const [b, a] = await colours(page, "#differences .marker");
    const drawn = await colours(page, "#differences .failures");
    const crosses = (await dots(page, "#differences .failures")).flatMap((path, at) =>
      path.map(({ x }) => [x, { [a]: "A", [b]: "B" }[drawn[at]] ?? "both"]),
    );
    const scores = (await dots(page, "#differences .dots")).flat().map(({ x }) => [x, "tie"]);
    const order = [...crosses, ...scores]
      .sort(([one], [other]) => one - other)
      .map(([, who]) => who);
    assert.deepEqual(order, ["B", "tie", "both", "tie", "A", "A"]);
  }));

test("“Failures only” shows no good play", async () => {
  bench.build("sound", failsAtCosts("0"));
  bench.play("one", "other", "sound", "--boards", "own", "--out", "three");
  await bench.visit("three/report.html", async (page) => {
    await click(page, "#boards .check");
    assert.deepEqual(await texts(page, "#boards th"), [
      "Board",
      "other",
      "one",
      ...[1, 2, 4, 5].map((cost) => `own/${cost}.txt`),
    ]);
    assert.deepEqual(await texts(page, "#boards .result"), Array(5).fill("✕ illegal-move"));
  });
});

test("the newest build is named by the history after few boards, and is in the plots after a failure", async () => {
  const build = (script, boards) => {
    bench.build("mine", script);
    bench.play("mine", "--boards", boards, "--out", "history");
  };
  for (let version = 1; version <= 8; version++) build(`echo 0; : ${version}`, "crystal-10:1-5");
  build("echo 0", "crystal-10:1-2");
  await bench.visit("history/report.html", async (page) => {
    assert.equal((await dots(page, "#history .dots")).flat().length, 8);
    assert.match(await text(page, "#history .hint"), /Left out for lack of some of them: mine\.$/);
    assert.equal(await text(page, "#ranking tbody tr:last-child .caveat"), "lacks some boards");
  });
  build("false", "crystal-10:1-5");
  bench.play("exec:echo 0", "--boards", "crystal-10:1-5", "--out", "history");
  await bench.visit("history/report.html", async (page) => {
    for (const plot of ["#by-board", "#by-time"]) {
      assert.ok((await texts(page, `${plot} [aria-pressed=false]`)).length > 0);
      assert.ok((await texts(page, `${plot} [aria-pressed=true]`)).includes("mine"));
      assert.equal((await dots(page, `${plot} .failures`)).length, 1);
    }
  });
});

test("a relative score's interval stays between 0 and 1", async () => {
  for (const cost of [1, 6]) bench.write(`two/${cost}.txt`, `2\n..1\n...\n${cost}\n3\n2\n0\n0\n`);
  const table = bench.run("run", "one", "--param", "twin=1,2", "--boards", "two", "--out", "wide");
  assert.match(table, /0\.5000 +0\.5000 /);
  await bench.visit("wide/report.html", async (page) => {
    assert.equal(await text(page, "#ranking td.mean + .mean small"), "0.0000 to 1.0000");
  });
});

test("a solver that did not load leaves the axis of time as the others need it", () => {
  bench.write("empty.so", "");
  bench.play("./empty.so", "exec:echo 0", "--boards", "crystal-10:1", "--out", "unloaded");
  return bench.visit("unloaded/report.html", async (page) =>
    assert.deepEqual(await texts(page, "#by-time .title"), ["Score", "Time"]),
  );
});

test("names, paths, details and logs stay text", async () => {
  const markup = "</script><!--<script><b id=made>=cmd()";
  const board = "<b id=made>/<b id=made>&amp;.txt";
  bench.write("loud.sh", `printf '%s\\033[2J' "$1" >&2; echo "$1"`);
  bench.write(board, bench.run("generate", "protein", "--seed", "1"));
  const solver = `exec:sh loud.sh '${markup}'`;
  bench.play(solver, "protein-greedy", "--boards", "<b id=made>", "--out", "text");
  await bench.visit(`text/report.html#set=${encodeURIComponent(markup)}`, async (page) => {
    assert.equal(await text(page, ".notice b"), markup);
    await reload(page);
    assert.deepEqual(await texts(page, ".notice"), []);
    assert.equal((await texts(page, "#ranking .solver")).at(-1), solver);
    assert.equal(await text(page, "#boards tbody th"), board);
    assert.equal(await text(page, ".log"), `${markup}\\u{1b}[2J`);
    assert.ok((await text(page, ".fault-note")).includes(markup));
    assert.equal(await page.$("#made"), null);
  });
});

test("a solver that did not load, and a store with no plays, have pages too", async () => {
  bench.write("broken.so", "not a library");
  bench.play("./broken.so", "--boards", "crystal:1", "--out", "broken");
  await bench.visit("broken/report.html", async (page) => {
    assert.match(await text(page, ".outcome"), /load-error/);
    assert.deepEqual(await texts(page, "#by-time text.end:not(.title)"), ["failed"]);
    assert.doesNotMatch(
      await page.$eval("main", (main) => main.innerHTML),
      /NaN|undefined|Infinity|null/,
    );
  });
  bench.play("protein-greedy", "--boards", "protein-8:1", "--shard", "2/2", "--out", "none");
  await bench.visit("none/report.html", async (page) =>
    assert.match(await text(page, ".empty"), /^No games/),
  );
});

test("a full page keeps its failures, says so, and names the command for any other replay", async () => {
  // Each control character of a log takes seven bytes of the page.
  bench.write("noisy.sh", "head -c 16000 /dev/zero | tr '\\0' '\\33' >&2; echo 0");
  bench.play("exec:sh noisy.sh", "exec:false", "--boards", "crystal-10:1-240", "--out", "full");
  assert.ok(statSync(join(bench.folder, "full/report.html")).size < 25e6);
  let command;
  await bench.visit("full/report.html", async (page) => {
    assert.match(await text(page, ".notes"), /replays of 4\d\d of 480 \w+: every failure/);
    await choose(page, "Beside", "exec:sh noisy.sh");
    await choose(page, "Board", "crystal-10:240");
    assert.equal((await texts(page, ".fault-note")).length, 1);
    command = await text(page, ".pane .command code");
  });
  bench.paste(command);
  await bench.visit("replay.html", async (page) => {
    assert.deepEqual(await chosen(page, "Board"), ["crystal-10:240"]);
    assert.deepEqual(await captions(page), ["0 / 0 · the end"]);
  });
});
