// A run's temporary folder. It holds a copy of the user's own --settings, so a note of it lets a later command remove it.

import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir, uptime } from "node:os";
import { basename, join } from "node:path";
import { list, number, object, parseJson, text } from "../../core/util/json";
import { entriesOf, readText, statsOf } from "../system/home";
import { isAlive } from "../system/processes";

interface Run {
  home: string;
  run: string;
  folder: string;
}

const PREFIX = "reins-run-";

const notesIn = (home: string): string => join(home, "runs");

export const bodyFolderIn = (folder: string): string => join(folder, "bodies");

export function makeRunFolder(home: string, run: string): string {
  const folder = mkdtempSync(join(tmpdir(), PREFIX));
  noteRun({ home, run, folder }, [process.pid]);
  mkdirSync(bodyFolderIn(folder));
  return folder;
}

/** The folder stays while one of these processes lives. */
export function noteRun({ home, run, folder }: Run, pids: (number | undefined)[]): void {
  const draft = join(notesIn(home), `${run}.new`);
  try {
    mkdirSync(notesIn(home), { recursive: true, mode: 0o700 });
    writeFileSync(draft, JSON.stringify({ folder, pids }));
    renameSync(draft, join(notesIn(home), run));
  } catch {
    // The disk may be full, which is no reason to stop the run.
  }
}

export function removeRun({ home, run, folder }: Run): void {
  rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  if (statsOf(notesIn(home)))
    for (const name of [run, `${run}.new`]) rmSync(join(notesIn(home), name), { force: true });
}

/** Removes what runs left behind that were killed, or whose background session has since been deleted. */
export async function removeEndedRuns(home: string): Promise<void> {
  const bootedAt = Date.now() - uptime() * 1000;
  for (const { name: run } of entriesOf(notesIn(home)).filter(({ name }) => !name.endsWith(".new"))) {
    const path = join(notesIn(home), run);
    const note = object(parseJson(readText(path)));
    const folder = text(note.folder) ?? "";
    const isOfThisBoot = (statsOf(path)?.mtimeMs ?? 0) > bootedAt;
    const isRunning = isOfThisBoot && list(note.pids).some((pid) => isAlive(number(pid)));
    if (!basename(folder).startsWith(PREFIX) || isRunning) continue;
    // Every command comes here, and few need the harnesses.
    if (!(await import("./background")).hasBackgroundJob(folder)) removeRun({ home, run, folder });
  }
}
