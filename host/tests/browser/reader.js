// What a reader does with a page, and what they see of it.

import assert from "node:assert/strict";

/** Waits until plots and boards have found their sizes and been drawn. */
export async function painted(page) {
  await page.evaluate(async () => {
    for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
  });
}

export const labelled = (label) => `[aria-label="${label}"]:not(section)`;

/** Runs a function of all matches in the page: one round trip, where `$$eval` makes many. */
export function withAll(page, selector, use, ...rest) {
  const matches = `[...document.querySelectorAll(${JSON.stringify(selector)})]`;
  return page.evaluate(`(${use})(${matches}, ...${JSON.stringify(rest)})`);
}

/** The text of each match that is displayed. */
export function texts(page, selector) {
  return withAll(page, selector, (all) =>
    all.filter((element) => element.checkVisibility()).map((element) => element.textContent),
  );
}

export async function text(page, selector) {
  const [first] = await texts(page, selector);
  assert.notEqual(first, undefined, `${selector} is not shown`);
  return first;
}

/** Each match's place in the window. */
export function boxes(page, selector) {
  return withAll(page, selector, (all) =>
    all.map((element) => element.getBoundingClientRect().toJSON()),
  );
}

/** Fails unless there are matches, and all can be seen whole without scrolling. */
export async function assertInView(page, selector) {
  const all = await boxes(page, selector);
  const { width, height } = page.viewport();
  assert.ok(all.length > 0, `there is no ${selector}`);
  for (const box of all) {
    const fits = box.top >= 0 && box.left >= 0 && box.bottom <= height && box.right <= width;
    assert.ok(fits && box.height > 0, `${selector} is at ${JSON.stringify(box)}`);
  }
}

/** Fails unless the first match is too long for its box, and is scrolled to its last line. */
export async function assertAtEnd(page, selector) {
  const [above, below] = await withAll(page, selector, ([element]) => {
    const range = new Range();
    range.selectNodeContents(element);
    const [box, lines] = [element, range].map((part) => part.getBoundingClientRect());
    return [box.top - lines.top, lines.bottom - box.bottom];
  });
  assert.ok(above > 1000 && below < 1, `${above} px of ${selector} are above, ${below} px below`);
}

/** Clicks the first match, or the first that has this text. */
export async function click(page, selector, wanted) {
  const found = await page.evaluateHandle(
    (selector, wanted) =>
      [...document.querySelectorAll(selector)].find(
        (element) => !wanted || element.textContent === wanted,
      ),
    selector,
    wanted,
  );
  assert.ok(found.asElement(), `there is no ${selector} ${wanted ?? ""}`);
  await found.click();
  await painted(page);
}

/** Picks from a menu, which keeps the focus as it does after a real pick. */
export async function choose(page, menu, label) {
  const pick = ([select], label) => {
    const option = [...select.options].find(({ text }) => text === label);
    if (!option)
      throw new Error(`no ${label} among ${[...select.options].map(({ text }) => text)}`);
    select.focus();
    option.selected = true;
    select.dispatchEvent(new Event("change"));
  };
  await withAll(page, labelled(menu), pick, label);
  await painted(page);
}

export function chosen(page, ...menus) {
  const read = (menu) =>
    withAll(page, labelled(menu), ([select]) => select.selectedOptions[0].text);
  return Promise.all(menus.map(read));
}

/** Presses keys wherever the focus is. */
export async function type(page, ...keys) {
  for (const key of keys) {
    const held = key.startsWith("Shift+");
    if (held) await page.keyboard.down("Shift");
    await page.keyboard.press(key.replace("Shift+", ""));
    if (held) await page.keyboard.up("Shift");
  }
  await painted(page);
}

/** Goes to the replay, and presses keys there. */
export async function press(page, ...keys) {
  await withAll(page, "#replay", ([replay]) => {
    replay.focus();
    replay.querySelector(".stage").scrollIntoView();
  });
  await type(page, ...keys);
}

