// What each view does, driven as a user would.

import assert from "node:assert/strict";
import { CYCLE, labelled, test, visit } from "./visit.js";

test("Sudoku: peek, explain, step, undo, redo and run", async (t) => {
  const { page, click, press, pick, text, count, tally, paste } = await visit(t);
  await click("#peek");
  const [[weak], [strong]] = [await tally("gac"), await tally("rstar:2")];
  assert.ok(strong > weak);
  assert.equal(await count("#board .mark"), strong);
  assert.equal(await count("#board .mark-0"), weak);

  await click("#board .mark-2");
  assert.match(await text("#reason h3"), /^rstar:2 · r\dc\d is not \d/);
  assert.match(await text(".line"), /^The key step: .* with /);
  assert.ok((await count("#board .lit")) > 9, "more than one unit is lit");
  assert.ok((await count(".supports td")) > 0);
  await click("#reason summary");
  await click("#reason details .line >> nth=0");
  assert.match(await text("#reason details .detail"), /tuple|In /, "an earlier step opens");

  await pick("#applied", "r1:2");
  const before = await text("#caption");
  await click("#step");
  const stepped = await text("#caption");
  assert.notEqual(stepped, before);
  assert.ok((await count("#board .struck")) > 0);
  await press("Control+z");
  assert.equal(await text("#caption"), before);
  await press("Y");
  assert.equal(await text("#caption"), stepped);

  await paste("1..4\n.41.\n2...\n...3");
  await pick("#model", "cover");
  await click("#run");
  assert.equal((await page.locator("#board .filled").allInnerTexts()).join(""), "1234341223414123");
  assert.equal(await text("#outcome"), "Solved");
  await click(labelled("r1c2: 2"));
  assert.match(await text(".line"), /^r1c2 is/, "a decided cell can be asked about");
});

test("Minesweeper: a position, its probabilities, and a game by keyboard", async (t) => {
  const { click, press, text, count, tally, page, paste } = await visit(t);
  await click("#view-mines");
  await paste("3x2x2\nHHH\n121");
  await click("#probabilities");
  assert.deepEqual(await page.locator(".chance").allInnerTexts(), ["100", "0", "100"]);
  await click("#peek");
  assert.deepEqual([await tally("gac"), await tally("r1:2")], [[0, 0], [1, 2]]);
  await click(labelled("(0,0): hidden, mine by r1:2"));
  assert.match(await text("#reason"), /\(0,0\) is a mine/);
  const clues = (await text(".line")).match(/\(\d,1\)/g);
  for (const clue of clues) assert.equal(await count(`.lit[aria-label^="${clue}"]`), 1);
  assert.equal(await count("#board .open.lit"), clues.length);

  await click("#new-game");
  await page.focus('#board [tabindex="0"]');
  await press("f");
  assert.equal(await count(labelled("(0,0): flag")), 1);
  await press("ArrowDown");
  await press("ArrowRight");
  await press("Enter");
  assert.equal(await count(labelled("(1,1): 0")), 1, "the first click opens an area");
  assert.match(await page.getAttribute(":focus", "aria-label"), /^\(1,1\)/);
  await press("r");
  assert.notEqual(await text("#outcome"), "Lost");
});

test("Tables: the three-table example loses the published values and tuples", async (t) => {
  const { click, pick, text, count, tally } = await visit(t);
  await click("#view-network");
  await click("#peek");
  const tallies = await Promise.all(["gac", "r1:2", "rstar:2", "r1:3"].map(tally));
  assert.deepEqual(tallies, [[1, 0], [1, 0], [2, 4], [3, 6]]);
  await click(labelled("A = 1: removed by r1:3"));
  assert.equal(await count("table.lit"), 3);

  await pick("#applied", "rstar:2");
  await click("#run");
  assert.deepEqual([await count("dd.gone"), await count("tr.gone")], [2, 4]);
  await click(labelled("e = 0: struck"));
  assert.match(await text("#reason"), /So e is not 0/);
  await click("#undo");
  assert.equal(await count(".gone"), 0);
});

