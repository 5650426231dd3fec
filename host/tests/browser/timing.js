// A benchmark: how long a page takes to answer. `node tests/browser/timing.js PAGE`

import { copyFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { Bench, choose, painted, press } from "./bench.js";

const [path] = process.argv.slice(2);
const ACTIONS = {
  open: (page) => page.reload(),
  "sort the table": (page) => page.locator("#boards thead button").last().dispatchEvent("click"),
  "show times": (page) => choose(page, "Show", "Time"),
  "find a board": (page) => page.getByLabel("Find a board").fill("77"),
  "redraw a plot": (page) => page.locator("#by-board .chip").last().dispatchEvent("click"),
  "open a game": (page) => page.locator("#boards .result").first().dispatchEvent("click"),
  "scrub to the end": (page) => press(page, "End"),
};

const bench = new Bench();
copyFileSync(path, join(bench.folder, "report.html"));
console.log(`${(statSync(path).size / 1e6).toFixed(1)} MB; processor time of the page's thread:`);
try {
  await bench.visit("report.html", async (page) => {
    const session = await page.context().newCDPSession(page);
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
