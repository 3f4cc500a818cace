/** @import { Session } from "./session.js" */
/** @import { RaceSettings, Start, Tree } from "./types.js" */
import { drawPicture, lighting } from "./board.js";
import { counted, duration, el, find, offer, redraw, watcher } from "./dom.js";
import { drawTree, layOut } from "./tree.js";

const slider = find("node", HTMLInputElement);
const order = find("order", HTMLSelectElement);
const all = find("all", HTMLInputElement);
const pickers = [0, 1].map((side) => find(`racer-${side}`, HTMLSelectElement));
const hasChanged = [watcher(), watcher()];

/**
 * @param {Session} session
 * @param {number} at
 */
function goTo(session, at) {
  session.race.at = Math.max(0, Math.min(at, session.race.end));
  session.note = "";
  session.refresh();
}

/**
 * @param {Start} start
 * @param {() => Session} current
 */
export function wireSearch(start, current) {
  /** @param {Partial<RaceSettings>} change */
  const set = (change) => {
    current().race.settings = { ...current().race.settings, ...change };
    current().refresh();
  };
  order.append(...start.orders.map(([name, title]) => Object.assign(new Option(name), { title })));
  for (const control of [order, all, ...pickers]) {
    control.addEventListener("change", () => {
      set({ order: order.value, all: all.checked, levels: pickers.map(({ value }) => value) });
    });
  }
  find("race", HTMLElement).addEventListener("click", () => set({ isOpen: !current().race.settings.isOpen }));
  slider.addEventListener("input", () => goTo(current(), slider.valueAsNumber));
  for (const [id, by] of Object.entries({ back: -1, next: 1, end: Infinity })) {
    find(id, HTMLElement).addEventListener("click", () => goTo(current(), current().race.at + by));
  }
}

/** @param {Tree} tree */
function size({ nodes, nodeCount, failures, solutions, isFinished, seconds }) {
  const counts = [counted(nodeCount, "node"), counted(failures, "failure"), counted(solutions, "solution")];
  const cut = nodeCount > nodes.length ? ` The first ${nodes.length.toLocaleString("en")} are drawn.` : "";
  return `${isFinished ? "" : "Out of time after "}${counts.join(", ")} in ${duration(seconds)}.${cut}`;
}

/**
 * What happened at the node that a lane shows.
 * @param {Session["race"]["lanes"][number]} lane
 */
function story({ nodes, visited, visit }) {
  const node = nodes[visited];
  if (!node || typeof visit !== "object") return typeof visit === "string" ? visit : "";
  const move = node.choice ? `${node.choice.isDecision ? "Decide:" : "Backtrack:"} ${node.label}` : "The root";
  if (node.end === "solution") return `${move}. A solution.`;
  if (node.end === "failure") return `${move}. It fails${visit.failure ? `: ${visit.failure.sentence}` : ""}.`;
  return `${move}. ${visit.picture.caption}.`;
}

/** @param {Session} session */
export function drawSearch(session) {
  const { race } = session;
  const { isOpen, levels } = race.settings;
  document.body.classList.toggle("is-racing", isOpen);
  find("race", HTMLElement).ariaPressed = String(isOpen);
  if (!isOpen) return;
  order.value = race.settings.order;
  all.checked = race.settings.all;
  Object.assign(slider, { max: race.end, value: race.at });

  const layouts = race.lanes.map(({ nodes }) => layOut(nodes));
  const extent = {
    leaves: Math.max(...layouts.map(({ leaves }) => leaves)),
    rows: Math.max(...layouts.map(({ rows }) => rows)),
  };
  const names = [...new Set(["fc", ...session.levels.map(({ name }) => name), ...levels])];
  pickers.forEach((picker, side) => {
    offer(picker, names, levels[side] ?? "");
    const lane = race.lanes[side];
    if (!lane || !hasChanged[side]?.(lane, lane.tree, lane.visit, race.at, race.end, String(Object.values(extent)))) return;
    const { tree = "working…", visit, nodes } = lane;
    find(`size-${side}`, HTMLElement).textContent = typeof tree === "string" ? tree : size(tree);
    const board =
      typeof visit === "object" && drawPicture(visit.picture, { ...lighting(visit.failure), selected: new Set(visit.items) });
    redraw(
      find(`lane-${side}`, HTMLElement),
      drawTree(nodes, extent, race.nodeOf(lane), (index) => goTo(session, index)),
      el("p", { class: "story" }, story(lane)),
      el("div", { class: "board" }, el("div", { inert: true }, board)),
    );
  });
}
