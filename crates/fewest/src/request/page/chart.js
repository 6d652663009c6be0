/* global add, byId, percent, readData */

/** @typedef {{measure: string, layers: [string, string][], farthest: string[]}} CensusData */

/** @param {CensusData} data */
function drawChart({ measure, layers, farthest }) {
  const logarithmic = /** @type {HTMLInputElement} */ (byId("logarithmic"));
  const sizes = layers.map(([, states]) => Number(states));
  const largest = Math.max(...sizes);
  const grouped = (/** @type {string} */ digits) => BigInt(digits).toLocaleString("en");
  const columns = layers.map(() => add(byId("chart"), "div", "column"));
  const bars = columns.map((column) => add(column, "div", "bar"));

  function scale() {
    const height = logarithmic.checked ? Math.log1p : Number;
    bars.forEach((bar, index) => (bar.style.height = percent(height(sizes[index]) / height(largest))));
  }

  /** @param {number} chosen */
  function read(chosen) {
    columns.forEach((column, index) => column.classList.toggle("current", index === chosen));
    byId("reading").textContent = `${grouped(layers[chosen][1])} at ${measure} ${layers[chosen][0]}`;
  }

  const header = add(byId("layers"), "tr");
  for (const title of [measure, "states"]) add(header, "th", "", title);
  layers.forEach(([distance, states], index) => {
    columns[index].addEventListener("pointerenter", () => read(index));
    const row = add(byId("layers"), "tr");
    for (const text of [distance, grouped(states)]) add(row, "td", "", text);
    if (index % Math.ceil(layers.length / 8) === 0) {
      add(byId("axis"), "span", "", distance).style.left = percent((index + 0.5) / layers.length);
    }
  });
  for (const state of farthest) add(add(byId("farthest"), "p", "aside", "Farthest: "), "code", "", state);
  logarithmic.addEventListener("change", scale);
  scale();
  if (layers.length > 0) read(sizes.indexOf(largest));
}

drawChart(/** @type {CensusData} */ (readData()));
