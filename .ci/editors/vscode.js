// A real VS Code with the packaged extension, on a copy of the project, and a browser to work it.

import { execFileSync, spawn } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const VSIX = fileURLToPath(new URL("../../crates/stategraph-lsp/editors/vscode/stategraph.vsix", import.meta.url));

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.wordBasedSuggestions": "off",
  "extensions.autoCheckUpdates": false,
  "files.autoSave": "off",
  "stategraph.path": process.env.STATEGRAPH,
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};

/** @param {import("node:stream").Readable} log */
async function addressIn(log) {
  for await (const line of createInterface(log)) {
    const address = line.match(/listening on (http:\S+)/)?.[1];
    if (address) return address;
  }
  throw new Error("code-server ended without printing an address");
}

export async function startEditor() {
  const home = mkdtempSync(join(tmpdir(), "stategraph-"));
  const project = join(home, "knight");
  cpSync(new URL("project", import.meta.url), project, { recursive: true });
  for (const scope of ["User", "Machine"]) {
    mkdirSync(join(home, scope));
    writeFileSync(join(home, scope, "settings.json"), JSON.stringify(SETTINGS));
  }

  const options = ["--user-data-dir", home, "--config", join(home, "config.yaml")];
  // With no gallery, it asks no marketplace about the extension.
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}" };
  execFileSync("code-server", [...options, "--install-extension", VSIX], { env });
  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const server = spawn("code-server", [...options, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const address = await addressIn(server.stdout);
  server.stdout.resume();

  const browser = await chromium.launch({ executablePath: process.env.CHROMIUM });
  const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, colorScheme: "dark" });
  page.setDefaultTimeout(60_000);
  await page.goto(`${address}?folder=${project}`);
  await page.getByRole("treeitem", { name: "graphs" }).waitFor();

  /** @type {(typed: string, shown: string) => Promise<void>} */
  const choose = async (typed, shown) => {
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(typed);
    await page.locator(".quick-input-list .monaco-list-row", { hasText: shown }).first().click();
  };
  return {
    page,
    preview: page.frameLocator("iframe.webview").frameLocator("#active-frame"),
    /** @type {(file: string) => Promise<void>} */
    open: async (file) => {
      await choose(file, file);
      await page.locator(`.monaco-editor.focused[data-uri$="${file}"]`).waitFor();
    },
    /** @type {(title: string) => Promise<void>} */
    run: (title) => choose(`>${title}`, title),
    /** @type {(line: number, column: number) => Promise<void>} */
    moveTo: (line, column) => choose(`:${line}:${column}`, `${line}`),
    stop: async () => {
      await browser.close();
      process.kill(-Number(server.pid), "SIGKILL");
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
