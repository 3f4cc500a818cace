// Drives the page as a user would. RELSIEVE names the binary, and CHROMIUM the browser.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM,
  args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
});
after(() => browser.close());

/** Starts a server and a page for one test, which fails if the page errs or looks elsewhere. */
async function visit(t, { args = [], input = "", width = 1366 } = {}) {
  const server = spawn(process.env.RELSIEVE, ["explore", ...args]);
  t.after(() => server.kill());
  server.stdin.end(input);
  const url = String(await once(server.stdout, "data")).trim();
  const page = await browser.newPage({ viewport: { width, height: 768 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  t.after(() => page.close().then(() => assert.deepEqual(faults, [])));

  const settle = () => page.locator("body[aria-busy=false] #board > *").waitFor();
  const click = (selector) => page.click(selector).then(settle);
  await page.goto(url).then(settle);
  return {
    page,
    click,
    press: (key) => page.keyboard.press(key).then(settle),
    pick: (selector, value) => page.selectOption(selector, value).then(settle),
    text: (selector) => page.innerText(selector),
    count: (selector) => page.locator(selector).count(),
    /** The two counts in a level's row. */
    tally: async (level) => {
      const row = page.locator("#levels tr", { has: page.getByText(level, { exact: true }) });
      return (await row.locator("td").allInnerTexts()).slice(0, 2).map(Number);
    },
    paste: async (text) => {
      if (!(await page.isVisible("#text"))) await page.click("#paste summary");
      await page.fill("#text", text);
      await click("#load");
    },
  };
}

const labelled = (text) => `#board [aria-label*="${text}"]`;

test("Sudoku: peek, explain, step, undo, redo and run", async (t) => {
  const { click, press, pick, text, count, tally, paste } = await visit(t);
  await click("#peek");
  const [[weak], [strong]] = [await tally("gac"), await tally("rstar:2")];
  assert.ok(strong > weak);
  assert.equal(await count("#board .mark"), strong);
  assert.equal(await count("#board .mark-0"), weak);

  await click("#board .mark-2");
  assert.equal(await text("#reason h3"), "rstar:2");
  assert.match(await text("#reason > ul"), /^r\dc\d is not \d/);
  assert.ok((await count("#board .lit")) > 9, "more than one unit is lit");

  await pick("#applied", "r1:2");
  const before = await text("#caption");
  await click("#step");
  const stepped = await text("#caption");
  assert.notEqual(stepped, before);
  assert.ok((await count("#board .struck")) > 0);
  await press("z");
  assert.equal(await text("#caption"), before);
  await press("y");
  assert.equal(await text("#caption"), stepped);

  await paste("1..4\n.41.\n2...\n...3");
  await pick("#model", "cover");
  await click("#run");
  assert.equal((await text("#board")).replace(/\s/g, ""), "1234341223414123");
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
  assert.match(await text("#reason > ul"), /\(0,0\) is a mine/);
  const clues = (await text("#reason > ul")).match(/\(\d,1\)/g);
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
  assert.doesNotMatch(await text("#caption"), /Lost/);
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
  await click(labelled("E = 0: struck"));
  assert.match(await text("#reason > ul"), /^E is not 0/);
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
  assert.deepEqual([await count("main b"), await text("#error")], [0, ""]);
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

test("no view is wider than a phone", async (t) => {
  const { page, click } = await visit(t, { width: 360 });
  for (const view of ["sudoku", "mines", "network"]) {
    await click(`#view-${view}`);
    await click("#peek");
    const overflows = (element) => element.scrollWidth > element.clientWidth;
    assert.equal(await page.$eval("html", overflows), false, view);
    assert.equal(await page.$eval("#board", overflows), false, view);
  }
});
