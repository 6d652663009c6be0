// The page of a pack: a picture of each level, with its text and its solution folded away.

import { add } from "./dom.js";
import { draw } from "./drawings/drawing.js";
import { byId, readData } from "./page.js";

/**
 * @typedef {{series: import("./drawings/drawing.js").Series, text: string, par: string, measures: string, moves: string}} Level
 * @typedef {{goal: string | null, notes: string[], levels: Level[]}} PackData
 */

/**
 * @param {Level} level
 * @param {number} index
 */
function addLevel({ series, text, par, measures, moves }, index) {
  const card = add(byId("levels"), "section");
  add(card, "h2", "", `Level ${index + 1}, par ${par}`);
  card.append(draw(series).element);
  add(card, "p", "aside", measures);
  for (const [title, content] of [["The level as text", text], ["A shortest solution", moves]]) {
    const details = add(card, "details");
    add(details, "summary", "", title);
    add(details, "code", "", content);
  }
}

const pack = /** @type {PackData} */ (readData());
if (pack.goal) byId("goal").textContent = `Goal: ${pack.goal}`;
for (const note of pack.notes) add(byId("notes"), "p", "aside", note);
pack.levels.forEach(addLevel);
