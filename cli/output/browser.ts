// Any user of the machine can read a command line, so the browser is given a private file that leads on to the link.

import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import open from "open";

/** Long enough for a slow browser to start. */
const KEPT_MS = 60_000;

function writeRedirect(link: string): string {
  // A browser from a snap has a /tmp of its own, and may read no hidden folder.
  const hasSnaps = process.platform === "linux" && existsSync(join(homedir(), "snap"));
  const folder = mkdtempSync(join(hasSnaps ? homedir() : tmpdir(), "reins-open-"));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  process.once("exit", remove);
  setTimeout(remove, KEPT_MS).unref();
  const path = join(folder, "reins.html");
  const page = `<!doctype html><title>Reins</title><meta http-equiv="refresh" content="0; url=${link}">\n`;
  writeFileSync(path, page, { mode: 0o600 });
  return path;
}

async function launch(link: string): Promise<void> {
  const path = writeRedirect(link);
  // Under WSL the browser is a Windows program.
  const target = process.env.WSL_DISTRO_NAME ? execFileSync("wslpath", ["-w", path], { encoding: "utf8" }) : path;
  (await open(target.trim())).on("error", () => undefined);
}

/** The link is printed too, so a machine with no browser loses nothing. */
export function openBrowser(link: string): void {
  launch(link).catch(() => undefined);
}
