// Tuning.

import assert from "node:assert/strict";
import { FENCER } from "./graphs.js";
import { NARROW, boxOf, scene, soon } from "./scene.js";

const FILE = "graphs/fencer.ron";

/** @type {(page: import("playwright-core").Page, state: string) => Promise<void>} */
async function tune(page, state) {
  await page.selectOption("#target", state);
  await page.click("#tab-tune");
  await page.getByLabel(`New tag for ${state}`).waitFor();
}

/** @type {(page: import("playwright-core").Page, label: string | RegExp, text: string) => Promise<void>} */
async function type(page, label, text) {
  await page.getByRole("textbox", { name: label, exact: true }).fill(text);
  await page.keyboard.press("Enter");
}

scene("a dragged span is written, reloads and is undone", async ({ page, game, see, send }) => {
  const original = game.read(FILE);
  await send("jump");
  await tune(page, "air");
  await see(".framebar.playing");
  const [from, to] = [await boxOf(page.locator(".grip").nth(0)), await boxOf(page.locator(".grip").nth(1))];
  await page.mouse.move((from.x + to.x) / 2, from.y + 8);
  await page.mouse.down();
  await page.mouse.move(to.x, from.y + 8, { steps: 3 });
  await page.mouse.up();
  await see("#tuned", "Wrote 10 → 15, 20 → 25");
  assert.equal(game.read(FILE), original.replace("(10, 20)", "(15, 25)"));
  await see("#sheet", "from 15 frames to 25 frames");
  await page.click("#undo");
  await see("#tuned", "Undid");
  assert.equal(game.read(FILE), original);
}, FENCER);

scene("keys move a timer and change tags, on a narrow page", async ({ page, game, see }) => {
  await tune(page, "air");
  await page.locator(".grip").nth(2).press("ArrowRight");
  await see(".timing", "after 41 frames");
  await page.keyboard.press("ArrowRight");
  await see(".timing", "after 42 frames");
  await type(page, "New tag for air", "light");
  await page.getByLabel("Remove light from air").click();
  await soon(() => assert.match(game.read(FILE), /"air": \(tags: \[\], spans.*frames: 42,/));
}, { ...FENCER, viewport: NARROW });

scene("a shared value asks first, and a bad one is refused", async ({ page, game, see }) => {
  const original = game.read(FILE);
  await tune(page, "swing");
  await type(page, "swing data.power", "5");
  await see("#ask[open]", "This is shared with stab");
  await page.click("#no");
  await soon(async () => assert.equal(await page.getByLabel("swing data.power").inputValue(), "1"));
  await type(page, /frames$/, "-4");
  await page.click("#yes");
  await see("#tuned", "would no longer load");
  await type(page, "Default of hp", "abc");
  await see("#ask[open]", "from a number to text");
  await page.keyboard.press("Escape");
  assert.equal(game.read(FILE), original);
  await type(page, "swing data.power", "5");
  await page.click("#yes");
  await soon(() => assert.equal(game.read(FILE), original.replace('"power": 1', '"power": 5')));
}, FENCER);

scene("a time that names a var drags its default, which the instance takes up", async ({ page, game }) => {
  await tune(page, "idle");
  await page.locator(".grip").press("ArrowLeft");
  await soon(async () => assert.equal(await page.getByLabel("rest", { exact: true }).inputValue(), "8900.0"));
  assert.match(game.read(FILE), /"rest": 8900.0,/);
}, FENCER);

scene("an edit that is typed while the file changes is refused", async ({ page, game, see }) => {
  await tune(page, "idle");
  await page.getByLabel("Default of hp").fill("99");
  game.edit(FILE, '"hp": 10', '"hp": 11');
  await soon(async () => assert.equal(await page.getByLabel("hp", { exact: true }).inputValue(), "11"));
  await page.keyboard.press("Enter");
  await see("#tuned", "nothing was written");
  assert.match(game.read(FILE), /"hp": 11/);
}, FENCER);

scene("a source line links to the editor, and children are a click away", async ({ page, game, see, send }) => {
  await send("summon");
  assert.equal(await page.locator(".entry a").last().getAttribute("href"), `vscode://file${game.root}/${FILE}:10`);
  await page.locator("#family .row", { hasText: "guard" }).click();
  await see("#subject", "guard #");
  await see("#family .row", "#1parent");
}, FENCER);
