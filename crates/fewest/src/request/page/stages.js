/* exported STAGES */
/* global add, percent, pictureStage */

/**
 * @typedef {object} Stage
 * @property {"tiles" | "jugs" | "hanoi" | "rules" | "picture"} kind
 * @property {string} [goal]
 * @property {string[]} [capacities]
 * @property {string[]} [names]
 * @property {Picture} [picture]
 *
 * @typedef {(step: number) => string | void} Show Draws a state, and may say in words what led to it.
 * @typedef {(root: HTMLElement, stage: Stage, states: string[]) => Show} Builder
 */

/**
 * Cuts `1 2/3 0` into its rows or pegs.
 * @param {string} state
 * @returns {number[][]}
 */
function groups(state) {
  return state.split("/").map((group) => group.split(" ").filter(Boolean).map(Number));
}

/**
 * A tile that the goal does not name is written `?`, which is not a number and so is never at home.
 * @param {number} number
 */
function tileName(number) {
  return Number.isNaN(number) ? "?" : String(number);
}

/**
 * The cells whose tiles slide in one move, from the front of the line, and how far each goes.
 * @param {number[]} before
 * @param {number[]} after
 * @param {number} width
 * @returns {{cells: number[], stride: number}}
 */
function slide(before, after, width) {
  const filled = before.findIndex((tile, cell) => tile === 0 && after[cell] !== 0);
  const vacated = after.findIndex((tile, cell) => tile === 0 && before[cell] !== 0);
  const stride = Math.sign(filled - vacated) * ((filled - vacated) % width === 0 ? width : 1);
  const length = stride && (filled - vacated) / stride;
  return { cells: Array.from({ length }, (_, place) => filled - stride * (place + 1)), stride };
}

/** @type {Builder} */
function tileStage(root, stage, states) {
  const [height, width] = [groups(states[0]).length, groups(states[0])[0].length];
  const goal = groups(stage.goal ?? "").flat();
  const boards = states.map((state) => groups(state).flat());
  const slides = boards.map((board, step) => slide(boards[Math.max(0, step - 1)], board, width));
  root.style.setProperty("--shape", String(width / height));
  const size = { width: percent(1 / width), height: percent(1 / height), fontSize: `${38 / width}cqw` };
  // Numbers may repeat, so each tile is followed from cell to cell.
  const layouts = [boards[0].map((number) => (number === 0 ? null : add(root, "div", "tile", tileName(number))))];
  for (const { cells, stride } of slides.slice(1)) {
    const layout = [...layouts[layouts.length - 1]];
    for (const cell of cells) [layout[cell + stride], layout[cell]] = [layout[cell], null];
    layouts.push(layout);
  }
  return (step) => {
    const { cells, stride } = slides[step];
    layouts[step].forEach((tile, cell) => {
      if (!tile) return;
      Object.assign(tile.style, size, { left: percent((cell % width) / width), top: percent(Math.floor(cell / width) / height) });
      tile.classList.toggle("home", goal[cell] === boards[step][cell]);
      tile.classList.toggle("moved", cells.includes(cell - stride));
    });
    const numbers = new Intl.ListFormat("en-GB").format(cells.map((cell) => tileName(boards[step][cell + stride])));
    const ways = Math.abs(stride) === width ? ["up", "down"] : ["left", "right"];
    return `Slide ${numbers} ${ways[Number(stride > 0)]}`;
  };
}

/**
 * @param {bigint[]} changes What each jug gained.
 * @returns {string}
 */
function pouring(changes) {
  const [from, to] = [changes.findIndex((change) => change < 0n), changes.findIndex((change) => change > 0n)];
  if (from < 0) return `Fill jug ${to + 1}`;
  return to < 0 ? `Empty jug ${from + 1}` : `Pour ${changes[to]} from jug ${from + 1} into jug ${to + 1}`;
}

/** @type {Builder} */
function jugStage(root, { capacities = [] }, states) {
  const largest = Math.max(1, ...capacities.map(Number));
  root.style.setProperty("--jugs", String(capacities.length > 5 ? Math.ceil(capacities.length / 2) : capacities.length));
  const jugs = capacities.map((capacity, index) => {
    const jug = add(root, "div", "jug");
    const glass = add(jug, "div", "glass");
    glass.style.height = `calc(0.5rem + (100% - 0.5rem) * ${Number(capacity) / largest})`;
    return { jug, capacity, water: add(glass, "div", "water"), label: add(jug, "b"), name: add(jug, "span", "aside", `jug ${index + 1}`) };
  });
  return (step) => {
    const [levels, before] = [step, Math.max(0, step - 1)].map((at) => states[at].split(",").map(BigInt));
    jugs.forEach(({ jug, capacity, water, label }, index) => {
      water.style.height = percent(Number(levels[index]) / Math.max(1, Number(capacity)));
      label.textContent = `${levels[index]} of ${capacity}`;
      jug.classList.toggle("moved", levels[index] !== before[index]);
    });
    return pouring(levels.map((level, index) => level - before[index]));
  };
}

/** @type {Builder} */
function hanoiStage(root, _stage, states) {
  const [pegs, count] = [groups(states[0]).length, groups(states[0]).flat().length];
  const letter = (/** @type {number} */ peg) => String.fromCharCode(65 + peg);
  const centre = (/** @type {number} */ peg) => percent((peg + 0.5) / pegs);
  root.style.setProperty("--discs", String(count));
  for (let peg = 0; peg < pegs; peg++) {
    const pole = add(root, "div", "peg");
    pole.style.left = centre(peg);
    add(pole, "span", "", letter(peg));
  }
  const discs = Array.from({ length: count }, (_, index) => {
    const disc = add(root, "div", "disc", count <= 20 ? String(index + 1) : "");
    const width = percent((0.2 + (0.75 * (index + 1)) / count) / pegs);
    Object.assign(disc.style, { width, height: percent(0.96 / (count + 1)), background: `hsl(${(290 * index) / count} 70% 66%)` });
    return disc;
  });
  return (step) => {
    const [stacks, earlier] = [groups(states[step]), groups(states[Math.max(0, step - 1)])];
    stacks.forEach((stack, peg) => {
      stack.forEach((number, height) => {
        Object.assign(discs[number - 1].style, { left: centre(peg), bottom: percent(height / (count + 1)) });
        discs[number - 1].classList.toggle("moved", earlier[peg][height] !== number);
      });
    });
    const [from, to] = [-1, 1].map((gain) => stacks.findIndex((stack, peg) => stack.length - earlier[peg].length === gain));
    return `Move disc ${stacks[to]?.at(-1)} from ${letter(from)} to ${letter(to)}`;
  };
}

/** @type {Builder} */
function ruleStage(root, { names = [] }, states) {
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
  return (step) => {
    const earlier = states[Math.max(0, step - 1)].split(" ");
    states[step].split(" ").forEach((value, index) => {
      // The golden angle keeps the colours of different values apart.
      hues.set(value, hues.get(value) ?? 137.5 * hues.size + 40);
      cells[index].textContent = value;
      cells[index].style.setProperty("--hue", String(hues.get(value)));
      cells[index].classList.toggle("moved", value !== earlier[index]);
    });
  };
}

const STAGES = { tiles: tileStage, jugs: jugStage, hanoi: hanoiStage, rules: ruleStage, picture: pictureStage };
