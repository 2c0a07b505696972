// Takes the picture for the docs: `node screenshot.js FILE`, with STATEGRAPH and CHROMIUM set.

import { startEditor } from "./vscode.js";

const { page, preview, open, run, moveTo, stop } = await startEditor();
await open("knight.ron");
await page.locator(".squiggly-warning").waitFor();
await page.keyboard.press("Control+B");
await run("stategraph: Show Drawing");
await preview.locator("img[src]").waitFor();
await moveTo(6, 33);
await page.keyboard.press("F8");
await page.locator(".marker-widget", { hasText: "iframes" }).waitFor();
await page.screenshot({ path: process.argv[2] });
await stop();
