// A benchmark: how long a step takes near the end of the replay that each page opens with. The
// pages take turns, so that they share the machine's noise. `node tests/browser/stepping.js PAGE...`

import { resolve } from "node:path";
import { Bench } from "./bench.js";

const ROUNDS = 3;
const STEPS = 30;

/** From the click until the page is laid out and its canvases' pixels can be read. */
async function timeSteps(name, steps) {
  const times = [];
  for (let step = 0; step < steps; step++) {
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    const start = performance.now();
    document.querySelector(`[aria-label="${name}"]`).click();
    for (const canvas of document.querySelectorAll(".screen canvas")) {
      canvas.getBoundingClientRect();
      canvas.getContext("2d").getImageData(0, 0, 1, 1);
    }
    times.push(performance.now() - start);
  }
  return times;
}

const pages = process.argv.slice(2).map((path) => ({ path, times: { back: [], forward: [] } }));
const bench = new Bench();
try {
  for (let round = 0; round < ROUNDS; round++) {
    for (const { path, times } of pages) {
      await bench.visit(resolve(path), async (page) => {
        await page.$eval("[aria-label='Last move']", (last) => last.click());
        await page.$eval("#replay", (replay) => replay.scrollIntoView());
        for (const [way, list] of Object.entries(times))
          list.push(...(await page.evaluate(timeSteps, `Step ${way}`, STEPS)));
      });
    }
  }
} finally {
  await bench.close();
}
for (const { path, times } of pages) {
  for (const [way, list] of Object.entries(times)) {
    list.sort((a, b) => a - b);
    const [fastest, median] = [list[0], list[list.length >> 1]].map((time) => time.toFixed(1));
    console.log(`${path}, a step ${way}: median ${median} ms, fastest ${fastest} ms`);
  }
}
