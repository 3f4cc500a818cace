/** @import { Overlay, SudokuPicture } from "./types.js" */
import { classes, el, markOf } from "./dom.js";
import { cursor, grid, litClass } from "./grid.js";

/**
 * @param {SudokuPicture} picture
 * @param {Overlay} overlay
 */
export function drawSudoku({ cells, symbols, boxWidth, boxHeight }, overlay) {
  const side = symbols.length;
  const { marks, selected, asked, unfolded, tool } = overlay;

  const drawn = cells.map(({ name, firstItem, given, placed, candidates: all }, index) => {
    const candidates = all.map(({ digit, struck }) => {
      const item = firstItem + digit;
      return { digit, struck, item, label: symbols[digit - 1], level: struck ? undefined : marks.get(item) };
    });
    const live = candidates.filter(({ struck }) => !struck);
    const askable = candidates.filter(({ struck, level }) => struck || level);
    // A decided cell shows its candidates again while one of them is being explained.
    const isFilled = live.length === 1 && !askable.some(({ item }) => unfolded.has(item));
    const spoken = (isFilled ? live : candidates).map(
      ({ label, struck, level }) => label + (struck ? " struck" : level ? ` removed by ${level.name}` : ""),
    );
    const style = classes(
      isFilled ? "filled" : "pencilled",
      given && "given",
      placed && "placed",
      index % side === 0 && "box-left",
      index < side && "box-top",
      (index + 1) % boxWidth === 0 && "box-right",
      (Math.floor(index / side) + 1) % boxHeight === 0 && "box-bottom",
      !given && "clickable",
      litClass(overlay, index),
    );
    const pencils = (isFilled ? [] : candidates).map(({ item, digit, label, struck, level }) => {
      const face = el("span", { class: classes(markOf(level), struck && "struck") }, label);
      const pencil = el("span", { class: classes("candidate", selected.has(item) && "selected") }, face);
      pencil.dataset.item = String(item);
      pencil.style.gridArea = `${Math.ceil(digit / boxWidth)} / ${((digit - 1) % boxWidth) + 1}`;
      return pencil;
    });
    const label = `${name}: ${spoken.join(", ")}`;
    const cell = el("div", { class: style, "aria-label": label, title: name }, isFilled && live[0]?.label, ...pencils);

    /** @param {Event} event */
    const aim = ({ target }) => {
      const hit = target instanceof Element && target.closest("[data-item]");
      return candidates.find(({ item }) => hit && hit.getAttribute("data-item") === `${item}`);
    };
    // A finger is wider than a candidate. It picks the cell, and the pad then makes the move.
    let isFinger = false;
    cell.addEventListener("pointerdown", ({ pointerType }) => (isFinger = pointerType === "touch"));
    cell.addEventListener("click", (event) => {
      const aimed = aim(event);
      if (tool === "place" || tool === "strike") {
        if (aimed && !isFinger) overlay.play({ kind: tool, item: aimed.item });
        return;
      }
      // A click that hits no deduction goes to the cell's next one.
      const next = askable[(askable.findIndex(({ item }) => asked.has(item)) + 1) % askable.length];
      const candidate = aimed && askable.includes(aimed) ? aimed : (next ?? aimed ?? (isFilled && !given && live[0]));
      if (candidate) overlay.explain(candidate.item);
    });
    cell.addEventListener("contextmenu", (event) => {
      const aimed = aim(event);
      if (!aimed || isFinger) return;
      event.preventDefault();
      overlay.play({ kind: "strike", item: aimed.item });
    });
    cell.addEventListener("keydown", (event) => {
      // With Shift, the key of a digit types something else.
      const typed = [event.key.toLowerCase(), event.code.replace("Digit", "")];
      const digit = symbols.findIndex((symbol) => typed.includes(symbol.toLowerCase())) + 1;
      if (!digit || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      overlay.play({ kind: event.shiftKey || tool === "strike" ? "strike" : "place", item: firstItem + digit });
    });
    return cell;
  });

  const board = grid("sudoku", drawn, side, (column) => `c${column + 1}`, (row) => `r${row + 1}`);
  board.style.setProperty("--box-width", String(boxWidth));
  board.style.setProperty("--box-height", String(boxHeight));
  return board;
}

/**
 * A button for each digit, which makes a move in the cell that the user was last on.
 * @param {SudokuPicture} picture
 * @param {Overlay} overlay
 */
export function drawPad({ cells, symbols }, { tool, play }) {
  const kind = tool === "strike" ? "strike" : "place";
  return symbols.map((symbol, at) => {
    const key = el("button", { "aria-label": `${kind} ${symbol}`, class: kind, "data-key": `pad-${at}` }, symbol);
    key.addEventListener("click", () => {
      const cell = cells[cursor("sudoku", cells.length)];
      if (cell) play({ kind, item: cell.firstItem + at + 1 });
    });
    return key;
  });
}
