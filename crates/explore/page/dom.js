/** @typedef {Node | string | false | null | undefined} Child */

/**
 * Makes an element. A string becomes a text node, so users' text is never read as markup.
 * @param {string} tag
 * @param {Record<string, string | boolean>} attributes
 * @param {Child[]} children
 */
export function el(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) element.setAttribute(name, value === true ? "" : value);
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
