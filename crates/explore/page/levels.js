/** @import { Session } from "./session.js" */
/** @import { Level, View } from "./types.js" */
import { duration, el, find, offer, redraw, swatch } from "./dom.js";

/** @type {Record<View, string[]>} */
const TALLIES = {
  sudoku: ["Removes", "Fills"],
  mines: ["Safe", "Mines"],
  network: ["Values", "Tuples"],
};

/** The level whose meaning is shown: the one last pointed at, or else the one to apply. */
let pointedAt = "";

/** @param {Session} session */
function drawMeaning({ levels, applied }) {
  const level = levels.find(({ name }) => name === pointedAt) ?? levels.find(({ name }) => name === applied);
  find("meaning", HTMLElement).replaceChildren(el("b", {}, level?.name), level ? `: ${level.summary}.` : "");
}

/**
 * @param {Session} session
 * @param {Level} level
 */
function findings(session, { name, chosen, mark }) {
  /** @param {Node | string} content */
  const remark = (content) => [el("td", { colspan: "3", class: "remark" }, content)];
  const { scene, answer: peek } = session.peeks.get(name) ?? {};
  if (!session.peeking || !chosen) return remark("");
  if (!peek || scene !== session.shown?.scene) return remark("working…");
  if (typeof peek === "string") return remark(peek);
  if (peek.status === "unknown") return remark(`out of time after ${duration(peek.seconds)}`);
  if (peek.status === "wipeout") {
    const why = el("button", { class: "link", "data-key": `clash-${mark}` }, "contradiction: why?");
    why.addEventListener("click", () => session.explainContradiction(name));
    return remark(why);
  }
  return [...peek.tally.map(String), duration(peek.seconds)].map((text) => el("td", {}, text));
}

/** @param {Session} session */
export function drawLevels(session) {
  const rows = session.levels.map((level) => {
    const { name, summary, chosen, mark } = level;
    const box = el("input", { type: "checkbox", checked: chosen, "data-key": `level-${mark}` });
    box.addEventListener("change", () => {
      level.chosen = !chosen;
      session.peeks.delete(name);
      session.refresh();
    });
    const drop = el("button", { class: "quiet", "aria-label": `Remove ${name}` }, "×");
    drop.dataset.key = `drop-${mark}`;
    drop.addEventListener("click", () => session.dropLevel(level));
    const title = el("th", { scope: "row", title: summary }, el("label", {}, box, swatch(level), name));
    const row = el("tr", {}, title, ...findings(session, level), el("td", {}, session.levels.length > 1 && drop));
    for (const type of ["pointerenter", "focusin"]) {
      row.addEventListener(type, () => {
        pointedAt = name;
        drawMeaning(session);
      });
    }
    return row;
  });
  const titles = ["Level", ...TALLIES[session.view], "Time"];
  const head = el("tr", {}, ...titles.map((title) => el("th", { scope: "col" }, title)), el("td"));
  redraw(find("levels", HTMLElement), el("thead", {}, head), el("tbody", {}, ...rows));
  drawMeaning(session);
  offer(find("applied", HTMLSelectElement), session.levels.map(({ name }) => name), session.applied);
}

/** @param {() => Session} current */
export function wireLevels(current) {
  const applied = find("applied", HTMLSelectElement);
  applied.addEventListener("change", () => {
    pointedAt = current().applied = applied.value;
    current().changed();
  });
  find("add-level", HTMLFormElement).addEventListener("submit", async (event) => {
    event.preventDefault();
    const name = find("level-name", HTMLInputElement);
    const asked = name.value;
    if ((await current().addLevels(asked)) && name.value === asked) name.value = "";
  });
}
