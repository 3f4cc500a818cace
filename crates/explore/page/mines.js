/** @import { MinesPicture, Overlay } from "./types.js" */
import { classes, el, markOf } from "./dom.js";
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
export function drawMines({ cells, width, isGame, outcome }, overlay) {
  const { marks, selected, tool } = overlay;
  const drawn = cells.map(({ name, tile, safeItem, mineItem, deduced }, index) => {
    const isUndecided = tile === "hidden" || tile === "flag";
    const item = isUndecided ? [safeItem, mineItem].find((item) => marks.has(item)) : undefined;
    const level = item === undefined ? undefined : marks.get(item);
    const verdict = item === safeItem ? "safe" : "mine";
    const chance = isUndecided ? (overlay.probabilities?.[index] ?? null) : null;

    let face = el("span", {}, GLYPHS[tile] ?? tile);
    let spoken = tile;
    if (level) {
      face = el("span", { class: classes(markOf(level)) }, GLYPHS[verdict]);
      spoken += `, ${verdict} by ${level.name}`;
    } else if (chance !== null) {
      face = el("span", { class: "chance" }, percent(chance));
      face.style.setProperty("--chance", `${chance * 100}%`);
      spoken += `, ${percent(chance)}% a mine`;
    }
    const isCovered = tile === "flag" && (level !== undefined || chance !== null);
    const style = classes(
      /\d/.test(tile) ? `open clue-${tile}` : tile,
      (isUndecided || deduced !== null) && "clickable",
      (selected.has(safeItem) || selected.has(mineItem)) && "selected",
      litClass(overlay, index),
    );
    const label = `${name}: ${spoken}`;
    const pennant = isCovered && el("span", { class: "pennant" }, GLYPHS.flag);
    const cell = el("div", { class: style, "aria-label": label, title: label }, face, pennant);

    const flag = () => isUndecided && !outcome && overlay.play({ kind: "flag", cell: index });
    const opens = tool === "open" && isGame && !outcome;
    cell.addEventListener("click", () => {
      if (tool === "flag") flag();
      else if (opens && item === safeItem) overlay.openMarked(index, safeItem);
      else if (opens && tile === "hidden" && !level) overlay.play({ kind: "open", cell: index });
      else if (level || deduced !== null || (isUndecided && !opens)) overlay.explain(safeItem, mineItem);
    });
    cell.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      flag();
    });
    cell.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
      if (key.toLowerCase() === "f" && !ctrlKey && !metaKey) flag();
    });
    return cell;
  });
  return grid("mines", drawn, width, String, String);
}
