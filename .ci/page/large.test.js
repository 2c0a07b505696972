// A graph of 300 states, on small screens and from the keyboard.

import assert from "node:assert/strict";
import { LARGE } from "./graphs.js";
import { NARROW, assertInside, boxOf, scene, soon } from "./scene.js";

/** @type {(page: import("playwright-core").Page, state: string) => Promise<unknown>} */
const readable = (page, state) => soon(async () => {
  const name = page.locator("#sheet .name text", { hasText: new RegExp(`^${state}$`) });
  await assertInside(name, page.locator("#canvas"));
  assert.ok((await boxOf(name)).height >= 11);
});

for (const viewport of [{ width: 1366, height: 768 }, NARROW]) {
  scene(`any state is found and read from the keyboard, at ${viewport.width} pixels`, async ({ page, see }) => {
    const { keyboard } = page;
    await readable(page, "move_0_0");
    for (const [text, state] of [["MOVE_17_4", "move_17_4"], ["tag_23_7", "move_23_7"], ["event_9_2", "move_9_2"]]) {
      await keyboard.press("/");
      await keyboard.type(text);
      await keyboard.press("Enter");
      await readable(page, state);
    }
    await keyboard.press("w");
    await soon(async () => assert.deepEqual(await page.locator("#sheet .leaf .name").allTextContents(), ["move_9_2", "move_9_1", "move_9_3", "group_10"]));
    await keyboard.press("a");
    await soon(async () => assert.equal(await page.locator("#sheet .leaf").count(), 30));
    await see(".leaf.is-active", "group_0");
    await keyboard.press("x");
    await soon(async () => assert.equal(await page.locator("#sheet .leaf").count(), 39));
    await keyboard.press("a");
    await soon(async () => assert.equal(await page.locator("#sheet .leaf").count(), 300));
    await keyboard.press("l");
    await readable(page, "move_0_0");
  }, { ...LARGE, viewport });

  scene(`no controls overlap and rows have room, at ${viewport.width} pixels`, async ({ page, see, send }) => {
    await send("event_0_0");
    await see(".entry.move");
    assert.ok((await boxOf(page.locator(".entry.move .what"))).width > 250);
    /** @type {Awaited<ReturnType<typeof boxOf>>[]} */
    const boxes = [];
    for (const control of await page.locator(":is(header, main, .tabs) :is(button, input):visible").all()) {
      await assertInside(control, page.locator("body"));
      const own = await boxOf(control);
      const overlaps = boxes.find(({ x, y, width, height }) =>
        x + 1 < own.x + own.width && own.x + 1 < x + width && y + 1 < own.y + own.height && own.y + 1 < y + height);
      assert.equal(overlaps, undefined, await control.getAttribute("id") ?? "");
      boxes.push(own);
    }
  }, { ...LARGE, viewport });
}

scene("the lists are walked and folded with the arrow keys", async ({ page, see }) => {
  for (const key of ["g", "Tab", "ArrowLeft"]) await page.keyboard.press(key);
  await see("#states [aria-expanded=false]", "group_0");
  for (const key of ["ArrowDown", "ArrowDown", "Enter", "Escape"]) await page.keyboard.press(key);
  await readable(page, "move_1_0");
  assert.equal(await page.isVisible("nav"), false);
}, { ...LARGE, viewport: NARROW });
