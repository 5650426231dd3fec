// The texts of a game of programs, on the main page and on entries' pages: boards and answers that
// can be copied, dialogues, and the causes of failures.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Bench, DESKTOP, PHONE } from "./bench.js";
import {
  assertAtEnd,
  boxes,
  choose,
  click,
  colours,
  copied,
  labelled,
  placeOfText,
  text,
  texts,
  withAll,
} from "./reader.js";

const bench = new Bench();
after(() => bench.close());

// The score is a checksum of the board and the answer, so any changed byte changes it.
bench.write(
  "plugins/sum/game.toml",
  'goal = "higher"\ngenerate = "sh board.sh {seed}"\njudge = "sh judge.sh {board} {answer}"\n',
);
bench.write("plugins/sum/board.sh", String.raw`printf '\n<b>\t é  \n'; seq $1 4000`);
bench.write("plugins/sum/judge.sh", `echo Score = $(cat "$1" "$2" | cksum | cut -d ' ' -f 1)`);
const entry = (name, script) =>
  bench.write(`class/${name}.sh`, `#!/bin/sh\ncat >/dev/null; ${script}`);
entry("ann", String.raw`printf '\n> "x"\t\033[1m\r\n'; seq 5000; printf 'no line end '`);
entry("binary", String.raw`printf '1\377\000'`);
entry("lengthy", "seq 200000");
const plays = bench.play("--entries", "class", "--boards", "sum:1");
bench.run("report", "--pages", "pages");
const scoreOf = (name) => plays.find(({ solver }) => solver === name).score;
const judge = () => JSON.parse(bench.run("score", "sum:1", "answer.txt", "--json")).score;

test("the copied board and answer get the play's score from the game's judge", async () => {
  const judgeCopies = async (page) => {
    bench.write("board.txt", await copied(page, labelled("Copy the board")));
    bench.write("answer.txt", await copied(page, labelled("Copy the answer")));
    const ruling = bench.paste("sh plugins/sum/judge.sh board.txt answer.txt");
    assert.equal(ruling, `Score = ${scoreOf("ann")}\n`);
  };
  await bench.visit("results/report.html#solver=ann", judgeCopies);
  await bench.visit("pages/ann.html", async (page) => {
    await click(page, "summary");
    await judgeCopies(page);
  });
});

test("an answer that cannot be copied exactly has the command that writes it", async () => {
  const runCommand = async (page, name) => {
    assert.deepEqual(await texts(page, labelled("Copy the answer")), []);
    bench.paste(await text(page, ".answer .command code"));
    assert.equal(judge(), scoreOf(name));
  };
  await bench.visit("results/report.html#solver=binary", async (page) => {
    await runCommand(page, "binary");
    await choose(page, "Solver", "lengthy");
    assert.match(await text(page, ".answer pre"), /^1\n.*left out.*\n200000\n$/s);
    await runCommand(page, "lengthy");
  });
  await bench.visit("pages/binary.html", async (page) => {
    await click(page, "summary");
    await runCommand(page, "binary");
  });
});

// The judge counts from 1 to its board's number, and the solver must say each number back.
bench.write(
  "plugins/talk/game.toml",
  'goal = "higher"\ngenerate = "echo 150 secret-{seed}"\ninteractor = "sh judge.sh {board}"\n',
);
bench.write(
  "plugins/talk/judge.sh",
  `read last rest <"$1"
   for n in $(seq $last); do
     echo "say $n"; read said
     [ "$said" = $n ] || { echo "Invalid = not $n" >&2; exit; }
   done
   echo Score = 1 >&2`,
);
bench.write(
  "talkers/right.sh",
  "#!/bin/sh\nwhile read word n; do echo $n; [ $n = 150 ] && break; done",
);
bench.write("talkers/wrong.sh", "#!/bin/sh\nwhile read word n; do echo $((n % 140)); done");
bench.play("--entries", "talkers", "--boards", "talk:1", "--out", "talks");
bench.run("report", "--out", "talks", "--pages", "talk pages");

test("a dialogue has numbered turns in two colours, and opens at its end only if it failed", async () => {
  const lookAtSolved = async (page) => {
    const rows = await withAll(page, ".dialogue li", (items) =>
      items.map((item) => [...item.children].map((part) => part.textContent).join(" ")),
    );
    assert.deepEqual(rows.slice(0, 3), ["1 judge say 1", "1 solver 1", "2 judge say 2"]);
    assert.equal(rows.at(-1), "150 solver 150");
    const [judges, solvers] = await colours(page, ".dialogue li:nth-child(-n+2) samp");
    assert.notEqual(judges, solvers);
    const [box, first] = await boxes(page, ".dialogue, .dialogue li:first-child");
    assert.ok(first.top >= box.top && first.bottom < box.bottom);
  };
  await bench.visit("talks/report.html#solver=right", async (page) => {
    await lookAtSolved(page);
    assert.equal(await copied(page, labelled("Copy the board")), "150 secret-1\n");
    await choose(page, "Solver", "wrong");
    await assertAtEnd(page, ".dialogue");
  });
  await bench.visit("talk pages/right.html", async (page) => {
    await click(page, "summary");
    await lookAtSolved(page);
  });
});

test("an entry's page lacks the board that an interactive solver was not shown", () => {
  const page = readFileSync(join(bench.folder, "talk pages/right.html"), "utf8");
  assert.doesNotMatch(page, /secret-1/);
  assert.match(page, /talk:1 .*--format board/);
});

bench.write(
  "broken/typo.c",
  "int main(void) { int iiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiiii = 1; return WRONG + 1; }\n",
);
bench.write("broken/sound.sh", "#!/bin/sh\necho 1");
bench.play("--entries", "broken", "--boards", "sum:1-3", "--out", "typos");
bench.run("report", "--out", "typos", "--pages", "typo pages");

test("a compiler's caret stands under the place that it means", async () => {
  const assertAligned = async (page, selector) => {
    const word = await placeOfText(page, selector, "WRONG + 1");
    const caret = await placeOfText(page, selector, "^~~~");
    assert.ok(Math.abs(caret.left - word.left) < 1, `${selector}: ${caret.left}, ${word.left}`);
    assert.ok(caret.top > word.top && caret.top < word.top + 2 * word.height);
  };
  for (const viewport of [DESKTOP, PHONE]) {
    const look = async (page) => {
      await assertAligned(page, ".failure-list");
      await assertAligned(page, ".fault-note");
      assert.ok(await page.$eval("html", (root) => root.scrollWidth <= root.clientWidth));
    };
    await bench.visit("typos/report.html", look, viewport);
  }
  await bench.visit("typo pages/typo.html", (page) => assertAligned(page, ".cause"), PHONE);
});
