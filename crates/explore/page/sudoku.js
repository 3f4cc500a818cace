/** @import { Candidate, Overlay, SudokuPicture } from "./types.js" */
import { classes, el, markOf } from "./dom.js";
import { grid, litClass } from "./grid.js";

/**
 * @param {SudokuPicture} picture
 * @param {Overlay} overlay
 */
export function drawSudoku({ cells, boxWidth, boxHeight }, overlay) {
  const side = boxWidth * boxHeight;
  const { marks, selected } = overlay;

  /** @param {Candidate} candidate */
  const pencil = ({ item, digit, label, struck }) => {
    const style = classes(markOf(marks.get(item)), struck && "struck");
    const mark = el("span", { "data-item": String(item) }, el("span", { class: style }, label));
    mark.className = classes("candidate", selected.has(item) && "selected");
    mark.style.gridArea = `${Math.ceil(digit / boxWidth)} / ${((digit - 1) % boxWidth) + 1}`;
    return mark;
  };

  const drawn = cells.map(({ name, given, candidates }, index) => {
    const visible = candidates.filter(({ item, struck }) => !struck || selected.has(item));
    const marked = visible.filter(({ item }) => marks.has(item));
    const filled = visible.length === 1 ? visible[0]?.label : undefined;
    const spoken = visible.map(({ item, label, struck }) => {
      const level = marks.get(item);
      return label + (struck ? " struck" : level ? ` removed by ${level.name}` : "");
    });
    const style = classes(
      filled ? "filled" : "pencilled",
      given && "given",
      (index + 1) % boxWidth === 0 && "box-right",
      (Math.floor(index / side) + 1) % boxHeight === 0 && "box-bottom",
      marked.length > 0 && "clickable",
      litClass(overlay.lit.get(index)),
    );
    const label = `${name}: ${spoken.join(", ")}`;
    const cell = el("div", { class: style, "aria-label": label, title: name });
    cell.append(...(filled ? [filled] : visible.map(pencil)));

    // A candidate is a small target, so a click anywhere else in its cell goes to the next one.
    cell.addEventListener("click", ({ target }) => {
      const hit = target instanceof Element && target.closest("[data-item]");
      const aimed = marked.find(({ item }) => hit && hit.getAttribute("data-item") === `${item}`);
      const next = (marked.findIndex(({ item }) => selected.has(item)) + 1) % marked.length;
      const candidate = aimed ?? marked[next];
      if (candidate) overlay.explain(candidate.item);
    });
    return cell;
  });

  const board = grid("sudoku", drawn, side);
  board.style.setProperty("--box-width", String(boxWidth));
  board.style.setProperty("--box-height", String(boxHeight));
  return board;
}
