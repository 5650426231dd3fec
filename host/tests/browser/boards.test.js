// How boards are painted, and how two of them step, pan and zoom together, on a phone too.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Bench, PHONE } from "./bench.js";
import {
  assertInView,
  boardText,
  boxes,
  captions,
  cellAt,
  choose,
  chosen,
  click,
  dots,
  labelled,
  middle,
  painted,
  press,
  reload,
  scrollTo,
  text,
  texts,
  type,
  withAll,
} from "./reader.js";

const bench = new Bench();
after(() => bench.close());

const PAGE = "results/report.html";
// A protein's score counts its time, so the play that a page opens with is named.
const PROTEIN = `${PAGE}#set=protein-32&board=protein-32:1&solver=protein-greedy`;
const PAIR = `${PROTEIN}&beside=protein-beam[width=1]`;
const SWEEP = `${PAGE}#set=protein-8`;
const CRYSTAL = `${PAGE}#set=crystal-100 --time-limit 1m`;
bench.play(
  "protein-greedy",
  "protein-simple",
  "protein-beam[width=1]",
  "--boards",
  "protein-32:1-2",
);
bench.play("protein-beam", "--param", "width=1,2,3,4,5,6,7,8,9,10", "--boards", "protein-8:1-21");
bench.play("crystal-greedy[steps=100000]", "--boards", "crystal-100:1", "--time-limit", "1m");

const pictures = (page) =>
  withAll(page, ".screen canvas", (all) => all.map((canvas) => canvas.toDataURL()));

/** The cell at the same place of each board, as [row, column]. */
async function cellsAt(page, offset) {
  const cells = [];
  for (const { x, y } of await boxes(page, ".screen"))
    cells.push(await cellAt(page, { x: Math.round(x) + offset.x, y: Math.round(y) + offset.y }));
  await page.mouse.move(0, 0);
  return cells;
}

async function assertMarkInScreen(page, kind) {
  const [screen] = await boxes(page, ".screen");
  const [mark] = await boxes(page, `.screen .${kind}`);
  const { x, y } = middle(mark);
  assert.ok(x > screen.left && x < screen.right && y > screen.top && y < screen.bottom);
  return mark;
}

test("each acid has its colour, under the next move too", () =>
  bench.visit(PROTEIN, async (page) => {
    const acids = { "244,102,122": "R", "88,166,255": "B", "67,207,156": "G", "251,157,75": "O" };
    for (const keys of [["End"], ["ArrowLeft"]]) {
      await press(page, ...keys);
      // From a screenshot, so that whatever lies over the canvas counts.
      const shot = await page.screenshot({ encoding: "base64", captureBeyondViewport: false });
      const read = async (canvas, shot) => {
        const image = await createImageBitmap(
          new Blob([Uint8Array.from(atob(shot), (character) => character.charCodeAt())]),
        );
        const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
        context.drawImage(image, 0, 0);
        const { left, top, width } = canvas.getBoundingClientRect();
        return Array.from({ length: 32 * 32 }, (_, cell) => {
          const besideLetter = [
            left + (((cell % 32) + 0.15) * width) / 32,
            top + (((cell >> 5) + 0.5) * width) / 32,
          ];
          return context
            .getImageData(...besideLetter, 1, 1)
            .data.slice(0, 3)
            .join();
        });
      };
      const seen = (await page.$eval(".screen canvas", read, shot)).map((colour) => acids[colour]);
      const [canvas] = await boxes(page, ".screen canvas");
      const [mark = canvas] = await boxes(page, ".screen .next");
      const [shade] = await boxes(page, ".screen .shade");
      const board = (await boardText(page)).join("");
      const cells = [...board]
        .map((_, cell) => cell)
        .filter((cell) => {
          const x = canvas.x + ((cell % 32) + 0.5) * (canvas.width / 32);
          const y = canvas.y + ((cell >> 5) + 0.5) * (canvas.width / 32);
          return [mark, shade].every(
            (box) => x > box.left && x < box.right && y > box.top && y < box.bottom,
          );
        });
      assert.ok(cells.length > 0);
      assert.deepEqual(
        cells.map((cell) => seen[cell]),
        cells.map((cell) => board[cell]),
      );
    }
  }));

