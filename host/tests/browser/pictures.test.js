// A game of programs: its own picture, which can reach nothing, or else its exchange.

import assert from "node:assert/strict";
import { createServer } from "node:http";
import { once } from "node:events";
import { after, test } from "node:test";
import { Bench, PHONE } from "./bench.js";
import { assertAtEnd, assertInView, choose, scrollTo, text, withAll } from "./reader.js";

const bench = new Bench();
const asked = [];
const server = createServer((request, response) => response.end(String(asked.push(request.url))));
await once(server.listen(0, "127.0.0.1"), "listening");
after(() => Promise.all([bench.close(), server.close()]));

const address = `http://127.0.0.1:${server.address().port}`;
const game = `name = "echo"\ngoal = "higher"\ngenerate = "echo Score = {seed}"\njudge = "cat {answer}"\n`;
bench.write("game.toml", `${game}draw = "cat picture.html"\n`);
bench.write("picture.html", `<svg viewBox="0 0 9 9" width="900"><circle r="4"/></svg>`);
bench.play("exec:cat", "--boards", "echo:1-5");

test("a run draws a few games, and the others show their words and how to draw them", async () => {
  const look = async (page) => {
    await scrollTo(page, ".stage");
    await assertInView(page, "iframe.exhibit");
    const undrawn = [];
    for (const seed of [1, 2, 3, 4, 5]) {
      await choose(page, "Board", `echo:${seed}`);
      if (await withAll(page, "iframe", (all) => all.length)) continue;
      assert.equal(await text(page, ".exchange"), `< Score = ${seed}\n> Score = ${seed}\n`);
      undrawn.push(await text(page, ".pane-notes code"));
    }
    assert.equal(undrawn.length, 2);
    bench.paste(undrawn[0]);
  };
  await bench.visit("results/report.html", look, PHONE);
  await bench.visit("replay.html", (page) => assertInView(page, "iframe.exhibit"));
});

test("an answer is counted in lines", () =>
  bench.visit("results/report.html", async (page) => {
    assert.match(await text(page, ".outcome"), /^1 line /);
    assert.match(await text(page, "thead"), /Lines/);
    await choose(page, "Show", "Lines");
  }));

test("a long exchange opens at its end, where the answer is", () => {
  bench.play("exec:seq 500", "--boards", "echo:1", "--out", "long");
  return bench.visit("long/report.html", (page) => assertAtEnd(page, ".exchange"));
});

test("a picture reaches neither the page nor the network", async () => {
  bench.write(
    "picture.html",
    `<img src="${address}/image"><link rel="stylesheet" href="${address}/style">
     <iframe src="${address}/frame"></iframe>
     <script>parent.document.title = "reached"; location = "${address}/script"</script>`,
  );
  bench.paste("boardbench replay exec:cat echo:1 --format html > nosy.html");
  // A page has not loaded until its frames have, with all that they ask for.
  const look = async (page) => {
    assert.match(await withAll(page, "iframe", ([it]) => it.srcdoc), /reached/);
    assert.notEqual(await page.title(), "reached");
    assert.deepEqual(asked, []);
  };
  await bench.visit("nosy.html", look, undefined, { mayComplain: true });
});
