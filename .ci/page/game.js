// A real `stategraph run --inspect` on a copy of a project, and a browser to look at it.

import { spawn } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium, firefox } from "playwright-core";

/**
 * @param {URL} project
 * @param {string[]} args
 * @param {Record<string, string>} files More of them, by path.
 */
export async function startGame(project, args, files = {}) {
  const root = mkdtempSync(join(tmpdir(), "stategraph-"));
  for (const folder of ["graphs", "scripts"]) cpSync(new URL(folder, project), join(root, folder), { recursive: true });
  for (const [file, text] of Object.entries(files)) writeFileSync(join(root, file), text);
  const game = spawn(process.env.STATEGRAPH ?? "stategraph", ["run", ...args, "--root", root, "--inspect"], {
    stdio: ["pipe", "ignore", "pipe"],
  });
  const stop = () => {
    process.off("exit", stop);
    game.kill("SIGKILL");
    rmSync(root, { recursive: true, force: true });
  };
  process.once("exit", stop);
  const read = (/** @type {string} */ file) => readFileSync(join(root, file), "utf8");
  /** @type {(file: string, from: string, to: string) => void} */
  const edit = (file, from, to) => writeFileSync(join(root, file), read(file).replace(from, to));
  const signal = (/** @type {NodeJS.Signals} */ name) => game.kill(name);

  for await (const line of createInterface(game.stderr)) {
    const address = line.match(/^inspector: (.*)/)?.[1];
    if (address) return { address, root, read, edit, signal, stop };
    console.error(line);
  }
  throw new Error("the game ended without printing an address");
}

/** Firefox if FIREFOX names its program, and otherwise Chromium. Playwright 1.66 needs a later Firefox than Debian's. */
export const startBrowser = () => process.env.FIREFOX
  ? firefox.launch({ channel: "moz-firefox", executablePath: process.env.FIREFOX })
  : chromium.launch({ executablePath: process.env.CHROMIUM });
