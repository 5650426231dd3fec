// Failed games, users' text, and a page that has no room for every replay.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Bench, captions, choose, painted, press } from "./bench.js";

const bench = new Bench();
after(() => bench.close());

test("a failed game opens at the offending move, with its log and a command that repeats it", async () => {
  bench.write("bad.sh", "echo thinking >&2; echo 'FlipH(3, 3, 0, 0)'; echo 'Invert(0, 0, 1, 1)'");
  const [game] = bench.play("exec:sh bad.sh", "--boards", "protein-8:1", "--out", "my results");
  await bench.visit("my results/report.html", async (page) => {
    assert.deepEqual(await captions(page), ["1 / 1 · offending move Invert(0, 0, 1, 1)"]);
    assert.equal(await page.locator(".fault-note").innerText(), game.detail);
    assert.equal(await page.locator(".log").innerText(), "thinking");
    const again = JSON.parse(
      bench.paste(`${await page.locator(".command code").innerText()} --json`),
    );
    assert.deepEqual([again.verdict, again.detail], ["illegal-move", game.detail]);
  });
});

test("names, paths, details and logs stay text", async () => {
  const markup = "</script><!--<script><b id=made>=cmd()";
  bench.write("loud.sh", `printf '%s\\033[2J' "$1" >&2; echo "$1"`);
  bench.write("<b id=made>/<b id=made>&amp;.txt", bench.run("generate", "protein", "--seed", "1"));
  const solver = `exec:sh loud.sh '${markup}'`;
  bench.play(solver, "protein-greedy", "--boards", "<b id=made>", "--out", "text");
  await bench.visit("text/report.html", async (page) => {
    await choose(page, "Beside", "nobody");
    await choose(page, "Solver", solver);
    await painted(page);
    assert.equal(await page.locator("#ranking .solver").last().textContent(), solver);
    assert.equal(
      await page.locator("#boards tbody th").textContent(),
      "<b id=made>/<b id=made>&amp;.txt",
    );
    assert.equal(await page.locator(".log").textContent(), `${markup}\\u{1b}[2J`);
    assert.ok((await page.locator(".fault-note").textContent()).includes(markup));
    assert.equal(await page.locator("#made").count(), 0);
  });
});

test("a solver that did not load, and a store with no games, have pages too", async () => {
  bench.write("broken.so", "not a library");
  bench.play("./broken.so", "--boards", "crystal:1", "--out", "broken");
  await bench.visit("broken/report.html", async (page) => {
    await painted(page);
    assert.match(await page.locator(".outcome").innerText(), /load-error/);
    assert.doesNotMatch(await page.locator("main").innerHTML(), /NaN|undefined|Infinity|null/);
  });
  bench.play("protein-greedy", "--boards", "protein-8:1", "--shard", "2/2", "--out", "none");
  await bench.visit("none/report.html", (page) => page.getByText("No games").waitFor());
});

test("a full page keeps its failures, says so, and names the command for any other replay", async () => {
  // Each control character of a log takes seven bytes of the page.
  bench.write("noisy.sh", "head -c 16000 /dev/zero | tr '\\0' '\\33' >&2; echo 0");
  bench.play("exec:sh noisy.sh", "--boards", "crystal-10:1-240", "--out", "full");
  bench.play("exec:false", "--boards", "crystal-10:1-240", "--out", "full");
  assert.ok(statSync(join(bench.folder, "full/report.html")).size < 25e6);
  let command;
  await bench.visit("full/report.html", async (page) => {
    assert.match(
      await page.locator(".notes").innerText(),
      /replays of 4\d\d of 480 games: every failure/,
    );
    await choose(page, "Board", "crystal-10:240");
    assert.equal(await page.locator(".fault-note").count(), 1);
    command = await page.locator(".pane .command code").innerText();
  });
  bench.paste(command);
  await bench.visit("replay.html", async (page) => {
    await press(page, "End");
    assert.equal(await page.getByLabel("Board", { exact: true }).innerText(), "crystal-10:240");
    assert.deepEqual(await captions(page), ["0 / 0 · the end"]);
  });
});