/** Puppeteer can take a change of address for the end of a navigation, so the page is asked. */
export async function load(page, navigate) {
  await page.evaluate(() => void (window.isLeft = true));
  await navigate();
  await page.waitForFunction(() => !window.isLeft && document.readyState === "complete");
  await painted(page);
}

export function reload(page) {
  return load(page, () => page.reload());
}

/** Goes back or forward. */
export async function travel(page, steps) {
  await page.evaluate(
    (steps) =>
      new Promise((arrived) => {
        addEventListener("popstate", () => arrived(), { once: true });
        history.go(steps);
      }),
    steps,
  );
  await painted(page);
}

/** The rows of the replay's first board. */
export async function boardText(page) {
  const read = async ([text]) => {
    const fold = text.parentElement;
    if (!fold.open)
      await new Promise((opened) => Object.assign(fold, { ontoggle: opened, open: true }));
    return text.textContent;
  };
  return (await withAll(page, ".board-text", read)).split("\n");
}

export function captions(page) {
  return texts(page, ".caption");
}

/** The places in the window of the dots that a plot's paths draw, path by path. */
export function dots(page, selector) {
  return withAll(page, selector, (paths) =>
    paths.map((path) => {
      const { left, top } = path.ownerSVGElement.getBoundingClientRect();
      const moves = [...path.getAttribute("d").matchAll(/M([\d.]+) ([\d.]+)/g)];
      return moves.map(([, x, y]) => ({ x: left + Number(x), y: top + Number(y) }));
    }),
  );
}

export async function scrollTo(page, selector) {
  await withAll(page, selector, ([element]) => element.scrollIntoView());
  await painted(page);
}

/** The cell that the page names when the mouse is at a place. */
export async function cellAt(page, { x, y }) {
  await page.mouse.move(x, y);
  return (await text(page, ".readout")).match(/\d+/g).map(Number);
}

export function middle({ x, y, width, height }) {
  return { x: Math.round(x + width / 2), y: Math.round(y + height / 2) };
}

/** Presses a Copy button, and returns what a paste then gives. */
export async function copied(page, selector) {
  await click(page, selector);
  await page.waitForFunction(
    (selector) => document.querySelector(selector).textContent === "Copied",
    {},
    selector,
  );
  await page.evaluate(() => {
    const box = document.body.appendChild(document.createElement("textarea"));
    window.pasted = undefined;
    box.onpaste = (event) => {
      window.pasted = [event.clipboardData.getData("text/plain")];
      event.preventDefault();
      box.remove();
    };
    box.focus({ preventScroll: true });
  });
  await page.keyboard.down("Control");
  await page.keyboard.press("v");
  await page.keyboard.up("Control");
  await page.waitForFunction(() => window.pasted);
  return page.evaluate(() => window.pasted[0]);
}

/** The computed colour of each match. */
export function colours(page, selector) {
  return withAll(page, selector, (all) => all.map((element) => getComputedStyle(element).color));
}

/** The place in the window of the first character of a text, in the first match that has it. */
export function placeOfText(page, selector, wanted) {
  const find = (elements, wanted) => {
    for (const element of elements) {
      const nodes = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      while (nodes.nextNode()) {
        const offset = nodes.currentNode.data.indexOf(wanted);
        if (offset < 0) continue;
        const range = new Range();
        range.setStart(nodes.currentNode, offset);
        range.setEnd(nodes.currentNode, offset + 1);
        return range.getBoundingClientRect().toJSON();
      }
    }
    throw new Error(`there is no ${wanted}`);
  };
  return withAll(page, selector, find, wanted);
}

/** Goes to another view of the page that is open, as if its address had been typed. */
export async function typeAddress(page, view) {
  await page.evaluate(
    (view) =>
      new Promise((arrived) => {
        addEventListener("popstate", () => arrived(), { once: true });
        location.hash = view;
      }),
    view,
  );
  await painted(page);
}
