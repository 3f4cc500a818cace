/** @import { Overlay } from "./types.js" */
import { classes, el } from "./dom.js";

/** The cell that Tab enters each grid on. */
const entries = new Map();

/**
 * The cell that the user was last on.
 * @param {string} name
 * @param {number} count
 */
export function cursor(name, count) {
  return Math.min(entries.get(name) ?? 0, count - 1);
}

/**
 * Lays `cells` out as one tab stop, within which the arrow keys move and Enter clicks.
 * @param {string} name
 * @param {HTMLElement[]} cells
 * @param {number} width
 * @param {(column: number) => string} columnName
 * @param {(row: number) => string} rowName
 */
export function grid(name, cells, width, columnName, rowName) {
  const entry = cursor(name, cells.length);
  const board = el("div", { role: "grid", class: name, "aria-label": "Board" });
  board.style.setProperty("--columns", String(width));
  board.style.setProperty("--rows", String(cells.length / width));
  const heads = cells.slice(0, width).map((_, at) => el("div", { role: "columnheader" }, columnName(at)));
  board.append(el("div", { role: "row" }, el("div", { role: "rowheader" }), ...heads));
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
    if (index % width === 0) {
      board.append(el("div", { role: "row" }, el("div", { role: "rowheader" }, rowName(index / width))));
    }
    board.lastElementChild?.append(cell);
  });
  return board;
}

/**
 * The classes of a cell, table or domain that an explanation is about.
 * @param {Overlay} overlay
 * @param {number} spot
 */
export function litClass({ lit, culprits }, spot) {
  const count = lit.get(spot) ?? 0;
  return classes(count > 0 && "lit", count > 1 && "overlap", culprits.has(spot) && "culprit");
}
