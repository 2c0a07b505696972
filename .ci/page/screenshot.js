// Takes the picture for the docs: `node screenshot.js FILE [light|dark]`, with STATEGRAPH and CHROMIUM set.

import { startBrowser, startGame } from "./game.js";

const [path, scheme] = process.argv.slice(2);
const game = await startGame(new URL("../../", import.meta.url), ["boss", "--count", "24"]);
const browser = await startBrowser();
const page = await browser.newPage({
  colorScheme: scheme === "light" ? "light" : "dark",
  viewport: { width: 1600, height: 1000 },
  deviceScaleFactor: 1.25,
});
/** @type {(event: string, payload: string) => Promise<void>} */
const send = async (event, payload) => {
  await page.fill("#event", event);
  await page.fill("#payload", payload);
  await page.click("#send");
};
/** @type {(state: string) => Promise<void>} */
const reach = (state) => page.locator("#state", { hasText: state }).waitFor();

await page.goto(game.address);
await reach("walk");
await send("hit", '{"attack": 20}');
await reach("idle");
await send("hit", '{"attack": 500}');
await reach("death");
await send("hit", '{"attack": 20}');
await page.locator("#timers .value", { hasText: /^5\./ }).waitFor();
await page.mouse.move(0, 0);
await page.screenshot({ path });
await browser.close();
game.stop();
