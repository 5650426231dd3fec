// A user's folder in which the real executable runs, and a browser that opens the pages it writes.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

assert.ok(process.env.BOARDBENCH, "set BOARDBENCH to the path of the boardbench executable");
const BOARDBENCH = resolve(process.env.BOARDBENCH);
/** For a hang, not a measure of speed. */
const PATIENCE = 120_000;

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const paths = process.env.PATH.split(delimiter).flatMap((folder) =>
    names.map((name) => join(folder, name)),
  );
  const found = process.env.CHROMIUM ?? paths.find(existsSync);
  assert.ok(found, "put chromium on PATH, or set CHROMIUM");
  return found;
}

export class Bench {
  folder = mkdtempSync(join(tmpdir(), "boardbench-page-"));

  write(name, content) {
    const path = join(this.folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }

  run(...words) {
    return this.#execute(BOARDBENCH, words);
  }

  /** The games of `boardbench run`. */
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

  /** Lets `look` use a page, which must then have said nothing and asked for nothing. */
  async visit(file, look, options = {}) {
    this.browser ??= await chromium.launch({ executablePath: findChromium(), timeout: PATIENCE });
    const page = await this.browser.newPage({ viewport: { width: 1280, height: 900 }, ...options });
    page.setDefaultTimeout(PATIENCE);
    const address = pathToFileURL(join(this.folder, file)).href;
    const complaints = [];
    page.on("console", (message) => {
      if (message.type() === "error") complaints.push(message.text());
    });
    page.on("pageerror", (error) => complaints.push(error.stack));
    page.on("request", (request) => {
      if (request.url().split("#")[0] !== address) complaints.push(`requested ${request.url()}`);
    });
    try {
      await page.goto(address);
      assert.deepEqual(complaints, []);
      await look(page);
      await painted(page);
      assert.deepEqual(complaints, []);
    } finally {
      await page.close();
    }
  }

  async close() {
    await this.browser?.close();
    rmSync(this.folder, { recursive: true });
  }
}

/** Waits until plots and boards have found their sizes and been drawn. */
export async function painted(page) {
  await page.evaluate(async () => {
    for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
  });
}

export async function choose(page, menu, label) {
  await page.getByLabel(menu, { exact: true }).selectOption({ label });
}

export async function press(page, ...keys) {
  await page.locator("#replay").focus();
  for (const key of keys) await page.keyboard.press(key);
}

/** The rows of the replay's first board. */
export async function boardText(page) {
  const text = page.locator(".board-text").first();
  if (!(await text.isVisible())) await page.getByText("Board as text").first().click();
  return (await text.filter({ hasText: /./ }).textContent()).split("\n");
}

export function captions(page) {
  return page.locator(".caption").allTextContents();
}
