// The address keeps the view: through a reload, later runs, Back, and as a link.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Bench } from "./bench.js";
import {
  assertInView,
  captions,
  choose,
  chosen,
  click,
  labelled,
  press,
  reload,
  scrollTo,
  text,
  texts,
  travel,
  typeAddress,
  withAll,
} from "./reader.js";

const bench = new Bench();
after(() => bench.close());

const PAGE = "results/report.html";
bench.play("protein-greedy", "--boards", "protein-32:1");
bench.play(
  "protein-greedy",
  "protein-simple",
  "protein-beam[width=1]",
  "--boards",
  "protein-8:1-25",
);

/** All that the reader can see and set. */
async function view(page) {
  const state = () => ({
    title: document.title,
    ground: getComputedStyle(document.body).backgroundColor,
    controls: [...document.querySelectorAll("select, input")].map((control) => [
      control.value,
      control.checked,
    ]),
    switches: [...document.querySelectorAll("th, button")].map(
      (control) => control.ariaSort ?? control.ariaPressed,
    ),
    boards: [...document.querySelectorAll(".screen canvas")].map((canvas) => canvas.style.cssText),
    words: document.body.innerText,
  });
  return page.evaluate(state);
}

const address = (page) => page.evaluate(() => location.hash);
const scrolled = (page) => page.evaluate(() => Math.round(scrollY));

test("a reload shows the same view", () =>
  bench.visit(PAGE, async (page) => {
    await click(page, labelled("Light or dark"));
    await choose(page, "Board", "protein-8:7");
    await choose(page, "Beside", "protein-simple");
    await choose(page, "Speed", "5 moves/s");
    await press(page, "Shift+ArrowRight", "+", "d");
    await choose(page, "Pair", await withAll(page, "#differences option", (all) => all[2].text));
    await click(page, "#by-board button", "protein-simple");
    await click(page, "#by-time button", "protein-greedy");
    await choose(page, "Show", "Time");
    await click(page, "#boards thead button", "protein-simple");
    await click(page, "#boards thead button", "protein-simple");
    await page.type(labelled("Find a board"), "8:");
    await click(page, labelled("Next page"));
    for (const last of ["#boards .hint", "#boards .check"]) {
      await click(page, last);
      const before = [await view(page), await scrolled(page)];
      await reload(page);
      assert.deepEqual([await view(page), await scrolled(page)], before);
    }
  }));

test("a reload after runs that add a tab and a version shows the play that the page opened with", async () => {
  const run = (...words) => bench.play("mine", "--out", "grows", "--boards", ...words);
  bench.build("mine", "echo 0");
  run("crystal-10:3-4");
  await bench.visit("grows/report.html", async (page) => {
    const before = await address(page);
    const [board] = await chosen(page, "Board");
    bench.build("mine", "echo 1; echo 500 500 1");
    run("crystal-10:1-4");
    run("crystal-10:1-4", "--time-limit", "1m");
    await reload(page);
    assert.deepEqual(await texts(page, "nav button"), ["crystal-10", "crystal-10 --time-limit 1m"]);
    assert.equal(await text(page, "nav [aria-current=true]"), "crystal-10");
    assert.deepEqual(await chosen(page, "Board", "Solver"), [board, "mine@1"]);
    const kept = new URLSearchParams((await address(page)).slice(1));
    new URLSearchParams(before.slice(1)).forEach((value, key) =>
      assert.equal(kept.get(key), value),
    );
    assert.deepEqual(await texts(page, ".notice"), []);
    await click(page, ".newer button");
    assert.deepEqual(await chosen(page, "Board", "Solver", "Beside"), [board, "mine", "mine@1"]);
  });
});

