/** @import { Session } from "./session.js" */
/** @import { Detail, Line, Supports } from "./types.js" */
import { counted, el, find, redraw, swatch, watcher } from "./dom.js";

/**
 * A fate stands above the tuples that share it, since a column for it would not fit.
 * @param {Supports} supports
 */
function drawSupports({ columns, rows, more }) {
  const head = el("tr", {}, ...columns.map((name) => el("th", { scope: "col" }, name)));
  const body = rows.flatMap((row, index) => {
    const fate = el("th", { scope: "rowgroup", colspan: String(columns.length + 1) }, `✗ ${row.at(-1)}`);
    const cells = row.slice(0, -1).map((cell) => el("td", {}, cell));
    return [row.at(-1) !== rows[index - 1]?.at(-1) && el("tr", {}, fate), el("tr", {}, ...cells, el("td"))];
  });
  const table = el("table", {}, el("thead", {}, head), el("tbody", {}, ...body));
  return el("div", { class: "supports" }, table, more > 0 && el("p", { class: "hint" }, `and ${more} more`));
}

/**
 * @param {Session} session
 * @param {Detail} detail
 * @param {string} key
 */
function drawDetail(session, detail, key) {
  const { summary, supports, trial, earlier, earlierCount } = detail;
  const cut = earlierCount > earlier.length ? `, the last ${earlier.length} shown` : "";
  const title = el("summary", { "data-key": `${key}-fold` }, `After ${counted(earlierCount, "earlier step")}${cut}`);
  const isOpen = detail.isUnfolded ?? Boolean(session.reason?.isContradiction && key === "line-0");
  const fold = el("details", { open: isOpen }, title, drawLines(session, earlier, `${key}-earlier`));
  title.addEventListener("click", () => (detail.isUnfolded = !fold.hasAttribute("open")));
  return el(
    "div",
    { class: "detail" },
    summary && el("p", {}, summary),
    supports && drawSupports(supports),
    trial.length > 0 && drawLines(session, trial, `${key}-trial`),
    earlierCount > 0 && fold,
  );
}

/**
 * @param {Session} session
 * @param {Line[]} lines
 * @param {string} prefix
 * @returns {HTMLElement}
 */
function drawLines(session, lines, prefix) {
  const items = lines.map((line, index) => {
    const { lead, sentence, steps, detail, isOpen = false } = line;
    const key = `${prefix}-${index}`;
    const button = el("button", { class: "line", "data-key": key }, lead && el("b", {}, `${lead} `), sentence);
    button.ariaCurrent = String(line === session.focus);
    if (detail || steps.length > 0) button.ariaExpanded = String(isOpen);
    button.addEventListener("click", () => session.follow(line));
    return el("li", {}, button, isOpen && detail && drawDetail(session, detail, key));
  });
  return el("ol", {}, ...items);
}

const [hasChanged, isAnother] = [watcher(), watcher()];

/** @param {Session} session */
export function drawReason(session) {
  const { reason, focus, levels } = session;
  if (!hasChanged(reason, focus, focus?.isOpen, focus?.detail)) return;
  const panel = find("reason", HTMLElement);
  if (!reason) {
    redraw(panel, el("p", { class: "hint" }, "Click a mark, or anything struck or decided, to see why."));
    return;
  }
  const level = levels.find(({ name }) => name === reason.level);
  // A chain starts far from what was asked, so its end is said at the top too.
  const end = reason.isContradiction ? "No solution" : reason.lines.find(({ lead }) => lead === "So")?.sentence;
  const title = [reason.level, end].filter(Boolean).join(" · ");
  const heading = title && el("h3", { title: level?.summary ?? false }, level && swatch(level), title);
  redraw(panel, el("div", {}, heading, drawLines(session, reason.lines, "line")));
  if (isAnother(reason)) panel.scrollTo(0, 0);
}
