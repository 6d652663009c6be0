// The page of a pack of new levels.
import assert from "node:assert/strict";
import { test } from "node:test";
import { run, scratch, withPage } from "./browser.js";

test("a pack shows each level with its par, its text and a solution", () => {
  const words = ["design", "sokoban", "######/#@$.-#/#----#/#----#/######", "--distance", "4..6", "--number", "3", "--seed", "1"];
  return withPage(words, async (page) => {
    assert.equal(await page.textContent("#summary"), "3 levels, of par 4 to 6");
    assert.deepEqual(await page.locator("h2").allTextContents(), ["Level 1, par 4", "Level 2, par 5", "Level 3, par 6"]);
    assert.equal(await page.locator("section .drawing").count(), 3);
    const texts = await page.locator("code").allTextContents();
    assert.deepEqual(texts.filter((_, index) => index % 2 === 0), run(words).trim().split("\n"));
    assert.match(run(["check", "sokoban", texts[4], "--moves", texts[5]]), /^shortest/);
  });
});

test("a pack that was stopped says so, and its symbols stay text", () => {
  const file = scratch("marks.rules", `rules 2
    level row: list of mark { gap = ".", opening = "<", letter = "b", closing = ">" } = "<b>."
    state at[i: 1..4]: mark = row
    move turn(i: 1..3) { swap at[i], at[i + 1] }
    goal at == [gap, closing, letter, opening]`);
  return withPage(["design", "rules", file, "--distance", "1..100", "--number", "2", "--seed", "1"], async (page) => {
    assert.match(await page.textContent("#notes"), /^Stopped: gave up: made 1 of 2 levels/);
    assert.match(await page.locator("code").first().textContent(), /^[<b>. ]{7}$/);
  }, 3);
});
