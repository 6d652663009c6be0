/* exported STAGES */
/* global add, percent */

/**
 * @typedef {{kind: "tiles" | "jugs" | "hanoi" | "rules", goal?: string, capacities?: string[], names?: string[]}} Stage
 * @typedef {(state: string, before: string) => void} Show
 * @typedef {(root: HTMLElement, stage: Stage, start: string) => Show} Builder
 */

/**
 * Cuts `1 2/3 0` into its rows or pegs.
 * @param {string} state
 * @returns {number[][]}
 */
function groups(state) {
  return state.split("/").map((group) => group.split(" ").filter(Boolean).map(Number));
}

/** @type {Builder} */
function tileStage(root, stage, start) {
  const [height, width] = [groups(start).length, groups(start)[0].length];
  const goal = groups(stage.goal ?? "").flat();
  root.style.setProperty("--shape", String(width / height));
  const tiles = goal.map((_, number) => add(root, "div", "tile", String(number)));
  tiles[0].remove();
  for (const tile of tiles) {
    Object.assign(tile.style, { width: percent(1 / width), height: percent(1 / height), fontSize: `${38 / width}cqw` });
  }
  return (state, before) => {
    const vacated = groups(before).flat().indexOf(0);
    groups(state).flat().forEach((number, cell) => {
      Object.assign(tiles[number].style, { left: percent((cell % width) / width), top: percent(Math.floor(cell / width) / height) });
      tiles[number].classList.toggle("home", goal[cell] === number);
      tiles[number].classList.toggle("moved", cell === vacated);
    });
  };
}

/** @type {Builder} */
function jugStage(root, { capacities = [] }) {
  const largest = Math.max(1, ...capacities.map(Number));
  const jugs = capacities.map((capacity, index) => {
    const jug = add(root, "div", "jug");
    const glass = add(jug, "div", "glass");
    glass.style.height = `${1 + (13 * Number(capacity)) / largest}rem`;
    return { jug, capacity, water: add(glass, "div", "water"), label: add(jug, "b"), name: add(jug, "span", "aside", `jug ${index + 1}`) };
  });
  return (state, before) => {
    state.split(",").forEach((level, index) => {
      const { jug, capacity, water, label } = jugs[index];
      water.style.height = percent(Number(level) / Math.max(1, Number(capacity)));
      label.textContent = `${level} of ${capacity}`;
      jug.classList.toggle("moved", level !== before.split(",")[index]);
    });
  };
}

/** @type {Builder} */
function hanoiStage(root, _stage, start) {
  const [pegs, count] = [groups(start).length, groups(start).flat().length];
  const centre = (/** @type {number} */ peg) => percent((peg + 0.5) / pegs);
  root.style.setProperty("--discs", String(count));
  for (let peg = 0; peg < pegs; peg++) {
    const pole = add(root, "div", "peg");
    pole.style.left = centre(peg);
    add(pole, "span", "", String.fromCharCode(65 + peg));
  }
  const discs = Array.from({ length: count }, (_, index) => {
    const disc = add(root, "div", "disc", count <= 20 ? String(index + 1) : "");
    const width = percent((0.2 + (0.75 * (index + 1)) / count) / pegs);
    Object.assign(disc.style, { width, height: percent(0.96 / (count + 1)), background: `hsl(${(290 * index) / count} 70% 66%)` });
    return disc;
  });
  return (state, before) => {
    const earlier = groups(before);
    groups(state).forEach((stack, peg) => {
      stack.forEach((number, height) => {
        Object.assign(discs[number - 1].style, { left: centre(peg), bottom: percent(height / (count + 1)) });
        discs[number - 1].classList.toggle("moved", earlier[peg][height] !== number);
      });
    });
  };
}

/** @type {Builder} */
function ruleStage(root, { names = [] }) {
  /** @type {Map<string, HTMLElement>} */
  const arrays = new Map();
  const cells = names.map((name) => {
    const array = name.split("[")[0];
    if (!arrays.has(array)) {
      const holder = add(add(root, "div", "variable", array), "div", "cells");
      const columns = new Set(names.filter((other) => other.startsWith(`${array}[`)).map((other) => other.split(",").pop()));
      holder.classList.toggle("grid", name.includes(","));
      holder.style.gridTemplateColumns = `repeat(${columns.size}, auto)`;
      arrays.set(array, holder);
    }
    return Object.assign(add(arrays.get(array) ?? root, "div", "cell"), { title: name });
  });
  /** @type {Map<string, number>} */
  const hues = new Map();
  return (state, before) => {
    const earlier = before.split(" ");
    state.split(" ").forEach((value, index) => {
      // The golden angle keeps the colours of different values apart.
      hues.set(value, hues.get(value) ?? 137.5 * hues.size + 40);
      cells[index].textContent = value;
      cells[index].style.setProperty("--hue", String(hues.get(value)));
      cells[index].classList.toggle("moved", value !== earlier[index]);
    });
  };
}

const STAGES = { tiles: tileStage, jugs: jugStage, hanoi: hanoiStage, rules: ruleStage };
