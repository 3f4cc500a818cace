/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element. A string becomes a text node, so users' text is never read as markup.
 * @param {string} tag
 * @param {Record<string, string | boolean>} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * As `el`, for a drawing.
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number | boolean>} attributes
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...children.flatMap((child) => (child ? [child] : [])));
  return element;
}

/** @param {(string | false | undefined)[]} names */
export function classes(...names) {
  return names.filter(Boolean).join(" ");
}

/**
 * The classes that give an element the shape and colour of a level.
 * @param {import("./types.js").Level | undefined} level
 */
export function markOf(level) {
  return level && `mark mark-${level.mark}`;
}

/** @param {import("./types.js").Level | undefined} level */
export function swatch(level) {
  return el("span", { class: classes("swatch", markOf(level)), "aria-hidden": "true" });
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function find(id, type) {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no ${id}`);
  return element;
}

/**
 * Replaces the children of `parent`. The keyboard stays on the element with the same `data-key`.
 * @param {HTMLElement} parent
 * @param {Node[]} children
 */
export function redraw(parent, ...children) {
  const key = document.activeElement?.getAttribute("data-key");
  const hadFocus = parent.contains(document.activeElement);
  const { scrollLeft, scrollTop } = parent;
  parent.replaceChildren(...children);
  parent.scrollTo(scrollLeft, scrollTop);
  const twin = hadFocus && parent.querySelector(`[data-key="${key}"]`);
  if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
}

/**
 * Makes a test of whether any of its arguments differs from the last call's. Drawing what has not
 * changed would close a list under the user's hand, and make a screen reader repeat itself.
 */
export function watcher() {
  /** @type {unknown[] | undefined} */
  let last;
  return (/** @type {unknown[]} */ ...now) => {
    const hasChanged = now.some((value, i) => !last || value !== last[i]);
    last = now;
    return hasChanged;
  };
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} names
 * @param {string} chosen
 */
export function offer(select, names, chosen) {
  if (String(names) !== String([...select.options].map(({ value }) => value))) {
    select.replaceChildren(...names.map((name) => new Option(name)));
  }
  if (select.value !== chosen) select.value = chosen;
}

/** @param {number} seconds */
export function duration(seconds) {
  if (seconds >= 1) return `${seconds.toFixed(1)} s`;
  return `${(seconds * 1000).toFixed(seconds < 0.001 ? 2 : seconds < 0.1 ? 1 : 0)} ms`;
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