test("a step paints few cells, and leaves the picture that painting them all gives", () =>
  bench.visit(`${CRYSTAL}&board=crystal-100:1&move=500`, async (page) => {
    await page.evaluate(() => {
      const { prototype } = CanvasRenderingContext2D;
      const { putImageData } = prototype;
      window.pixels = 0;
      prototype.putImageData = function (...words) {
        window.pixels += words[5] * words[6];
        putImageData.apply(this, words);
      };
    });
    await press(page, ...Array(10).fill("ArrowRight"), ...Array(5).fill("ArrowLeft"));
    const share = await page.$eval(
      ".screen canvas",
      (canvas) => window.pixels / 15 / canvas.width / canvas.height,
    );
    assert.equal(await text(page, ".counter"), "move 505");
    assert.ok(share > 0 && share < 0.01, `a step paints ${share} of the board`);
    for (const keys of [[], ["+", "d", "s", "Shift+ArrowRight"]]) {
      await press(page, ...keys);
      const stepped = await pictures(page);
      await reload(page);
      assert.ok(stepped[0] === (await pictures(page))[0]);
    }
  }));

test("two boards pan and zoom as one, and keep move and zoom when a solver is changed", () =>
  bench.visit(PAIR, async (page) => {
    await press(page, "Shift+ArrowRight", "+", "+");
    const [before] = await cellsAt(page, { x: 300, y: 300 });
    const { x, y } = (await boxes(page, ".screen"))[1];
    await page.mouse.move(Math.round(x) + 300, Math.round(y) + 300);
    await page.mouse.down();
    await page.mouse.move(Math.round(x) + 100, Math.round(y) + 150, { steps: 3 });
    await page.mouse.up();
    assert.deepEqual(await cellsAt(page, { x: 100, y: 150 }), [before, before]);
    for (const menu of ["Beside", "Solver"]) {
      await choose(page, menu, "protein-simple");
      assert.deepEqual(await cellsAt(page, { x: 100, y: 150 }), [before, before]);
      assert.deepEqual(
        (await captions(page)).map((caption) => parseInt(caption)),
        [10, 10],
      );
    }
  }));

test("zooming goes to the marked move, or holds the cell that is pointed at", () =>
  bench.visit(`${CRYSTAL}&board=crystal-100:1&move=2`, async (page) => {
    const small = await assertMarkInScreen(page, "next");
    await press(page, "+", "+", "+");
    assert.ok((await assertMarkInScreen(page, "next")).width >= 8 * small.width);
    await type(page, "-", "-");
    const { x, y } = middle((await boxes(page, ".screen"))[0]);
    const place = { x: x + 201, y: y - 152 };
    const cell = await cellAt(page, place);
    await type(page, "+");
    // Two real clicks are a double click only if the machine is quick enough.
    const doubleClick = ({ x: clientX, y: clientY }) =>
      document
        .elementFromPoint(clientX, clientY)
        .dispatchEvent(new MouseEvent("dblclick", { bubbles: true, clientX, clientY }));
    await page.evaluate(doubleClick, place);
    assert.ok((await boxes(page, ".screen .next"))[0].width >= 8 * small.width);
    assert.deepEqual(await cellAt(page, place), cell);
  }));

test("two plays stay at one move where the page lacks the middle of the longer", async () => {
  const answer = (moves) => `exec:sh -c "yes 'FlipH(3, 3, 0, 0)' | head -n ${moves}"`;
  bench.play(answer(6000), answer(2600), "--boards", "protein-8:1", "--out", "long");
  await bench.visit("long/report.html#board=protein-8:1&move=2599", async (page) => {
    await choose(page, "Solver", answer(6000));
    await choose(page, "Beside", answer(2600));
    assert.deepEqual(await captions(page), [
      "2,599 / 6,000 · not in the page",
      "2,599 / 2,600 · next FlipH(3, 3, 0, 0)",
    ]);
    await press(page, "ArrowRight", "ArrowRight");
    assert.deepEqual(await texts(page, ".caption b, .counter"), [
      "3,500 / 6,000",
      "2,600 / 2,600",
      "move 3,500",
    ]);
  });
});

