// The pages of solutions and censuses, as a reader uses them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { boxes, leaveAndReturn, scratch, withPage } from "./browser.js";

const TILES = ["solve", "tiles", "2 3 4/1 5 0/7 6 8"];

/**
 * The texts of some elements in the order in which they are drawn: by row, then by column.
 * @param {import("playwright-core").Page} page
 * @param {string} selector
 */
async function drawn(page, selector) {
  const all = await boxes(page, selector);
  return all.sort((one, other) => Math.round(one.bottom - other.bottom) || one.x - other.x).map((box) => box.text).join(" ");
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

for (const [words, header, actions] of [
  [["tiles", "1 2 3/4 0 6/7 5 8"], /3x3.*Goal: 1 2 3\/4 5 6\/7 8 0/s, ["Slide 5 up", "Slide 8 left — goal reached"]],
  [["tiles", "1 2 3/4 5 6/0 7 8", "--goal", "1 2 3/5 0 6/4 7 8"], /Goal: 1 2 3\/5 0 6/, ["Slide 4 down", "Slide 5 left — goal reached"]],
  [["jugs", "3", "5", "--target", "4"], /jugs of 3, 5.*Goal: 4 in any jug/s, ["Fill jug 2", "Pour 3 from jug 2 into jug 1", "Empty jug 1"]],
  [["hanoi", "1", "--variant", "cyclic"], /Hanoi.*cyclic.*Goal: all on C/s, ["Move disc 1 from A to B", "Move disc 1 from B to C — goal reached"]],
  [["rules", "examples/missionaries.rules", "--set", "pairs=2"], /missionaries, pairs=2.*Goal: .*cannibals == 0/s, ["over(0,2)"]],
]) {
  test(`the page of ${words.join(" ")} names its goal and its moves`, () =>
    withPage(["solve", ...words], async (page) => {
      assert.match(await page.textContent("header"), header);
      assert.equal(await page.textContent("#partial"), "");
      for (const action of actions) {
        await page.click("#next");
        assert.equal(await page.textContent("#action"), action);
      }
    }));
}

test("the buttons and the slider move through a window of a huge solution", () =>
  withPage(["solve", "hanoi", "64", "--skip", "18446744073709551610"], async (page) => {
    assert.match(await page.textContent("#partial"), /part .* 18446744073709551611 to 18446744073709551615$/);
    await page.click("#next");
    assert.equal(await page.inputValue("#number"), "18446744073709551611");
    await page.locator("#slider").fill("3");
    await page.click("#previous");
    assert.equal(await page.inputValue("#number"), "18446744073709551612");
    await page.selectOption("#speed", "Slow");
    await page.click("#play");
    assert.equal(await page.textContent("#play"), "Pause");
    await page.click("#play");
    assert.equal(await page.textContent("#play"), "Play");
    await page.click("#play");
    await page.getByText("goal reached").waitFor();
    assert.match(await page.textContent("#state"), /^\/\/64 63 /);
  }));

test("the end of a part is not called the goal", () =>
  withPage([...TILES, "--take", "5"], async (page) => {
    await page.click("#last");
    assert.doesNotMatch(await page.textContent("#action"), /goal/);
  }));

test("a typed move is kept in the address", () =>
  withPage(TILES, async (page) => {
    const type = async (/** @type {string} */ text) => {
      await page.fill("#number", text);
      await page.keyboard.press("Enter");
    };
    await type("12");
    const picture = await drawn(page, ".tile");
    await type("twelve");
    assert.match(page.url(), /#move=12$/);
    await leaveAndReturn(page);
    assert.deepEqual([await page.inputValue("#slider"), await page.inputValue("#number"), await drawn(page, ".tile")], ["12", "12", picture]);
    assert.equal(await page.getAttribute("#moves .current", "data-number"), "12");
    await type("999");
    assert.equal(await page.inputValue("#number"), "19");
  }));

test("the keys stay with the player after a click, but not after a Tab", () =>
  withPage(TILES, async (page) => {
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 60_000);
    for (const control of ["#first", "#next", "#moves button", "#slider", "#speed"]) {
      await page.click(control);
      if (control === "#speed") await page.keyboard.press("Escape");
      const place = Number(await page.inputValue("#number"));
      await page.keyboard.press("ArrowRight");
      assert.equal(Number(await page.inputValue("#number")), place + 1, control);
      await page.keyboard.press(" ");
      assert.equal(await page.textContent("#play"), "Pause", control);
      await page.keyboard.press(" ");
      assert.equal(Number(await page.inputValue("#number")), place + 2, control);
    }
    assert.equal(await page.inputValue("#speed"), "600");
    await page.focus("#next");
    await page.keyboard.press("Tab");
    await page.keyboard.press(" ");
    assert.equal(await page.inputValue("#number"), "19");
  }));

for (const [width, height] of [[360, 640], [640, 320]]) {
  test(`at ${width} by ${height} the buttons are large, in sight and still`, () =>
    withPage(["solve", "jugs", "3000000", "5000000", "--target", "4000000"], async (page) => {
      await page.setViewportSize({ width, height });
      const buttons = await boxes(page, ".controls button");
      for (let move = 0; move < 6; move++) {
        await page.keyboard.press("ArrowRight");
        assert.deepEqual(await boxes(page, ".controls button"), buttons);
      }
      for (const box of [...buttons, ...(await boxes(page, "#stage"))]) assert.ok(box.top >= 0 && box.bottom <= height, box.text);
      for (const box of await boxes(page, "button, input, select, summary")) assert.ok(Math.min(box.width, box.height) >= 44, box.text);
    }));
}

test("a start with no solution replaces the old page", () =>
  withPage(["solve", "tiles", "2 1 3/4 5 6/7 8 0"], async (page) => {
    assert.match(await page.textContent("#summary"), /^unsolvable: /);
    assert.equal(await drawn(page, ".tile"), "2 1 3 4 5 6 7 8");
    assert.ok(await page.isHidden("#play"));
  }, 1));

test("a page plays in a notebook's sealed frame", () =>
  withPage(TILES, async (page) => {
    const html = readFileSync(new URL(page.url()), "utf8");
    await page.setContent("<iframe sandbox='allow-scripts' width='300' height='600'></iframe>");
    await page.locator("iframe").evaluate((frame, srcdoc) => Object.assign(frame, { srcdoc }), html);
    await page.frameLocator("iframe").locator("#last").click();
    assert.match(await page.frameLocator("iframe").locator("#action").textContent(), /goal reached/);
  }));

test("names from a user's file stay text", () => {
  const [label, value] = ["</script><img/src=x>", "<b>bold</b><!--"];
  const file = scratch("odd.psvn", `DOMAIN d 2 plain ${value}\n1 d\nplain => ${value} LABEL ${label}\nGOAL ${value}`);
  return withPage(["solve", "rules", file, "--start", "plain"], async (page) => {
    await page.click("#last");
    assert.equal(await page.textContent("#moves"), label);
    assert.equal(await page.textContent(".cell"), value);
    assert.equal(await page.locator("img, b").count(), 0);
  });
});

const JUMPS = `rules 2
state peg[i: 1..4]: bool = i != 3
move jump(i: 1..4, by: -1..1) when by != 0 and 1 <= i + 2 * by <= 4 and peg[i] and peg[i + by] and not peg[i + 2 * by] {
    peg[i] = false  peg[i + by] = false  peg[i + 2 * by] = true
}
goal count(i in 1..4: peg[i]) == 1
picture {
    title "</script><b>Pegs"
    say jump(from, by) "<b>Jump {by > 0:left|right} from {from}"
    for i in 1..4 {
        hole at 1, i
        if peg[i] { disc at 1, i label "<img/src=x>" }
    }
}`;

test("a piece with no name slides, and the one that it jumps vanishes", () =>
  withPage(["solve", "rules", scratch("jumps.rules", JUMPS)], async (page) => {
    const holes = await boxes(page, ".is-hole rect");
    const centre = (/** @type {DOMRect} */ box) => Math.round(box.x + box.width / 2);
    const columns = async () => (await boxes(page, ".is-disc rect")).map((box) => holes.map(centre).indexOf(centre(box)) + 1);
    const absent = () => page.locator(".is-disc").evaluateAll((all) => all.map((one) => one.matches(".absent")));
    assert.deepEqual(await columns(), [1, 2, 4]);
    await page.click("#next");
    assert.deepEqual([await columns(), await absent()], [[3, 2, 4], [false, true, false]]);
    assert.equal(await page.textContent("#action"), "<b>Jump right from 1");
    await page.click("#previous");
    assert.deepEqual([await columns(), await absent()], [[1, 2, 4], [false, false, false]]);
    assert.equal(await page.textContent("h1"), "</script><b>Pegs");
    assert.equal(await page.locator("img, b").count(), 0);
  }));

test("a census is a chart, in light and dark", () =>
  withPage(["census", "tiles", "--size", "3x3"], async (page) => {
    assert.equal(await page.locator(".bar").count(), 32);
    assert.equal(await page.textContent("#reading"), "24,047 at distance 24");
    const paper = () => page.locator("body").evaluate((body) => body.ownerDocument.defaultView.getComputedStyle(body).backgroundColor);
    const light = await paper();
    await page.emulateMedia({ colorScheme: "dark" });
    assert.notEqual(await paper(), light);
  }));

test("a chart has an axis for each scale, keeps its scale, and says how many are farthest", () =>
  withPage(["census", "hanoi", "8"], async (page) => {
    assert.match(await page.textContent("#farthest"), /^5 of the 256 farthest/);
    assert.deepEqual(await page.locator("#states-axis span").allTextContents(), ["0", "50", "100", "150", "200", "250"]);
    await page.check("#logarithmic");
    const bars = await boxes(page, ".bar");
    await leaveAndReturn(page);
    assert.ok(await page.isChecked("#logarithmic"));
    assert.deepEqual(await boxes(page, ".bar"), bars);
    assert.deepEqual(await page.locator("#states-axis span").allTextContents(), ["1", "10", "100"]);
  }));

test("uneven costs stand unevenly", () => {
  const file = scratch("tolls.rules", "rules 1 state x: 0..2 = 0 move a when x == 0 { x = 1 } move b when x == 1 cost 9 { x = 2 }");
  return withPage(["census", "rules", file], async (page) => {
    const [zero, one, ten] = await boxes(page, ".bar");
    assert.equal(Math.round((ten.x - zero.x) / (one.x - zero.x)), 10);
  });
});

test("a chart towards the goal counts its dead ends", () => {
  const file = scratch("add.rules", "rules 1 state x: 0..9 = 0 move add(k: 1..3) when k != 2 { x += k } goal x == 7");
  return withPage(["census", "rules", file, "--to-goal"], async (page) => {
    assert.equal(await page.textContent("#measure"), "States at each distance to the goal");
    assert.match(await page.textContent("#dead-ends"), /^Dead ends.*: 2$/);
    assert.match(await page.textContent("#farthest"), /^The hardest, at distance 3/);
  });
});

test("several tiles slide at once, though their numbers repeat and the goal leaves cells open", () =>
  withPage(["solve", "tiles", "1 1 0/2 3 4", "--goal", "0 1 1/? ? ?", "--metric", "multi"], async (page) => {
    const [first, second] = await boxes(page, ".tile");
    await page.click("#next");
    assert.equal(await page.textContent("#action"), "Slide 1 and 1 right — goal reached");
    const gone = (await boxes(page, ".moved")).map((box, tile) => Math.round(box.x - [first, second][tile].x));
    assert.deepEqual(gone, Array(2).fill(Math.round(second.x - first.x)));
    assert.equal(await page.locator(".home").count(), 2);
  }));

test("a box that is pushed onto its target slides there, and changes colour", () =>
  withPage(["solve", "sokoban", "#######/#.$@$.#/#######"], async (page) => {
    const crates = () => boxes(page, ".is-block rect");
    const [left, right] = await crates();
    await page.click("#next");
    assert.equal(await page.textContent("#action"), "Push left");
    const [pushed, other, ...rest] = await crates();
    assert.ok(pushed.x < left.x - left.width && other.x === right.x && rest.length === 0);
    const fills = await page.locator(".is-block").evaluateAll((all) => all.map((one) => one.style.getPropertyValue("--colour")));
    assert.notEqual(fills[0], fills[1]);
  }));

test("a light that comes on lies above its cell", () =>
  withPage(["solve", "lights-out", "010/111/011"], async (page) => {
    for (let move = 0; move <= Number(await page.getAttribute("#slider", "max")); move++) {
      const lights = await page.locator(".is-cell:not(.coloured)").evaluateAll((cells) =>
        cells.map((cell) => {
          const { x, y, width, height } = cell.getBoundingClientRect();
          const stack = cell.ownerDocument.elementsFromPoint(x + width / 2, y + height / 2);
          return Number(stack.map((one) => one.closest(".is-cell:not(.absent)")).find(Boolean) !== cell);
        }));
      assert.equal(lights.join(""), (await page.textContent("#state")).replace(/\D/g, ""));
      await page.click("#next");
    }
  }));
