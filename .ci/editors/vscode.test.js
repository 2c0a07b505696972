// The tests share one editor, and each goes on from the last.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { startEditor } from "./vscode.js";

const { page, preview, open, run, moveTo, stop } = await startEditor();
after(stop);

/** @type {(line: string, text: string) => import("playwright-core").Locator} */
const token = (line, text) => page.locator(".view-line", { hasText: line }).locator("span > span", { hasText: text }).first();
/** @type {(line: string, text: string) => Promise<string>} */
const colour = (line, text) => token(line, text).evaluate((span) => getComputedStyle(span).color);

test("a misspelt tag is marked, and a quick fix mends it", async () => {
  await open("knight.ron");
  await page.locator(".squiggly-warning").waitFor();
  await moveTo(6, 33);
  await page.keyboard.press("Control+.");
  await page.locator(".action-widget .monaco-list-row", { hasText: "iframes" }).waitFor();
  await page.keyboard.press("Enter");
  await token("without", '"iframes"').waitFor();
  await page.locator(".squiggly-warning").waitFor({ state: "detached" });
});

test("Lua in a string is coloured as Lua, up to the closing quote", async () => {
  const [number, string] = [await colour("vars", "3"), await colour("script", "knight")];
  assert.notEqual(number, string);
  assert.equal(await colour("self.hp <= 0", "0"), number);
  assert.equal(await colour("self.hp <= 0", "dead"), string);
  assert.equal(await colour("self:wait", "0.2"), number);
  assert.equal(await colour("after: 0.3", "idle"), string);
});

test("typing in a string completes states", async () => {
  await moveTo(5, 37);
  await page.keyboard.press("Control+Delete");
  await page.keyboard.type("de");
  await page.locator(".suggest-widget .monaco-list-row", { hasText: "dead" }).waitFor();
  await page.keyboard.press("Enter");
  await token("self.hp <= 0", '"dead"').waitFor();
});

test("the drawing follows unsaved text, and outlasts an error", async () => {
  await run("stategraph: Show Drawing");
  await preview.locator('img[src*="reel"]').waitFor();

  await moveTo(20, 9);
  await page.keyboard.insertText('"<b>": (), ');
  const drawing = preview.locator(`img[src*="${encodeURIComponent("&lt;b&gt;")}"]`);
  await drawing.waitFor();
  assert.ok(await drawing.evaluate((/** @type {HTMLImageElement} */ image) => image.decode().then(() => image.naturalWidth)));

  await page.keyboard.insertText("?");
  await preview.getByText("The graph has errors").waitFor();
  assert.ok(await drawing.isVisible());
  await page.keyboard.press("Backspace");
  await preview.getByText("The graph has errors").waitFor({ state: "hidden" });
});

test("a script is served too, also after a restart", async () => {
  await run("stategraph: Restart Server");
  await open("knight.lua");
  await moveTo(4, 3);
  await page.keyboard.insertText('self:go("idel") ');
  await page.locator('[data-uri$="knight.lua"] .squiggly-warning').waitFor();
});