test("after the judge has changed, a reload shows the game's present version and says so", () => {
  const playVersion = (score) => {
    const keys = `goal = "higher"\ngenerate = "echo {seed}"\njudge = "echo Score = ${score}"`;
    bench.write("plugins/flat/game.toml", keys);
    bench.play("exec:echo", "--boards", "flat:1", "--out", "versions");
  };
  playVersion(1);
  return bench.visit("versions/report.html#set=flat", async (page) => {
    const shown = () => texts(page, "nav [aria-current=true], .outcome b, .notice");
    assert.deepEqual(await shown(), ["flat", "1"]);
    playVersion(2);
    await reload(page);
    const [notice, ...rest] = await shown();
    assert.match(notice, /^flat@\w+ is no longer here, so this is the game's present version/);
    assert.deepEqual(rest, ["flat", "2"]);
    bench.paste("boardbench report --all --out versions --format html > versions/report.html");
    await reload(page);
    const tabs = await texts(page, "nav button");
    const scores = [];
    for (const tab of tabs) {
      await click(page, "nav button", tab);
      await reload(page);
      const [current, score] = await shown();
      assert.equal(current, tab);
      scores.push(score);
    }
    assert.deepEqual(scores.sort(), ["1", "2"]);
  });
});

test("the page says what is gone, though its name or number has passed to another", async () => {
  const run = (boards) => bench.play("fickle", "--out", "gone", "--boards", boards);
  const writeBoard = (seed) =>
    bench.write("own/a.txt", bench.run("generate", "crystal", "--seed", seed));
  const rebuild = (script, boards) => {
    bench.run("prune", "fickle@1", "--out", "gone");
    bench.build("fickle", script);
    run(boards);
  };
  writeBoard("1");
  bench.build("fickle", "echo 0");
  run("own");
  await bench.visit("gone/report.html", async (page) => {
    const notices = async () => {
      await reload(page);
      await assertInView(page, ".notice");
      return (await texts(page, ".notice p")).map((notice) => notice.replace(/@\w+/, "@HASH"));
    };
    await scrollTo(page, "#boards");
    writeBoard("2");
    rebuild("echo 0; true", "own");
    assert.deepEqual(await notices(), [
      "own/a.txt@HASH is no longer here, so the replay is of another board.",
      "fickle@HASH is no longer here, so the replay is another solver's.",
    ]);
    rebuild("echo 0", "crystal-10:1");
    assert.deepEqual(await notices(), ["own (crystal) is no longer here, so this is crystal-10."]);
    await click(page, labelled("Dismiss"));
    assert.deepEqual(await texts(page, ".notice"), []);
  });
});

test("a pair that is no longer offered is named above the one that is shown", () =>
  bench.visit(`${PAGE}#b=new@123&a=old@456`, async (page) => {
    assert.match(await text(page, "#differences .gone"), /new@123 and old@456 are no longer here/);
  }));

test("Back returns to the view before, and Forward to the one after", () =>
  bench.visit(PAGE, async (page) => {
    const views = [];
    const steps = [
      () => choose(page, "Show", "Moves"),
      () => click(page, "#boards tbody tr:nth-child(9) button"),
      () => choose(page, "Beside", "protein-simple"),
      () => click(page, "nav button", "protein-32"),
    ];
    for (const step of steps) {
      await press(page, "ArrowRight");
      views.push(await view(page));
      await step();
    }
    for (const before of views.toReversed()) {
      await travel(page, -1);
      assert.deepEqual(await view(page), before);
    }
    await travel(page, 2);
    assert.deepEqual(await view(page), views[2]);
  }));

test("Back from a replay returns to the result that opened it, and keeps the theme", () =>
  bench.visit(PAGE, async (page) => {
    await scrollTo(page, "#boards");
    const before = await scrolled(page);
    await click(page, "#boards tbody tr:nth-child(9) button");
    await page.$eval(labelled("Light or dark"), (control) => control.click());
    const { ground } = await view(page);
    await travel(page, -1);
    assert.deepEqual([await scrolled(page), (await view(page)).ground], [before, ground]);
  }));

test("Back returns to the table after a replay has used up the changes of address", () =>
  bench.visit(`${PAGE}#set=protein-32`, async (page) => {
    await scrollTo(page, "#boards");
    const before = await scrolled(page);
    await page.evaluate(async () => {
      for (let step = 0; step < 100; step++)
        await document.querySelector("[aria-label='Step forward']").click();
      document.querySelector("#boards .result").click();
    });
    await assertInView(page, ".stage");
    await page.waitForFunction(() => location.hash.includes("move=0"));
    await travel(page, -1);
    assert.equal(await scrolled(page), before);
  }));

test("a link opens at its play, and a bare page at its top", async () => {
  let link, shown;
  await bench.visit(PAGE, async (page) => {
    await reload(page);
    assert.equal(await scrolled(page), 0);
    await choose(page, "Board", "protein-8:12");
    await press(page, "ArrowRight", "ArrowRight");
    [link, shown] = [await address(page), await captions(page)];
  });
  await bench.visit(PAGE + link, async (page) => {
    await assertInView(page, ".stage");
    assert.deepEqual(await captions(page), shown);
  });
});

test("an address may be typed with plain names, and nonsense in it is passed over", () => {
  const view =
    "#set=protein-8&board=protein-8:5&solver=protein-simple&move=-3&zoom=9,x&page=99&show=x";
  return bench.visit(PAGE + view, async (page) => {
    assert.deepEqual(await chosen(page, "Board", "Solver", "Beside"), [
      "protein-8:5",
      "protein-simple",
      "nobody",
    ]);
    assert.deepEqual(await texts(page, ".counter, #boards .pager .hint, .notice"), [
      "move 0",
      "21–25 of 25 boards",
    ]);
    await assertInView(page, ".screen canvas");
  });
});

test("an address may name a tab, a board or a version as the command line would", () => {
  const run = (...words) => bench.play("typed", "--out", "typed", "--boards", ...words);
  for (const version of [1, 2, 3]) {
    bench.build("typed", `echo 0; : ${version}`);
    run("crystal-10:1-2", "--time-limit", "1m", "--tag", `try${version}`);
  }
  bench.play("protein-simple", "--boards", "protein-8:1", "--out", "typed");
  const TAB = "crystal-10 --time-limit 1m";
  const views = {
    "#set=crystal&solver=typed@3&board=2": ["typed", "crystal-10:2", "typed", "typed@try2"],
    "#set=crystal-10&board=1&solver=typed@1&a=typed@1&b=typed@previous": [
      "typed@try1",
      "crystal-10:1",
      "typed@try1",
      "typed@try2",
    ],
    "#board=crystal-10:2&solver=typed@try3&a=typed@1&b=typed": [
      "typed",
      "crystal-10:2",
      "typed",
      "typed@try1",
    ],
  };
  return bench.visit("typed/report.html", async (page) => {
    for (const [view, [solver, board, ...pair]] of Object.entries(views)) {
      await typeAddress(page, view);
      assert.deepEqual(await texts(page, "nav [aria-current=true], .notice, .gone"), [TAB], view);
      assert.deepEqual(await chosen(page, "Solver", "Board"), [solver, board]);
      const sides = await texts(page, "#differences .chip");
      assert.deepEqual(sides.map((side) => side.slice("A: ".length)).sort(), pair);
    }
  });
});

test("the address follows a long replay, within what browsers allow", () =>
  bench.visit(`${PAGE}#set=protein-32`, async (page) => {
    const writes = await page.$eval("#replay", async (replay) => {
      const times = [];
      const replace = history.replaceState.bind(history);
      history.replaceState = (...entry) => replace(...entry, times.push(performance.now()));
      for (let step = 0; step < 300; step++)
        await replay.querySelector("[aria-label='Step forward']").click();
      return times.filter((time) => time < times[0] + 10_000).length;
    });
    assert.ok(writes < 100, `${writes} changes of address in 10 s`);
    await page.waitForFunction(() => location.hash.includes("move=300"));
  }));
