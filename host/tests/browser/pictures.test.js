// A game of programs: its own picture, which can reach nothing, or the reason why it is missing.

import assert from "node:assert/strict";
import { createServer } from "node:http";
import { once } from "node:events";
import { after, test } from "node:test";
import { Bench, PHONE } from "./bench.js";
import { assertInView, boxes, choose, scrollTo, text, texts, withAll } from "./reader.js";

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
      assert.deepEqual(await texts(page, ".listing pre"), Array(2).fill(`Score = ${seed}\n`));
      await assertInView(page, ".no-picture");
      undrawn.push(await text(page, ".no-picture code"));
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

test("a picture fills its frame in a tall window, whatever size it states", async () => {
  const pictures = [
    { shape: 2, markup: '<svg viewBox="0 0 8 4" width="80"><rect width="8" height="4"/></svg>' },
    {
      shape: 0.5,
      markup: '<html><svg width="40" height="80"><rect width="40" height="80"/></svg>',
    },
  ];
  /** The red of a screenshot's pixels just inside the frame's four corners. */
  const cornerPixels = async ([frame], shot) => {
    const bytes = Uint8Array.from(atob(shot), (character) => character.charCodeAt());
    const image = await createImageBitmap(new Blob([bytes]));
    const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
    context.drawImage(image, 0, 0);
    const { left, right, top, bottom } = frame.getBoundingClientRect();
    const corners = [left + 12, right - 12].flatMap((x) =>
      [top + 12, bottom - 12].map((y) => [x, y]),
    );
    return corners.map(([x, y]) => context.getImageData(x, y, 1, 1).data[0]);
  };
  for (const { shape, markup } of pictures) {
    bench.write("picture.html", markup);
    bench.play("exec:cat", "--boards", "echo:1", "--out", `shape ${shape}`);
    const look = async (page) => {
      await scrollTo(page, ".stage");
      await assertInView(page, "iframe");
      const [{ width, height }] = await boxes(page, "iframe");
      assert.ok(Math.abs(width / height - shape) < 0.01 && Math.max(width, height) > 700);
      const shot = await page.screenshot({ encoding: "base64", captureBeyondViewport: false });
      assert.deepEqual(await withAll(page, "iframe", cornerPixels, shot), [0, 0, 0, 0]);
    };
    await bench.visit(`shape ${shape}/report.html`, look, { width: 900, height: 1400 });
  }
});

test("a picture that could not be drawn is explained in its place, above the texts", () => {
  bench.write("plugins/blind/game.toml", `${game.replace("echo", "blind")}draw = "false"\n`);
  bench.play("exec:seq 500", "--boards", "blind:1", "--out", "blind");
  return bench.visit("blind/report.html", async (page) => {
    await scrollTo(page, ".stage");
    await assertInView(page, ".no-picture");
    assert.match(await text(page, ".no-picture"), /^There is no picture: .*status 1/);
    const [reason, files] = await boxes(page, ".no-picture, .files");
    assert.ok(reason.bottom <= files.top);
  });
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
    assert.match(await withAll(page, "iframe", ([frame]) => frame.srcdoc), /reached/);
    assert.notEqual(await page.title(), "reached");
    assert.deepEqual(asked, []);
  };
  await bench.visit("nosy.html", look, undefined, { mayComplain: true });
});
