/** @import { MinesPicture, Overlay } from "./types.js" */
import { classes, el, find, markOf } from "./dom.js";
import { grid, litClass } from "./grid.js";

/** @type {Record<string, string>} */
const GLYPHS = { 0: "", hidden: "", flag: "⚑", safe: "✓", mine: "✱", exploded: "✱" };

/**
 * Only a certainty reads as 0 or 100.
 * @param {number} chance
 */
function percent(chance) {
  if (chance > 0 && chance < 0.005) return "<1";
  if (chance < 1 && chance >= 0.995) return ">99";
  return String(Math.round(chance * 100));
}

/**
 * @param {MinesPicture} picture
 * @param {Overlay} overlay
 */
export function drawMines({ cells, width, playable }, overlay) {
  const drawn = cells.map(({ name, tile, safeItem, mineItem }, index) => {
    const item = [safeItem, mineItem].find((item) => overlay.marks.has(item));
    const level = item === undefined ? undefined : overlay.marks.get(item);
    const verdict = item === safeItem ? "safe" : "mine";
    const isOpen = /\d/.test(tile);
    const isUndecided = tile === "hidden" || tile === "flag";
    const isSelected = overlay.selected.has(safeItem) || overlay.selected.has(mineItem);
    const chance = overlay.probabilities?.[index] ?? null;

    let face = el("span", {}, GLYPHS[tile] ?? tile);
    let spoken = tile;
    if (level) {
      face = el("span", { class: classes(markOf(level)) }, GLYPHS[verdict]);
      spoken += `, ${verdict} by ${level.name}`;
    } else if (chance !== null && tile === "hidden") {
      face = el("span", { class: "chance" }, percent(chance));
      face.style.setProperty("--chance", `${chance * 100}%`);
      spoken += `, ${percent(chance)}% a mine`;
    }
    const style = classes(
      isOpen ? `open clue-${tile}` : tile,
      (level || (playable && isUndecided)) && "clickable",
      isSelected && "selected",
      litClass(overlay.lit.get(index)),
    );
    const label = `${name}: ${spoken}`;
    const cell = el("div", { class: style, "aria-label": label, title: label }, face);

    const flag = () => isUndecided && overlay.play("flag", index);
    cell.addEventListener("click", () => {
      if (find("flagging", HTMLInputElement).checked) flag();
      else if (item !== undefined && !isSelected) overlay.explain(item);
      else if (playable && tile === "hidden" && item !== mineItem) overlay.play("open", index);
    });
    cell.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      flag();
    });
    cell.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key === "f" && !ctrlKey && !metaKey) flag();
    });
    return cell;
  });
  const board = grid("mines", drawn, width);
  board.style.setProperty("--rows", String(cells.length / width));
  return board;
}
