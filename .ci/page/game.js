// A real `stategraph run --inspect` on a copy of a project, and a browser to look at it.

import { spawn } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** @type {(project: URL, args: string[]) => Promise<{address: string, edit: (file: string, from: string, to: string) => void, stop: () => void}>} */
export async function startGame(project, args) {
  const root = mkdtempSync(join(tmpdir(), "stategraph-"));
  for (const folder of ["graphs", "scripts"]) cpSync(new URL(folder, project), join(root, folder), { recursive: true });
  const game = spawn(process.env.STATEGRAPH ?? "stategraph", ["run", ...args, "--root", root, "--inspect"], {
    stdio: ["pipe", "ignore", "pipe"],
  });
  const stop = () => {
    game.kill();
    rmSync(root, { recursive: true, force: true });
  };
  process.once("exit", stop);
  /** @type {(file: string, from: string, to: string) => void} */
  const edit = (file, from, to) => writeFileSync(join(root, file), readFileSync(join(root, file), "utf8").replace(from, to));

  for await (const line of createInterface(game.stderr)) {
    const address = line.match(/^inspector: (.*)/)?.[1];
    if (address) return { address, edit, stop };
    console.error(line);
  }
  throw new Error("the game ended without printing an address");
}

export const startBrowser = () => chromium.launch({ executablePath: process.env.CHROMIUM });
