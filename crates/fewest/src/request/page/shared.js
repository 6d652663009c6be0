/* exported byId, add, readData, percent, recall, remember */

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
 * Reads the page's data, and shows its title and summary.
 * @returns {unknown}
 */
function readData() {
  /** @type {{title: string | null, content: {summary: string}}} */
  const { title, content } = JSON.parse(byId("data").textContent ?? "");
  byId("title").textContent = title ?? "Census";
  byId("summary").textContent = content.summary;
  document.title = `${byId("title").textContent}: ${content.summary}`;
  return content;
}

/**
 * Keeps a setting in the address, so that a link, a reload and the Back button all return to it.
 * @param {string} name
 * @param {string} value
 */
function remember(name, value) {
  try {
    history.replaceState(null, "", `#${name}=${value}`);
  } catch {
    // A notebook's frame has no address of its own, and Safari refuses many changes in a row.
  }
}

/**
 * Calls `restore` with a setting from the address, now and whenever the address changes.
 * @param {string} name
 * @param {(value: string) => void} restore
 */
function recall(name, restore) {
  const read = () => restore(new URLSearchParams(location.hash.slice(1)).get(name) ?? "");
  addEventListener("hashchange", read);
  read();
}
