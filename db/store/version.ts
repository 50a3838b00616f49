// Where the database is, and whether this Reins can open it. `reins run` asks that before its agent starts, so this loads little.

import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";

export function databasePath(home: string): string {
  return join(home, "reins.db");
}

// The build copies the folder next to the bundle. In the source it is one level up.
const HERE = dirname(fileURLToPath(import.meta.url));
export const MIGRATIONS = join(HERE, basename(HERE) === "store" ? ".." : ".", "migrations");

/** Reading them all would be a tenth of a short command's time. */
export const latestVersion = (): number =>
  JSON.parse(readFileSync(join(MIGRATIONS, "meta", "_journal.json"), "utf8")).entries.length;

export const NEWER = "it was written by a newer Reins. Upgrade Reins to open it";

/** Changes nothing. A connection that may write folds the log into the file as it closes, and one that may not makes a log. */
export function refuseNewer(home: string): void {
  const path = databasePath(home);
  let version = 0;
  try {
    const client = new Database(path, { fileMustExist: true, readonly: existsSync(`${path}-wal`), timeout: 0 });
    try {
      version = Number(client.pragma("user_version", { simple: true }));
    } finally {
      client.close();
    }
  } catch {
    // Whoever opens it meets the same fault, and can wait or say what it is.
  }
  if (version > latestVersion()) throw new Error(`Cannot open ${path}: ${NEWER}.`);
}
