/** @import { Session } from "./session.js" */
/** @import { Line, Overlay, Picture } from "./types.js" */
import { find, redraw, watcher } from "./dom.js";
import { drawMines } from "./mines.js";
import { drawNetwork } from "./network.js";
import { drawPad, drawSudoku } from "./sudoku.js";

/**
 * @param {Picture} picture
 * @param {Overlay} overlay
 */
export function drawPicture(picture, overlay) {
  if (picture.view === "sudoku") return drawSudoku(picture, overlay);
  return picture.view === "mines" ? drawMines(picture, overlay) : drawNetwork(picture, overlay);
}

/**
 * An overlay that lights one line of a reason, and answers no click.
 * @param {Line | null | undefined} line
 * @returns {Overlay}
 */
export function lighting(line) {
  const lit = new Map();
  for (const spot of line?.spots.flatMap((spots) => [...new Set(spots)]) ?? []) {
    lit.set(spot, (lit.get(spot) ?? 0) + 1);
  }
  const ignore = () => {};
  return {
    lit,
    culprits: new Set([...(line?.culprits ?? []), ...(line?.detail?.culprits ?? [])]),
    selected: new Set(line?.items),
    asked: new Set(),
    unfolded: new Set(),
    marks: new Map(),
    probabilities: null,
    tool: "why",
    explain: ignore,
    play: ignore,
    openMarked: ignore,
  };
}

const [hasChanged, isAnotherLine] = [watcher(), watcher()];

/** @param {Session} session */
export function drawBoard(session) {
  const { shown, reason, focus, tool } = session;
  const picture = shown?.picture;
  const chances = session.wantsProbabilities ? session.probabilities?.answer : undefined;
  find("caption", HTMLElement).textContent = picture?.caption ?? "";
  find("chances", HTMLElement).textContent = typeof chances === "string" ? chances : "";
  find(`tool-${tool}`, HTMLInputElement).checked = true;
  document.body.classList.toggle("is-game", picture?.view === "mines" && picture.isGame);
  document.body.classList.toggle("is-narrow", picture?.view === "sudoku" && picture.symbols.length <= 12);
  document.body.classList.toggle("is-contradiction", Boolean(reason?.isContradiction));

  const marks = session.marks();
  if (!hasChanged(shown, reason, focus, focus?.detail, tool, chances, JSON.stringify([...marks]))) return;
  const light = lighting(focus);
  const selected = new Set([...light.selected, ...(reason?.items ?? [])]);
  /** @type {Overlay} */
  const overlay = {
    ...light,
    marks,
    tool,
    selected,
    unfolded: reason?.level ? selected : new Set(reason?.asked),
    asked: new Set(reason?.asked),
    probabilities: typeof chances === "object" ? chances : null,
    explain: (...items) => session.explain(...items),
    play: (move) => session.play(move),
    openMarked: (cell, item) => session.openMarked(cell, item),
  };
  redraw(find("board", HTMLElement), ...(picture ? [drawPicture(picture, overlay)] : []));
  redraw(find("pad", HTMLElement), ...(picture?.view === "sudoku" ? drawPad(picture, overlay) : []));
  // A step may strike anywhere. After a click on the board, the user is looking at the right place.
  if (isAnotherLine(focus) && reason?.level && !(reason.asked && focus === reason.lines[0])) {
    document.querySelector("#board .selected")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }
}
