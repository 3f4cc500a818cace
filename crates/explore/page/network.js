/** @import { Entry, NetworkPicture, Overlay } from "./types.js" */
import { classes, el, markOf } from "./dom.js";

/**
 * @param {NetworkPicture} picture
 * @param {Overlay} overlay
 */
export function drawNetwork({ variables, tables }, overlay) {
  /**
   * A button that explains an entry, if there is anything to explain.
   * @param {Entry} entry
   * @param {string} name
   * @param {string} text
   */
  const button = ({ item, struck }, name, text) => {
    const level = overlay.marks.get(item);
    if (!level && !struck) return null;
    const label = `${name}: ${level ? `removed by ${level.name}` : "struck"}`;
    const face = el("span", { class: classes(markOf(level), struck && "struck") }, text);
    return el("button", { "aria-label": label, "data-key": `item-${item}` }, face);
  };

  /**
   * @param {HTMLElement} element
   * @param {Entry} entry
   */
  const enliven = (element, { item, struck }) => {
    const isClickable = struck || overlay.marks.has(item);
    const isSelected = overlay.selected.has(item);
    element.className = classes(struck && "gone", isClickable && "clickable", isSelected && "selected");
    if (isClickable) element.addEventListener("click", () => overlay.explain(item));
    return element;
  };

  const domains = variables.map(({ name, values }) => {
    const drawn = values.map((entry) => {
      const text = entry.cells.join("");
      // A word does not fit inside a mark, so the mark goes beside it.
      const isBeside = text.length > 2 && !entry.struck;
      const why = button(entry, `${name} = ${text}`, isBeside ? "×" : text);
      return enliven(el("dd", {}, (isBeside || !why) && text, why), entry);
    });
    return el("div", {}, el("dt", {}, name), ...drawn);
  });

  const drawnTables = tables.map(({ name, columns, rows }, index) => {
    const head = columns.map((column) => el("th", { scope: "col" }, column));
    const body = rows.map((entry) => {
      const why = button(entry, `${name} (${entry.cells.join(", ")})`, entry.struck ? "" : "×");
      const cells = entry.cells.map((cell) => el("td", {}, cell));
      return enliven(el("tr", {}, ...cells, el("td", { class: "why" }, why)), entry);
    });
    return el(
      "table",
      { class: classes(overlay.lit.has(index) && "lit") },
      el("caption", {}, name),
      el("thead", {}, el("tr", {}, ...head, el("td"))),
      el("tbody", {}, ...body),
    );
  });

  return el(
    "div",
    { class: "network" },
    el("dl", { "aria-label": "Domains" }, ...domains),
    el("div", { class: "tables" }, ...drawnTables),
  );
}