test("the page opens on the input, and users' text stays text", async (t) => {
  const input = "2x2x1\n1H\nHH\n";
  const { click, text, count, paste } = await visit(t, { args: ["-"], input });
  assert.equal(await count(".mines [role=gridcell]"), 4);
  await click("#view-network");
  const table = (id, list) =>
    `<instance format="XCSP3" type="CSP"><variables><var id="x">0 1</var></variables><constraints>
     <extension id="${id}"><list>${list}</list><supports>0</supports></extension></constraints></instance>`;
  await paste(table("c", "&lt;b&gt;"));
  assert.match(await text("#error"), /line 2.*<b>/);
  assert.equal(await count("#board table"), 3, "the board is kept");
  await paste(table("&lt;b&gt;bold", "x"));
  assert.equal(await text("#board caption"), "<b>bold");
  assert.deepEqual([await count("#board b"), await text("#error")], [0, ""]);
});

test("a slow level can be cancelled, and has a time limit", async (t) => {
  const { page, click, text, paste } = await visit(t, { args: ["--timeout", "2"] });
  await paste(".".repeat(81));
  for (const level of ["r1:2", "rstar:2"]) await page.getByLabel(level, { exact: true }).uncheck();
  await page.fill("#level-name", "singleton:singleton:sac");
  await click("#add-level button");
  await page.click("#peek");
  await page.locator("#levels tr:has-text('singleton') >> text=working").waitFor();
  await click("#cancel");
  assert.match(await text("#levels"), /cancelled/);
  await page.selectOption("#applied", "singleton:singleton:sac");
  await click("#run");
  assert.match(await text("#note"), /ran out of time/);
});

test("Sudoku: moves by key, click and pad, and their undoing", async (t) => {
  const { page, click, press, text, count, paste } = await visit(t);
  await paste("1...\n....\n....\n....");
  await page.focus(labelled("r1c2:"));
  await press("2");
  assert.deepEqual([await text("#board .placed"), await text(".line")], ["2", "You chose r1c2 = 2"]);
  await press("ArrowRight");
  await press("Shift+Digit3");
  assert.equal(await text(labelled("r1c3:")), "4");
  await click("#tool-place");
  await click(`${labelled("r4c4:")} .candidate >> nth=0`);
  assert.equal(await count("#board .placed"), 2);
  await click(labelled("r2c1:"));
  await click('#pad [aria-label="place 1"]');
  assert.match(await text(".line"), /r1c1 and r2c1 are both 1/);
  assert.equal(await count("#board .culprit"), 2);
  for (let move = 0; move < 4; move++) await press("z");
  assert.deepEqual([await count("#board .placed"), await count("#board .struck")], [0, 0]);
});

test("Tables: a choice, and a contradiction", async (t) => {
  const { click, text, count, paste, page } = await visit(t);
  await click("#view-network");
  await click("#tool-place");
  await click(labelled("A = 0: live"));
  assert.deepEqual([await count("dd.gone"), await count("tr.gone")], [1, 4]);
  await paste(CYCLE);
  assert.deepEqual(await page.locator("#board caption").allInnerTexts(), ["x < y", "y < z", "z < x"]);
  await click("#peek");
  await click("#levels .link >> nth=0");
  assert.match(await text(".line"), /has no value left/);
  await click("#run");
  assert.deepEqual([await count("dl .emptied"), await page.isVisible("#clash")], [1, true]);
});

test("Minesweeper: flags show under Peek, and an error in probabilities leaves the marks", async (t) => {
  const { click, text, count, paste } = await visit(t);
  await click("#view-mines");
  await paste("FHH\n121");
  await click("#probabilities");
  await click("#peek");
  assert.match(await text("#chances"), /9x9x10/);
  assert.deepEqual([await count("#board .mark"), await count(".pennant")], [3, 1]);
});

test("two levels search side by side", async (t) => {
  const { click, press, pick, text, count } = await visit(t);
  await click("#view-network");
  await pick("#example", "Four pigeons, three holes");
  await click("#race");
  await pick("#racer-1", "r1:3");
  assert.deepEqual([await count("#lane-0 .node"), await count("#lane-1 .node")], [11, 5]);
  assert.match(await text("#size-0"), /^11 nodes, 6 failures/);
  await press("s");
  assert.match(await text("#lane-1 .story"), /^Decide: a = 1. It fails/);
  await press("s");
  assert.match(await text("#lane-1 .story"), /^Backtrack: a is not 1/);
  await click("#end");
  assert.equal(await count(".later"), 0);
});
