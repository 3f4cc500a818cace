/** @import { Session } from "./session.js" */
/** @import { Level, View } from "./types.js" */
import { classes, el, find, markOf, redraw } from "./dom.js";

/** @type {Record<View, string[]>} */
const TALLIES = {
  sudoku: ["Removes", "Fills"],
  mines: ["Safe", "Mines"],
  network: ["Values", "Tuples"],
};

/** @param {number} seconds */
function duration(seconds) {
  if (seconds >= 1) return `${seconds.toFixed(1)} s`;
  return `${(seconds * 1000).toFixed(seconds < 0.001 ? 2 : seconds < 0.1 ? 1 : 0)} ms`;
}

/** @param {Level | undefined} level */
function swatch(level) {
  return el("span", { class: classes("swatch", markOf(level)), "aria-hidden": "true" });
}

/**
 * @param {Session} session
 * @param {Level} level
 */
function findings(session, level) {
  /** @param {string} text */
  const remark = (text) => [el("td", { colspan: "3", class: "remark" }, text)];
  const peek = session.peeks.get(level.name);
  if (!session.peeking || !level.chosen) return remark("");
  if (typeof peek !== "object") return remark(peek ?? (session.work ? "working…" : ""));
  if (peek.status === "unknown") return remark(`out of time after ${duration(peek.seconds)}`);
  if (peek.status === "wipeout") return remark(`contradiction in ${duration(peek.seconds)}`);
  return [...peek.tally.map(String), duration(peek.seconds)].map((text) => el("td", {}, text));
}

/** @param {Session} session */
export function drawLevels(session) {
  const rows = session.levels.map((level) => {
    const { name, chosen, mark } = level;
    const box = el("input", { type: "checkbox", checked: chosen, "data-key": `level-${mark}` });
    box.addEventListener("change", () => {
      level.chosen = !chosen;
      session.peeks.delete(name);
      session.refresh();
    });
    const drop = el("button", { class: "quiet", "aria-label": `Remove ${name}` }, "×");
    drop.dataset.key = `drop-${mark}`;
    drop.addEventListener("click", () => session.dropLevel(level));
    const title = el("th", { scope: "row" }, el("label", {}, box, swatch(level), name));
    const last = el("td", {}, session.levels.length > 1 && drop);
    return el("tr", {}, title, ...findings(session, level), last);
  });
  const titles = ["Level", ...TALLIES[session.view], "Time"];
  const head = el("tr", {}, ...titles.map((title) => el("th", { scope: "col" }, title)), el("td"));
  redraw(find("levels", HTMLElement), el("thead", {}, head), el("tbody", {}, ...rows));

  const applied = find("applied", HTMLSelectElement);
  const names = session.levels.map(({ name }) => name);
  // Rebuilding the list would close it under the user's hand.
  if (String(names) !== String([...applied.options].map(({ value }) => value))) {
    applied.replaceChildren(...names.map((name) => new Option(name)));
  }
  applied.value = session.applied;
}

/** @type {unknown} */
let drawnReason;

/** @param {Session} session */
export function drawReason({ reason, levels }) {
  // A screen reader would read it out again.
  if (reason === drawnReason) return;
  drawnReason = reason;
  const panel = find("reason", HTMLElement);
  if (!reason) {
    panel.replaceChildren(el("p", { class: "hint" }, "Peek, then click a mark to see what forces it."));
    return;
  }
  const { level, sentences, indirect, earlier, earlierCount } = reason;
  /** @param {string[]} lines */
  const list = (lines) => el("ul", {}, ...lines.map((line) => el("li", {}, line)));
  const summary =
    `After ${earlierCount.toLocaleString("en")} earlier deletion${earlierCount > 1 ? "s" : ""}` +
    (earlierCount > earlier.length ? `, the last ${earlier.length} shown` : "");
  panel.replaceChildren(
    el("h3", {}, swatch(levels.find(({ name }) => name === level)), level),
    list(sentences),
    indirect.length ? el("p", {}, `The tuples that allowed it were ruled out by ${indirect.join(", ")}.`) : "",
    earlierCount ? el("details", {}, el("summary", {}, summary), list(earlier)) : "",
  );
}
