/** @import { Overlay, View } from "./types.js" */
import { ask, messageOf } from "./api.js";
import { find, redraw } from "./dom.js";
import { drawInputs, wireInputs } from "./inputs.js";
import { drawMines } from "./mines.js";
import { drawNetwork } from "./network.js";
import { drawLevels, drawReason } from "./panels.js";
import { Session } from "./session.js";
import { drawSudoku } from "./sudoku.js";

const OFFERED = "gac,r1:2,rstar:2,r1:3,rstar:3,sac";
/** @type {Record<View, string>} */
const CHOSEN = { sudoku: "gac,r1:2,rstar:2", mines: "gac,r1:2,r1:3", network: "gac,r1:2,rstar:2,r1:3" };

const start = await ask("start").catch((error) => {
  find("error", HTMLElement).textContent = messageOf(error);
  throw error;
});
const sessions = /** @type {const} */ (["sudoku", "mines", "network"]).map((view) => new Session(view, draw));
let session = /** @type {Session} */ (sessions[0]);

/** @param {string} id */
const button = (id) => find(id, HTMLButtonElement);

/** @type {unknown[]} */
let drawnFrom = [];

function drawBoard() {
  const { shown, reason, probabilities, wantsProbabilities } = session;
  const marks = session.marks();
  // A cell that is replaced between press and release would lose its click.
  const inputs = [shown, reason, wantsProbabilities && probabilities, JSON.stringify([...marks])];
  if (inputs.every((input, i) => input === drawnFrom[i])) return;
  drawnFrom = inputs;

  /** @type {Overlay} */
  const overlay = {
    marks,
    selected: new Set(reason?.items),
    lit: new Map(),
    probabilities: wantsProbabilities ? probabilities : null,
    explain: (item) => session.explain(item),
    play: (action, cell) => session.play(action, cell),
  };
  for (const spot of reason?.spots.flatMap((spots) => [...new Set(spots)]) ?? []) {
    overlay.lit.set(spot, (overlay.lit.get(spot) ?? 0) + 1);
  }
  const board = find("board", HTMLElement);
  const picture = shown?.picture;
  if (picture?.view === "sudoku") redraw(board, drawSudoku(picture, overlay));
  else if (picture?.view === "mines") redraw(board, drawMines(picture, overlay));
  else if (picture?.view === "network") redraw(board, drawNetwork(picture, overlay));
  else redraw(board);
}

function draw() {
  drawInputs(start, session);
  drawBoard();
  drawLevels(session);
  drawReason(session);
  for (const { view } of sessions) button(`view-${view}`).ariaPressed = String(view === session.view);
  find("caption", HTMLElement).textContent = session.shown?.picture.caption ?? "";
  find("note", HTMLElement).textContent = session.note;
  find("error", HTMLElement).textContent = session.error;
  button("peek").ariaPressed = String(session.peeking);
  button("probabilities").ariaPressed = String(session.wantsProbabilities);
  // A button that is disabled outright would drop the keyboard's place.
  button("undo").ariaDisabled = String(session.at <= 0);
  button("redo").ariaDisabled = String(session.at + 1 >= session.history.length);
  document.body.ariaBusy = String(session.work !== null);
}

/** @param {Session} next */
async function enter(next) {
  session = next;
  if (!next.shown) {
    await next.addLevels(OFFERED, false);
    await next.addLevels(CHOSEN[next.view]);
    const scenes = [start.opening, ...start.examples.map(({ scene }) => scene)];
    const scene = scenes.find((scene) => scene?.view === next.view);
    if (scene) await next.load(scene);
  }
  draw();
}

/** @type {Record<string, () => unknown>} */
const commands = {
  peek: () => {
    session.peeking = !session.peeking;
    session.peeks.clear();
    session.refresh();
  },
  probabilities: () => {
    session.wantsProbabilities = !session.wantsProbabilities;
    session.refresh();
  },
  step: () => session.apply("step"),
  run: () => session.apply("run"),
  undo: () => session.travel(-1),
  redo: () => session.travel(1),
  cancel: () => session.work && session.cancel(),
};
for (const [id, command] of Object.entries(commands)) button(id).addEventListener("click", command);
for (const next of sessions) button(`view-${next.view}`).addEventListener("click", () => enter(next));

document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
  const isTyping = target instanceof Element && target.matches("textarea, select, [type=text]");
  if (ctrlKey || metaKey || altKey || (isTyping && key !== "Escape")) return;
  const shortcuts = [...document.querySelectorAll("button")];
  shortcuts.find((button) => button.getAttribute("aria-keyshortcuts") === key)?.click();
});

const applied = find("applied", HTMLSelectElement);
applied.addEventListener("change", () => (session.applied = applied.value));
find("add-level", HTMLFormElement).addEventListener("submit", async (event) => {
  event.preventDefault();
  const name = find("level-name", HTMLInputElement);
  const asked = name.value;
  await session.addLevels(asked);
  if (!session.error && name.value === asked) name.value = "";
});
find("time-limit", HTMLElement).textContent = `${start.timeLimit}\u00a0s`;

wireInputs(start, () => session);
await enter(sessions.find(({ view }) => view === start.opening?.view) ?? session);
