/** @import { Fork } from "./types.js" */
import { classes, svg } from "./dom.js";

const [WIDTH, HEIGHT, MARGIN] = [600, 190, 14];
/** The most room that a leaf and a generation get. */
const [COLUMN, ROW] = [110, 42];

/**
 * The column and the row of each node. Leaves are a column apart, under the middle of their parent.
 * @param {Fork[]} nodes
 */
export function layOut(nodes) {
  const places = nodes.map(() => ({ first: Infinity, last: 0, row: 0 }));
  let leaves = 0;
  places.forEach((place, index) => {
    place.row = (places[nodes[index]?.parent ?? -1]?.row ?? -1) + 1;
    if (nodes[index + 1]?.parent !== index) place.first = place.last = leaves++;
  });
  for (const [index, { first, last }] of [...places.entries()].reverse()) {
    const parent = places[nodes[index]?.parent ?? -1];
    if (parent) Object.assign(parent, { first: Math.min(parent.first, first), last: Math.max(parent.last, last) });
  }
  const rows = Math.max(1, ...places.map(({ row }) => row));
  return { places: places.map(({ first, last, row }) => ({ column: (first + last) / 2, row })), leaves, rows };
}

/**
 * Draws a tree at the scale that fits `extent`, so that two trees can be compared by eye.
 * @param {Fork[]} nodes
 * @param {{ leaves: number, rows: number }} extent
 * @param {number} at The node that the search has reached. Later ones are faint.
 * @param {(index: number) => void} choose
 */
export function drawTree(nodes, extent, at, choose) {
  const { places, leaves } = layOut(nodes);
  const dx = Math.min(COLUMN, (WIDTH - 2 * MARGIN) / extent.leaves);
  const dy = Math.min(ROW, (HEIGHT - 2 * MARGIN) / extent.rows);
  const radius = Math.max(1.2, Math.min(8, dx / 2.5, dy / 2.5));
  const points = places.map(({ column, row }) => ({
    x: WIDTH / 2 + (column - (leaves - 1) / 2) * dx,
    y: MARGIN + row * dy,
  }));

  const [edges, dots] = [svg("g", { class: "edges" }), svg("g")];
  points.forEach(({ x, y }, index) => {
    const { parent, label, end } = nodes[index] ?? {};
    const later = index > at && "later";
    const from = points[parent ?? -1];
    if (from) edges.append(svg("line", { x1: from.x, y1: from.y, x2: x, y2: y, class: classes(later) }));
    if (from && dx >= 75 && dy >= 22) {
      const side = x < from.x ? -1 : 1;
      const place = { x: (x + from.x) / 2 + 8 * side, y: (y + from.y) / 2 + 2 };
      edges.append(svg("text", { ...place, "text-anchor": side < 0 ? "end" : "start", class: classes(later) }, label));
    }
    // A failure is square, so that colour is not the only sign of it.
    const box = { x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius };
    const style = classes("node", end ?? undefined, later);
    const dot = svg("rect", { ...box, rx: end === "failure" ? 0 : radius, class: style }, svg("title", {}, label));
    dot.addEventListener("click", () => choose(index));
    dots.append(dot, index === at ? svg("circle", { cx: x, cy: y, r: radius + 5, class: "here" }) : "");
  });
  return svg("svg", { viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Search tree" }, edges, dots);
}
