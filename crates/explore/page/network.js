/** @import { Entry, NetworkPicture, Overlay } from "./types.js" */
import { classes, el, markOf } from "./dom.js";
import { litClass } from "./grid.js";

/**
 * @param {NetworkPicture} picture
 * @param {Overlay} overlay
 */
export function drawNetwork({ variables, tables }, overlay) {
  /** @param {Entry} entry */
  const levelOf = ({ item, struck }) => (struck ? undefined : overlay.marks.get(item));

  /**
   * The keyboard's way to an entry, which also bears its mark.
   * @param {Entry} entry
   * @param {string} name
   * @param {string} text
   */
  const button = (entry, name, text) => {
    const level = levelOf(entry);
    const label = `${name}: ${level ? `removed by ${level.name}` : entry.struck ? "struck" : "live"}`;
    const face = el("span", { class: classes(markOf(level), entry.struck && "struck") }, text);
    return el("button", { "aria-label": label, "data-key": `item-${entry.item}` }, face);
  };

  /**
   * @param {HTMLElement} element
   * @param {Entry} entry
   */
  const enliven = (element, { item, struck }) => {
    const { tool, selected } = overlay;
    element.className = classes("clickable", struck && "gone", selected.has(item) && "selected");
    element.addEventListener("click", () => {
      if (tool === "place" || tool === "strike") overlay.play({ kind: tool, item });
      else overlay.explain(item);
    });
    element.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      overlay.play({ kind: "strike", item });
    });
    return element;
  };

  const domains = variables.map(({ name, values }, index) => {
    const drawn = values.map((entry) => {
      const text = entry.cells.join("");
      // A word does not fit inside a mark, so the mark goes beside it.
      const isBeside = text.length > 2 && levelOf(entry) !== undefined;
      const why = button(entry, `${name} = ${text}`, isBeside ? "×" : text);
      return enliven(el("dd", {}, isBeside && text, why), entry);
    });
    const style = classes(litClass(overlay, tables.length + index), values.every((v) => v.struck) && "emptied");
    return el("div", { class: style }, el("dt", {}, name), ...drawn);
  });

  const drawnTables = tables.map(({ name, formula, columns, rows }, index) => {
    const head = columns.map((column) => el("th", { scope: "col" }, column));
    const body = rows.map((entry) => {
      const why = button(entry, `${name} (${entry.cells.join(", ")})`, levelOf(entry) ? "×" : "");
      const cells = entry.cells.map((cell) => el("td", {}, cell));
      return enliven(el("tr", {}, ...cells, el("td", { class: "why" }, why)), entry);
    });
    return el(
      "table",
      { class: classes(litClass(overlay, index), rows.every((row) => row.struck) && "emptied") },
      el("caption", {}, name, formula && el("code", {}, formula)),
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
