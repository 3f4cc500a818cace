/** @import { Tool, View } from "./types.js" */
import { ask, messageOf } from "./api.js";
import { drawBoard } from "./board.js";
import { find } from "./dom.js";
import { drawInputs, wireInputs } from "./inputs.js";
import { address, decode, isLink, keep, kept } from "./keeping.js";
import { drawLevels, wireLevels } from "./levels.js";
import { drawReason } from "./reason.js";
import { drawSearch, wireSearch } from "./search.js";
import { Session } from "./session.js";

const OFFERED = ["gac", "r1:2", "rstar:2", "r1:3", "rstar:3", "sac"];
/** @type {Record<View, string[]>} */
const CHOSEN = {
  sudoku: ["gac", "r1:2", "rstar:2"],
  mines: ["gac", "r1:2", "r1:3"],
  network: ["gac", "r1:2", "rstar:2", "r1:3"],
};
/** The longest that a press holds the page still, in milliseconds. */
const LONGEST_PRESS = 700;

const start = await ask("start").catch((error) => {
  find("error", HTMLElement).textContent = messageOf(error);
  throw error;
});
const sessions = /** @type {const} */ (["sudoku", "mines", "network"]).map((view) => new Session(view, draw));
let session = /** @type {Session} */ (sessions[0]);
/** How many views or addresses are being opened. */
let opening = 0;
/** The timer of a press that has not yet become a click. */
let press = 0;

/** @param {string} id */
const button = (id) => find(id, HTMLButtonElement);

function draw() {
  // What is replaced between press and release would lose its click, or give it another meaning.
  if (press) return;
  const isKept = opening > 0 || keep(session);
  const { shown, history, actions } = session;
  drawInputs(start, session);
  drawBoard(session);
  drawLevels(session);
  drawReason(session);
  drawSearch(session);
  for (const { view } of sessions) button(`view-${view}`).ariaPressed = String(view === session.view);
  find("outcome", HTMLElement).textContent = shown?.clash ? "" : (shown?.picture.outcome ?? "");
  find("outcome", HTMLElement).dataset.outcome = shown?.picture.outcome ?? "";
  button("clash").hidden = !shown?.clash;
  find("note", HTMLElement).textContent = session.note;
  find("error", HTMLElement).textContent =
    session.error || (isKept ? "" : "the browser cannot store your work: only the address keeps this board");
  find("working", HTMLElement).textContent = actions.length > 1 ? `Working: ${actions.length} to go` : "Working…";
  button("peek").ariaPressed = String(session.peeking);
  button("probabilities").ariaPressed = String(session.wantsProbabilities);
  // A button that is disabled outright would drop the keyboard's place.
  button("undo").ariaDisabled = String(history.at <= 1);
  button("redo").ariaDisabled = String(history.at >= history.changes.length);
  document.body.ariaBusy = String(session.isBusy || opening > 0);
}

/**
 * Turns to a view, which starts from what was kept of it, and then does `task` there.
 * @param {View} view
 * @param {(entered: Session) => Promise<boolean>} task
 */
async function enter(view, task = async () => true) {
  const next = (session = sessions.find((one) => one.view === view) ?? session);
  opening++;
  if (!next.shown && !next.isBusy) {
    const old = kept.sessions[next.view];
    const levels = OFFERED.map((name) => ({ name, chosen: CHOSEN[next.view].includes(name) }));
    const example = start.examples.find(({ scene }) => scene.view === next.view)?.scene;
    next.draft = old?.draft ?? "";
    if (old) Object.assign(next.history, { changes: old.changes, at: old.at });
    if (!old || !(await next.configure(old.settings))) next.configure({ levels });
    await next.travel(0);
    if (!next.shown && example) await next.load(example);
  }
  const isDone = await task(next);
  opening--;
  draw();
  return isDone;
}

/** @param {string} link */
async function follow(link) {
  // Unpacking the link is work too, during which the old board still shows.
  opening++;
  document.body.ariaBusy = "true";
  try {
    const { scene, settings } = await decode(link);
    return await enter(scene.view, async (entered) => {
      const isThere = JSON.stringify(entered.shown?.scene) === JSON.stringify(scene);
      return (await entered.configure(settings)) && (isThere || entered.load(scene));
    });
  } catch (error) {
    await enter(kept.view);
    session.error = messageOf(error);
    return false;
  } finally {
    opening--;
    draw();
  }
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
    session.probabilities = undefined;
    session.refresh();
  },
  step: () => session.apply("step"),
  run: () => session.apply("run"),
  undo: () => session.travel(-1),
  redo: () => session.travel(1),
  cancel: () => session.cancel(),
  clash: () => session.explainContradiction(),
  share: async () => {
    const copied = navigator.clipboard.writeText(await address());
    session.note = await copied.then(() => "Address copied.", () => "Copy the address from the address bar.");
    draw();
  },
};
for (const [id, command] of Object.entries(commands)) button(id).addEventListener("click", command);
for (const { view } of sessions) button(`view-${view}`).addEventListener("click", () => enter(view));
find("tools", HTMLElement).addEventListener("change", ({ target }) => {
  if (target instanceof HTMLInputElement) session.tool = /** @type {Tool} */ (target.value);
  draw();
});

document.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey, shiftKey } = event;
  const isTyping = target instanceof Element && target.matches("textarea, [type=text]");
  if (event.defaultPrevented || altKey || (isTyping && key !== "Escape")) return;
  const shortcut = `${ctrlKey || metaKey ? `control+${shiftKey ? "shift+" : ""}` : ""}${key.toLowerCase()}`;
  const found = [...document.querySelectorAll("button")].find(
    (one) => one.offsetParent && one.getAttribute("aria-keyshortcuts")?.toLowerCase().split(" ").includes(shortcut),
  );
  // A list that has the keyboard would otherwise jump to the entry with this letter.
  if (found && key !== "Escape") event.preventDefault();
  found?.click();
});

document.addEventListener("pointerdown", ({ target }) => {
  if (!(target instanceof Element && target.closest("#board, #pad, #levels, #reason, svg"))) return;
  clearTimeout(press);
  press = setTimeout(() => {
    press = 0;
    draw();
  }, LONGEST_PRESS);
});
for (const type of ["click", "contextmenu", "pointercancel"]) {
  const release = () => {
    if (press) setTimeout(draw);
    clearTimeout(press);
    press = 0;
  };
  document.addEventListener(type, release, { capture: true });
}
addEventListener("hashchange", () => isLink(location.hash) && follow(location.hash));

find("time-limit", HTMLElement).textContent = `${start.timeLimit}\u00a0s`;
wireInputs(start, () => session, follow);
wireLevels(() => session);
wireSearch(start, () => session);

const input = start.opening;
if (isLink(location.hash) && location.hash !== kept.address) {
  await follow(location.hash);
} else if (input && !location.hash) {
  await enter(input.view, async (entered) => {
    const { text, model } = entered.shown?.scene ?? {};
    return (text === input.text && model === input.model) || entered.load(input);
  });
} else {
  await enter(kept.view);
}
