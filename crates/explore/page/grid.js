import { el } from "./dom.js";

/** The cell that Tab enters each grid on. */
const entries = new Map();

/**
 * Lays `cells` out as one tab stop, within which the arrow keys move and Enter clicks.
 * @param {string} name
 * @param {HTMLElement[]} cells
 * @param {number} width
 */
export function grid(name, cells, width) {
  const entry = Math.min(entries.get(name) ?? 0, cells.length - 1);
  const board = el("div", { role: "grid", class: name, "aria-label": "Board" });
  board.style.setProperty("--columns", String(width));
  cells.forEach((cell, index) => {
    cell.role = "gridcell";
    cell.dataset.key = `cell-${index}`;
    cell.tabIndex = index === entry ? 0 : -1;
    cell.addEventListener("focus", () => {
      board.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
      cell.tabIndex = 0;
      entries.set(name, index);
    });
    cell.addEventListener("keydown", (event) => {
      const start = index - (index % width);
      const end = start + width - 1;
      /** @type {Record<string, number>} */
      const moves = {
        ArrowLeft: Math.max(index - 1, start),
        ArrowRight: Math.min(index + 1, end),
        ArrowUp: index - width,
        ArrowDown: index + width,
        Home: start,
        End: end,
      };
      const target = moves[event.key];
      if (target !== undefined) cells[target]?.focus();
      else if (event.key === "Enter" || event.key === " ") cell.click();
      else return;
      event.preventDefault();
    });
    if (index % width === 0) board.append(el("div", { role: "row" }));
    board.lastElementChild?.append(cell);
  });
  return board;
}

/**
 * The class of a cell under some of an explanation's constraints.
 * @param {number | undefined} count
 */
export function litClass(count) {
  return count === undefined ? undefined : count > 1 ? "lit overlap" : "lit";
}