const onPhone = (view, look) => bench.visit(view, look, PHONE);

test("on a phone, two boards and the controls fit one screen, and nothing jumps", () =>
  onPhone(PAIR, async (page) => {
    await press(page);
    await assertInView(page, ".screen canvas, .caption, .gauges, .stage select, .stage button");
    const sides = (await boxes(page, ".screen canvas")).map(({ width }) => width);
    assert.ok(sides.length === 2 && sides.every((side) => side >= 150), `${sides}`);
    const before = await boxes(page, ".stage button, .stage input");
    for (const name of ["Step forward", "Last move", "Zoom in", "Play", "Pause", "First move"]) {
      await click(page, labelled(name));
      assert.deepEqual(await boxes(page, ".stage button, .stage input"), before, name);
    }
  }));

test("on a phone, the page is no wider than the screen, and its controls can be tapped", () =>
  onPhone(SWEEP, async (page) => {
    assert.ok(await page.$eval("html", (root) => root.scrollWidth <= root.clientWidth));
    const small = (all) =>
      all
        .filter(
          (control) =>
            control.checkVisibility() && Math.min(control.offsetWidth, control.offsetHeight) < 44,
        )
        .map((control) => control.outerHTML);
    assert.deepEqual(
      await withAll(page, "button, select, [type=search], [type=range], .check", small),
      [],
    );
    await scrollTo(page, "#boards");
    const before = await boxes(page, ".pager button, #boards thead button");
    await click(page, labelled("Next page"));
    await click(page, "#boards thead button");
    assert.deepEqual(await boxes(page, ".pager button, #boards thead button"), before);
  }));

test("on a phone, a sweep's names show what differs", () =>
  onPhone(SWEEP, async (page) => {
    const isCut = (all) => all.map((name) => name.scrollWidth > name.clientWidth + 1);
    assert.deepEqual(await withAll(page, "#ranking bdi", isCut), Array(10).fill(false));
    assert.equal(new Set(await texts(page, "#ranking bdi")).size, 10);
    for (const name of [
      ...(await chosen(page, "Solver", "Beside")),
      ...(await texts(page, ".pane bdi")),
    ])
      assert.match(name, /^width=\d+ · protein-beam$/);
  }));

test("on a phone, names that start alike show what differs, wherever that is", () => {
  const names = ["fast", "slow", "slow-with-restarts-a", "slow-with-restarts-b"]
    .map((ending) => `simulated-annealing-${ending}`)
    .concat("greedyplacement1", "greedyplacement2")
    .concat(
      "tabu-search-with-restarts-a",
      "tabu-search-plain",
      "beam-search-with-restarts-a",
      "beam-search-plain",
    );
  for (const name of names) bench.build(name, `echo 0; : ${name}`);
  const board = (seed) => `a-long-folder/a-long-name_${seed}.txt`;
  for (const seed of ["1", "2"])
    bench.write(board(seed), bench.run("generate", "crystal", "--seed", seed));
  bench.play(...names, "--boards", "a-long-folder", "--out", "alike");
  return onPhone("alike/report.html", async (page) => {
    /** How many of a menu's entries differ in the part that it has room to show. */
    const countDistinct = ([select]) => {
      const context = new OffscreenCanvas(1, 1).getContext("2d");
      const { fontSize, fontFamily } = getComputedStyle(select);
      context.font = `${fontSize} ${fontFamily}`;
      const visible = [...select.options].map(({ text }) => {
        while (context.measureText(text).width > select.clientWidth - 30) text = text.slice(0, -1);
        return text;
      });
      return new Set(visible).size;
    };
    for (const [menu, count] of Object.entries({ Solver: 10, Beside: 11, Board: 2, Pair: 17 }))
      assert.equal(await withAll(page, labelled(menu), countDistinct), count, menu);
    await choose(page, "Solver", "fast · simulated-annealing");
    assert.equal(await text(page, ".pane bdi"), "fast · simulated-annealing");
  });
});

