// Slow links, keys, touch, narrow windows, and keeping work.

import assert from "node:assert/strict";
import { CYCLE, isFirefox, labelled, test, visit } from "./visit.js";

/** Whether all of an element is in the window. */
function isInView(element) {
  const { top, bottom, height } = element.getBoundingClientRect();
  return height > 0 && top >= 0 && bottom <= innerHeight + 1;
}

const overflows = (element) => element.scrollWidth > element.clientWidth;

test("on a slow link, every press counts and the work shows", async (t) => {
  const { page, click, press, text, count, stall } = await visit(t);
  for (let step = 0; step < 5; step++) await press("s");
  const stepped = await text("#caption");
  for (let step = 0; step < 5; step++) await page.keyboard.press("z");
  let resume = await stall("step");
  for (let step = 0; step < 5; step++) await page.keyboard.press("s");
  await page.getByText("Working: 5 to go").waitFor();
  await resume();
  assert.equal(await text("#caption"), stepped);

  await click("#view-mines");
  await click("#new-game");
  resume = await stall();
  for (let x = 0; x < 6; x++) await page.click(labelled(`(${x},0)`), { button: "right" });
  await resume();
  assert.equal(await count("#board .flag"), 6);
});

test("marks stay during a move, so a marked mine is never opened", async (t) => {
  const { page, click, text, count, stall } = await visit(t);
  await click("#view-mines");
  await page.evaluate(() => (Math.random = () => 3 / 2 ** 32));
  await click("#new-game");
  await click(labelled("(4,4)"));
  await click("#peek");
  const [safe] = (await page.getAttribute(labelled("safe by"), "aria-label")).split(":");
  const resume = await stall("peek");
  await page.click(labelled(safe), { button: "right" });
  await page.waitForSelector(".pennant");
  await page.click(labelled("mine by"));
  await resume();
  assert.match(await text("#reason"), /is a mine/);
  assert.equal(await text("#outcome"), "");
  await click(labelled(safe));
  assert.equal(await count(`.open[aria-label^="${safe}"]`), 1, "a flagged safe cell opens");
});

test("a key acts on the board, and not on the list that was last used", async (t) => {
  const { page, press, text } = await visit(t);
  const before = await text("#caption");
  await page.focus("#applied");
  await press("S");
  assert.notEqual(await text("#caption"), before);
  await press("r");
  assert.equal(await page.inputValue("#applied"), "gac");
});

test("work outlives a reload and a change of view, and the address hands it out", async (t) => {
  const { page, settle, click, press, text, paste } = await visit(t);
  await paste("1..4.41.2......3\n2..4.42.1......3");
  assert.equal(await text("#count"), "of 2");
  const loaded = await text("#caption");
  await page.fill("#level-name", "rnic");
  await click("#add-level button");
  await click("#step");
  const stepped = await text("#caption");
  await click("#view-network");
  await page.reload().then(settle);
  await click("#view-sudoku");
  assert.match(await page.inputValue("#text"), /^1\.\.4/);
  assert.deepEqual([await text("#caption"), /rnic/.test(await text("#levels"))], [stepped, true]);

  await click("#share");
  await page.waitForSelector("#note:not(:empty)");
  const address = await page.evaluate(() => location.href);
  await press("z");
  assert.equal(await text("#caption"), loaded);

  const student = await visit(t, { hash: new URL(address).hash });
  assert.deepEqual([await student.text("#caption"), /rnic/.test(await student.text("#levels"))], [stepped, true]);
  await student.press("z");
  assert.equal(await student.text("#caption"), loaded);
  await student.paste(address);
  assert.equal(await student.text("#caption"), stepped);
  await student.paste(address.slice(0, -20));
  assert.match(await student.text("#error"), /cut off/);
});

const cannotTap = isFirefox && "Playwright sends Firefox no taps";

test("a finger picks a cell, and the pad fills it", { skip: cannotTap }, async (t) => {
  const { page, settle, text, count } = await visit(t, { width: 390, hasTouch: true });
  for (const target of ["#tool-place", `${labelled("r1c2:")} .candidate >> nth=0`, '#pad [aria-label="place 2"]']) {
    assert.equal(await count("#board .placed"), 0);
    await page.tap(target).then(settle);
  }
  assert.equal(await text(labelled("r1c2:")), "2");
});

test("no view is wider than a phone, and 16 x 16 fits a laptop", async (t) => {
  const { page, click, paste, text } = await visit(t, { width: 360 });
  for (const view of ["mines", "network", "sudoku"]) {
    await click(`#view-${view}`);
    await click("#peek");
    assert.equal(await page.$eval("html", overflows), false, view);
    assert.equal(await page.$eval("#board", overflows), false, view);
  }
  await click("#peek");
  await page.setViewportSize({ width: 1280, height: 720 });
  await paste(`3${".".repeat(254)}0`);
  assert.equal(await page.$eval("#board", overflows), false);
  await page.focus(labelled("r9c9:"));
  await page.keyboard.press("f");
  await page.waitForSelector(".placed");
  assert.equal(await text(".line"), "You chose r9c9 = f");
});

for (const width of [390, 1280]) {
  test(`the buttons, the sentence and errors stay in view at ${width} px`, async (t) => {
    const { page, click, press, paste } = await visit(t, { width });
    await click("#view-network");
    await paste(CYCLE.replaceAll("1..3", "1..12"));
    await click("#step");
    await page.locator("#board tr").last().scrollIntoViewIfNeeded();
    await press("s");
    await click("#tool-strike");
    await click("#board tr.gone >> nth=-1");
    for (const part of ["#step", "#undo", ".line", "#error"]) {
      assert.ok(await page.$eval(part, isInView), part);
    }
  });
}
