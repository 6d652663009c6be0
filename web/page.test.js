// Drives the pages in headless Chromium. FEWEST names the binary, and CHROMIUM the browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("..", import.meta.url));
const fewest = process.env.FEWEST ?? join(root, "target/debug/fewest");
const executablePath = process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();
const folder = mkdtempSync(join(tmpdir(), "fewest-pages-"));
const browser = await chromium.launch({ executablePath });

after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/**
 * Writes a page, opens it at a phone's width, and fails on any script error or request.
 * @param {string[]} words
 * @param {(page: import("playwright-core").Page) => Promise<void>} inspect
 */
async function withPage(words, inspect) {
  const file = join(folder, "page.html");
  execFileSync(fewest, [...words, "--html", file, "--no-cache"], { cwd: root });
  const page = await browser.newPage({ viewport: { width: 360, height: 740 }, reducedMotion: "reduce" });
  /** @type {string[]} */
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => request.url().startsWith("file:") || problems.push(request.url()));
  await page.goto(pathToFileURL(file).href);
  await inspect(page);
  assert.equal(await page.locator("html").evaluate((html) => html.scrollWidth), 360);
  assert.deepEqual(problems, []);
  await page.close();
}

/**
 * The texts of some elements in the order in which they are drawn: by row, then by column.
 * @param {import("playwright-core").Page} page
 * @param {string} selector
 */
async function drawn(page, selector) {
  const boxes = await page.locator(selector).evaluateAll((all) => all.map((one) => ({ ...one.getBoundingClientRect().toJSON(), text: one.textContent })));
  return boxes.sort((one, other) => Math.round(one.bottom - other.bottom) || one.x - other.x).map((box) => box.text).join(" ");
}

for (const [words, moves, goal, selector, picture] of [
  [["tiles", "2 3 4/1 5 0/7 6 8"], 19, "1 2 3/4 5 6/7 8 0", ".tile", "1 2 3 4 5 6 7 8"],
  [["jugs", "3", "5", "--target", "4"], 6, "3,4", ".jug b", "3 of 3 4 of 5"],
  [["hanoi", "3"], 7, "//3 2 1", ".disc", "1 2 3"],
  [["rules", "examples/missionaries.rules"], 11, "0 0 far", ".cell", "0 0 far"],
]) {
  test(`the arrow keys step ${words[0]} to the goal`, () =>
    withPage(["solve", ...words], async (page) => {
      const pictures = new Set();
      for (let move = 1; move < moves; move++) {
        pictures.add(await drawn(page, selector));
        await page.keyboard.press("ArrowRight");
      }
      assert.ok(pictures.size > 1, "the picture follows the moves");
      assert.notEqual(await page.textContent("#state"), goal);
      await page.keyboard.press("ArrowRight");
      assert.equal(await page.textContent("#state"), goal);
      assert.equal(await drawn(page, selector), picture);
    }));
}

test("the buttons and the slider move through a window of a huge solution", () =>
  withPage(["solve", "hanoi", "64", "--skip", "18446744073709551610"], async (page) => {
    await page.click("#next");
    assert.match(await page.textContent("#position"), /^Move 18446744073709551611 of/);
    await page.locator("#slider").fill("3");
    await page.click("#previous");
    assert.match(await page.textContent("#position"), /^Move 18446744073709551612 of/);
    await page.selectOption("#speed", "Slow");
    await page.click("#play");
    assert.equal(await page.textContent("#play"), "Pause");
    await page.click("#play");
    assert.equal(await page.textContent("#play"), "Play");
    await page.click("#play");
    await page.getByText("Move 18446744073709551615 of").waitFor();
    assert.match(await page.textContent("#state"), /^\/\/64 63 /);
  }));

test("names from a user's file stay text", () => {
  const [file, label, value] = [join(folder, "odd.psvn"), "</script><img/src=x>", "<b>bold</b><!--"];
  writeFileSync(file, `DOMAIN d 2 plain ${value}\n1 d\nplain => ${value} LABEL ${label}\nGOAL ${value}`);
  return withPage(["solve", "rules", file, "--start", "plain"], async (page) => {
    await page.click("#last");
    assert.equal(await page.textContent("#moves"), label);
    assert.equal(await page.textContent(".cell"), value);
    assert.equal(await page.locator("img, b").count(), 0);
  });
});

test("a census is a chart, in light and dark", () =>
  withPage(["census", "tiles", "--size", "3x3"], async (page) => {
    assert.equal(await page.locator(".bar").count(), 32);
    assert.equal(await page.textContent("#reading"), "24,047 at distance 24");
    const paper = () => page.locator("body").evaluate((body) => body.ownerDocument.defaultView.getComputedStyle(body).backgroundColor);
    const light = await paper();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await paper(), light);
  }));
