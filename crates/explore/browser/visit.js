// Opens the page for a test. RELSIEVE names the binary, and BROWSER is Chromium or Firefox.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { after } from "node:test";
import { chromium, firefox } from "playwright-core";

export { test } from "node:test";

const executablePath = process.env.BROWSER;
export const isFirefox = executablePath.includes("firefox");
const browser = await (isFirefox
  ? firefox.launch({ executablePath, channel: "moz-firefox" })
  : chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"] }));
after(() => browser.close());

export const CYCLE = `<instance format="XCSP3" type="CSP"><variables>
  <var id="x">1..3</var><var id="y">1..3</var><var id="z">1..3</var></variables><constraints>
  <intension>lt(x,y)</intension><intension>lt(y,z)</intension><intension>lt(z,x)</intension>
  </constraints></instance>`;

export const labelled = (text) => `#board [aria-label*="${text}"]`;

/** Starts a server and a page for one test, which fails if the page errs or looks elsewhere. */
export async function visit(t, { args = [], input = "", width = 1280, hasTouch = false, hash = "" } = {}) {
  const server = spawn(process.env.RELSIEVE, ["explore", "--port", "0", ...args]);
  t.after(() => server.kill());
  server.stdin.end(input);
  const url = String(await once(server.stdout, "data")).trim();
  const page = await browser.newPage({ viewport: { width, height: 720 }, hasTouch });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  t.after(() => page.close().then(() => assert.deepEqual(faults, [])));

  const settle = () => page.locator("body[aria-busy=false]").waitFor();
  const click = (selector) => page.click(selector).then(settle);
  await page.goto(url + hash).then(settle);
  return {
    page,
    settle,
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
    /** A slow link: holds back the requests that name `action`, until the result is called. */
    stall: async (action = "") => {
      await page.evaluate((action) => {
        const send = globalThis.fetch;
        const gate = new Promise((resolve) => (globalThis.resume = resolve));
        globalThis.fetch = async (url, options) => {
          if (options.body.includes(`"action":"${action}`)) await gate;
          return send(url, options);
        };
      }, action);
      return () => page.evaluate(() => globalThis.resume()).then(settle);
    },
  };
}
