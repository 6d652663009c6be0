/* exported pictureStage */

/**
 * @typedef {{figure: string, height: number, width: number, colour: [string, string] | null, label: string | null}} Look
 * @typedef {[step: number, row: number, halfColumn: number, layer: number, look: number | null]} Change
 * @typedef {{looks: Look[], tracks: Change[][]}} Picture
 */

/** The side of a cell. Browsers draw text badly at sizes near 1. */
const CELL = 100;
const PIECES = ["block", "disc", "diamond"];

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} [attributes]
 * @returns {SVGElement}
 */
function addShape(parent, tag, attributes = {}) {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, String(value));
  return parent.appendChild(shape);
}

/**
 * Draws a figure with its top left corner at the origin.
 * @param {Element} group
 * @param {Look} look
 */
function addFigure(group, look) {
  const [width, height] = [look.width * CELL, look.height * CELL];
  const box = (/** @type {number} */ inset, /** @type {number} */ radius) => {
    const size = { width: width - 2 * inset, height: height - 2 * inset };
    addShape(group, "rect", { x: inset, y: inset, ...size, rx: Math.min(radius, size.width / 2, size.height / 2) });
  };
  /** @type {Record<string, () => void>} */
  const figures = {
    cell: () => box(2.5, 8),
    wall: () => box(0, 0),
    hole: () => box(37, Infinity),
    target: () => (look.width * look.height > 1 || look.label ? box(7, 14) : box(32, Infinity)),
    tube: () => addShape(group, "path", { d: `M-5 -20V${height - 17}q0 22 22 22H${width - 17}q22 0 22 -22V-20` }),
    text: () => {},
    block: () => box(6, 16),
    disc: () => box(11, Infinity),
    diamond: () => addShape(group, "polygon", { points: `${width / 2},7 ${width - 7},${height / 2} ${width / 2},${height - 7} 7,${height / 2}` }),
  };
  figures[look.figure]();
  return addShape(group, "text", { x: width / 2, y: height / 2 });
}

/**
 * The box around all that is ever drawn, with a margin for outlines.
 * @param {Picture} picture
 */
function extent({ looks, tracks }) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const [, row, halfColumn, , look] of tracks.flat()) {
    if (look === null) continue;
    const margin = looks[look].figure === "tube" ? 0.3 : 0.06;
    left = Math.min(left, halfColumn / 2 - margin);
    top = Math.min(top, row - margin);
    right = Math.max(right, halfColumn / 2 + looks[look].width + margin);
    bottom = Math.max(bottom, row + looks[look].height + margin);
  }
  return left < right ? { left, top, width: right - left, height: bottom - top } : { left: 0, top: 0, width: 1, height: 1 };
}

/**
 * One shape through the whole solution. Its figure and its size never change.
 * @param {Element} canvas
 * @param {Change[]} track
 * @param {Look[]} looks
 * @returns {(step: number) => void}
 */
function addSprite(canvas, track, looks) {
  const first = looks[track[0][4] ?? 0];
  const group = addShape(canvas, "g", { class: `is-${first.figure}` });
  const label = addFigure(group, first);
  group.classList.toggle("piece", PIECES.includes(first.figure));
  return (step) => {
    const change = track.findLast(([from]) => from <= step);
    const [from, row, halfColumn, , look] = change ?? track[0];
    group.style.translate = `${(halfColumn * CELL) / 2}px ${row * CELL}px`;
    group.classList.toggle("absent", !change || look === null);
    group.classList.toggle("moved", step > 0 && from === step);
    if (look === null) return;
    const { colour, label: text, width } = looks[look];
    group.classList.toggle("coloured", colour !== null);
    group.style.setProperty("--colour", colour?.[0] ?? null);
    group.style.setProperty("--text", colour?.[1] ?? null);
    label.textContent = text;
    label.style.fontSize = `${CELL * Math.min(0.46, (1.15 * width) / (text?.length ?? 1))}px`;
  };
}

/** @type {Builder} */
function pictureStage(root, { picture = { looks: [], tracks: [] } }) {
  const { left, top, width, height } = extent(picture);
  root.style.setProperty("--shape", String(width / height));
  root.style.setProperty("--columns", String(width));
  const canvas = addShape(root, "svg", { viewBox: [left, top, width, height].map((cells) => cells * CELL).join(" ") });
  const isPiece = (/** @type {Change[]} */ track) => Number(PIECES.includes(picture.looks[track[0][4] ?? 0].figure));
  const backToFront = picture.tracks.toSorted((one, other) => isPiece(one) - isPiece(other) || one[0][3] - other[0][3]);
  const sprites = backToFront.map((track) => addSprite(canvas, track, picture.looks));
  return (step) => sprites.forEach((show) => show(step));
}
