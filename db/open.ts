import { closeSync, existsSync, mkdirSync, openSync } from "node:fs";
import { fileURLToPath } from "node:url";
import Database from "better-sqlite3";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { errorMessage } from "../core/text";
import { connect, databasePath, pause, type Store, writing } from "./connection";

// The build copies the folder next to the bundle.
const MIGRATIONS = fileURLToPath(new URL("migrations", import.meta.url));

const NEWER = "it was written by a newer Reins. Upgrade Reins to open it";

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
  if (version > readMigrationFiles({ migrationsFolder: MIGRATIONS }).length)
    throw new Error(`Cannot open ${path}: ${NEWER}.`);
}

/** Drizzle's own migrator checks before it locks, which fails when two processes start together. */
function migrate(store: Store): void {
  const migrations = readMigrationFiles({ migrationsFolder: MIGRATIONS });
  const applied = (): number => Number(store.$client.pragma("user_version", { simple: true }));
  if (applied() === migrations.length) return;
  writing(store, () => {
    if (applied() > migrations.length) throw new Error(NEWER);
    for (const statement of migrations.slice(applied()).flatMap(({ sql }) => sql)) store.$client.exec(statement);
    store.$client.pragma(`user_version = ${migrations.length}`);
  });
}

/** Switching to WAL needs the database to itself, and SQLite does not wait for that as it does for other locks. */
function switchToWal(store: Store, attemptsLeft = 100): void {
  try {
    store.$client.pragma("journal_mode = WAL");
  } catch (error) {
    if (attemptsLeft === 0 || !errorMessage(error).includes("locked")) throw error;
    pause(20);
    switchToWal(store, attemptsLeft - 1);
  }
}

/** Opens the database in `home`, making or upgrading it as needed. */
export function openStore(home: string): Store {
  refuseNewer(home);
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    // SQLite gives its journal files the mode of the database.
    closeSync(openSync(databasePath(home), "wx", 0o600));
  } catch (error) {
    const exists =
      error instanceof Error && "syscall" in error && error.syscall === "open" && /^EEXIST/.test(error.message);
    if (!exists)
      throw new Error(`Cannot keep data in ${home}: ${errorMessage(error)}. Set REINS_HOME to another folder.`);
  }
  try {
    const store = connect(home);
    switchToWal(store);
    store.$client.pragma("synchronous = NORMAL");
    migrate(store);
    return store;
  } catch (error) {
    const cause = errorMessage(error).includes("NODE_MODULE_VERSION")
      ? "Reins was installed with another version of Node. Install it again"
      : errorMessage(error);
    throw new Error(`Cannot open ${databasePath(home)}: ${cause}.`);
  }
}
