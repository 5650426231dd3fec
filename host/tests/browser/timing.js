// A benchmark: how long a page takes to answer, in Chromium. `node tests/browser/timing.js PAGE`

import { statSync } from "node:fs";
import { resolve } from "node:path";
import { Bench } from "./bench.js";
import { choose, labelled, painted, press } from "./reader.js";

const path = resolve(process.argv[2]);
const clickOn = (selector) => (page) => page.$eval(selector, (control) => control.click());
const ACTIONS = {
  open: (page) => page.reload(),
  "sort the table": clickOn("#boards th:last-child button"),
  "show times": (page) => choose(page, "Show", "Time"),
  "find a board": (page) => page.type(labelled("Find a board"), "7"),
  "redraw a plot": clickOn("#by-board .chip:last-child"),
  "open a replay": clickOn("#boards .result"),
  "scrub to the end": (page) => press(page, "End"),
};

const bench = new Bench();
console.log(`${(statSync(path).size / 1e6).toFixed(1)} MB; processor time of the page's thread:`);
try {
  await bench.visit(path, async (page) => {
    const session = await page.createCDPSession();
    await session.send("Performance.enable");
    const spent = async () => {
      await painted(page);
      const { metrics } = await session.send("Performance.getMetrics");
      return metrics.find(({ name }) => name === "ThreadTime").value;
    };
    for (const [name, act] of Object.entries(ACTIONS)) {
      const before = await spent();
      await act(page);
      console.log(`${name}: ${Math.round(((await spent()) - before) * 1000)} ms`);
    }
  });
} finally {
  await bench.close();
}
