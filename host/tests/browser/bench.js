// A user's folder in which the real executable runs, and a browser that opens the pages it writes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { load, painted } from "./reader.js";

assert.ok(process.env.BOARDBENCH, "set BOARDBENCH to the path of the boardbench executable");
const BOARDBENCH = resolve(process.env.BOARDBENCH);
/** For a hang, not a measure of speed. */
const PATIENCE = 120_000;

export const DESKTOP = { width: 1280, height: 900 };
/** What a phone's browser leaves of a screen of 390×844. */
export const PHONE = { width: 390, height: 664 };

/** Each is started with the system set to dark. */
const BROWSERS = {
  chromium: {
    programs: ["chromium", "chromium-browser", "google-chrome"],
    options: { browser: "chrome", args: ["--no-sandbox", "--disable-gpu", "--force-dark-mode"] },
  },
  firefox: {
    programs: ["firefox-esr", "firefox"],
    options: {
      browser: "firefox",
      extraPrefsFirefox: {
        "ui.systemUsesDarkTheme": 1,
        // A tap stays a tap, however long a busy machine takes to lift the finger.
        "ui.click_hold_context_menus.delay": PATIENCE,
        "apz.max_tap_time": PATIENCE,
      },
    },
  },
};

function launch() {
  const name = process.env.TEST_BROWSER ?? "chromium";
  assert.ok(name in BROWSERS, "TEST_BROWSER is chromium or firefox");
  const { programs, options } = BROWSERS[name];
  const paths = process.env.PATH.split(delimiter).flatMap((folder) =>
    programs.map((program) => join(folder, program)),
  );
  const executablePath = process.env[name.toUpperCase()] ?? paths.find(existsSync);
  assert.ok(executablePath, `put ${name} on PATH, or set ${name.toUpperCase()}`);
  return puppeteer.launch({ ...options, executablePath, timeout: PATIENCE });
}

/** One tab serves every visit, since a browser takes far longer to open one than to load a page. */
let tab;

async function openTab() {
  const browser = await launch();
  const page = await browser.newPage();
  page.setDefaultTimeout(PATIENCE);
  const opened = { browser, page, visits: 0, address: "", complaints: [] };
  page.on("console", (message) => {
    if (message.type() === "error") opened.complaints.push(message.text());
  });
  page.on("pageerror", (error) => opened.complaints.push(error.stack));
  page.on("request", (request) => {
    const [url] = request.url().split("#");
    if (url !== opened.address && !/^(data|about):/.test(url))
      opened.complaints.push(`requested ${url}`);
  });
  return opened;
}

export class Bench {
  folder = mkdtempSync(join(tmpdir(), "boardbench-page-"));

  write(name, content) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }

  /** Writes a build of a crystal solver, which is a shell script. */
  build(name, script) {
    const manifest = `game = "crystal"\ncommand = "sh solve.sh"\n`;
    this.write(`plugins/${name}/solver.toml`, manifest);
    this.write(`plugins/${name}/solve.sh`, script);
  }

  run(...words) {
    return this.#execute(BOARDBENCH, words);
  }

  /** The plays of `boardbench run`. */
  play(...words) {
    const lines = this.run("run", ...words, "--json").split("\n");
    return lines.filter(Boolean).map((line) => JSON.parse(line));
  }

  /** Runs a command that a page shows, as its reader would. */
  paste(command) {
    return this.#execute("sh", ["-c", `boardbench() { "$0" "$@"; }; ${command}`, BOARDBENCH]);
  }

  #execute(program, words) {
    const stdio = ["ignore", "pipe", "pipe"];
    return execFileSync(program, words, {
      cwd: this.folder,
      encoding: "utf8",
      stdio,
      maxBuffer: 1 << 30,
    });
  }

  /**
   * Lets `look` use a page, which must then have said nothing and asked for nothing.
   * The file's name may be followed by `#` and a view.
   */
  async visit(fileAndView, look, viewport = DESKTOP, { mayComplain = false } = {}) {
    tab ??= await openTab();
    const { page } = tab;
    const [file, view = ""] = fileAndView.split(/(?=#)/);
    // The page before may still owe its address a change, which could call off the visit.
    await page.evaluate(() => void (history.pushState = history.replaceState = () => {}));
    await page.mouse.move(0, 0);
    await page.setViewport(viewport);
    // An address that differed only after its `#` would not be loaded afresh.
    tab.address = `${pathToFileURL(resolve(this.folder, file))}?${tab.visits++}`;
    tab.complaints = [];
    await load(page, () => page.goto(tab.address + view));
    if (!mayComplain) assert.deepEqual(tab.complaints, []);
    await look(page);
    await painted(page);
    if (!mayComplain) assert.deepEqual(tab.complaints, []);
  }

  async close() {
    await tab?.browser.close();
    tab = undefined;
    rmSync(this.folder, { recursive: true });
  }
}