test("long names leave a board's name whole", async () => {
  const board = "a folder with a long name/maze-1.txt";
  const solver = `exec:false ${"long ".repeat(20)}`;
  bench.write(board, bench.run("generate", "protein", "--seed", "2", "--size", "8"));
  for (const set of ["protein-8:1", board]) bench.play(solver, "--boards", set, "--out", "names");
  const widths = (all) => all.map((cell) => cell.scrollWidth - cell.clientWidth);
  await onPhone("names/report.html", async (page) => {
    assert.deepEqual(await texts(page, "#boards tbody th"), [board]);
    assert.deepEqual(await withAll(page, "#boards tbody th", widths), [0]);
  });
  await bench.visit("names/report.html#set=protein-8", async (page) => {
    const [squeezed] = await boxes(page, labelled("Board"));
    await withAll(page, ".stage .menu", ([, ...others]) => others.forEach((menu) => menu.remove()));
    assert.equal(squeezed.width, (await boxes(page, labelled("Board")))[0].width);
  });
});

test("a first tap on a point describes it, and a second opens it", () =>
  onPhone(PAIR, async (page) => {
    await scrollTo(page, "#by-board");
    const { x, y } = (await dots(page, "#by-board .dots"))[0][1];
    await page.touchscreen.tap(Math.round(x), Math.round(y));
    await page.waitForSelector("#by-board .tip i");
    assert.equal(await text(page, "#by-board .tip div"), "protein-simple on protein-32:2");
    await assertInView(page, "#by-board .tip");
    await page.touchscreen.tap(Math.round(x), Math.round(y));
    await page.waitForSelector(".pane:only-child");
    assert.deepEqual(await chosen(page, "Board", "Solver"), ["protein-32:2", "protein-simple"]);
  }));

test("on a phone, the largest board zooms until its letters show, and a finger pans it", async () => {
  bench.write("huge/a.txt", `500\n${`${"1".repeat(500)}\n`.repeat(500)}2\n3\n2\n0\n0\n`);
  bench.play("exec:echo 0", "--boards", "huge", "--out", "huge results");
  await onPhone("huge results/report.html", async (page) => {
    await press(page);
    await assertInView(page, ".screen canvas");
    await page.evaluate(() => {
      CanvasRenderingContext2D.prototype.fillText = (letter) => (window.letter = letter);
    });
    await type(page, ..."+++++++");
    assert.equal(await page.evaluate(() => window.letter), "B");
    const { x, y } = middle((await boxes(page, ".screen"))[0]);
    const cell = await cellAt(page, { x: x + 10, y: y + 10 });
    await page.touchscreen.touchStart(x + 10, y + 10);
    for (const step of [40, 80]) await page.touchscreen.touchMove(x + 10 - step, y + 10 - step);
    await page.touchscreen.touchEnd();
    await painted(page);
    assert.deepEqual(await cellAt(page, { x: x - 70, y: y - 70 }), cell);
  });
});

test("two fingers zoom both boards", () =>
  onPhone(PAIR, async (page) => {
    await press(page);
    const widths = async () => (await boxes(page, ".screen .shade")).map(({ width }) => width);
    const [before] = await widths();
    const { x, y } = middle((await boxes(page, ".screen"))[0]);
    const fingers = [
      await page.touchscreen.touchStart(x - 20, y),
      await page.touchscreen.touchStart(x + 20, y),
    ];
    await fingers[1].move(x + 110, y);
    for (const finger of fingers) await finger.end();
    await painted(page);
    assert.deepEqual(
      (await widths()).map((width) => Math.floor(width / before)),
      [3, 3],
    );
  }));

test("the page follows the system's theme, and has a switch", () =>
  onPhone(PAGE, async (page) => {
    const ground = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    assert.equal(await ground(), "rgb(11, 14, 20)");
    await click(page, labelled("Light or dark"));
    assert.equal(await ground(), "rgb(245, 245, 242)");
  }));
