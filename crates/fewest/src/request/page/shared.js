/* exported byId, add, readData, percent */

/**
 * @param {string} id
 * @returns {HTMLElement}
 */
function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no element ${id}`);
  return element;
}

/**
 * Appends a new element. Its content is always text, never markup.
 * @param {HTMLElement} parent
 * @param {string} tag
 * @param {string} [className]
 * @param {string} [text]
 * @returns {HTMLElement}
 */
function add(parent, tag, className = "", text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { className, textContent: text }));
}

/**
 * @param {number} share
 * @returns {string}
 */
function percent(share) {
  return `${100 * share}%`;
}

/**
 * Reads the page's data, and shows its headline.
 * @returns {unknown}
 */
function readData() {
  /** @type {{headline: string}} */
  const data = JSON.parse(byId("data").textContent ?? "");
  const [, title = data.headline, inBrackets, origin] = /^(.*?)(?: \(([^-].*)\)|, (from .*))$/.exec(data.headline) ?? [];
  document.title = byId("headline").textContent = title;
  byId("caption").textContent = inBrackets ?? origin ?? "";
  return data;
}
