import { closeSync, mkdirSync, openSync } from "node:fs";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { pause } from "../../core/util/pause";
import { errorMessage } from "../../core/util/text";
import { connect, type Store, writing } from "./connection";
import { DiskFullError, namingFullDisk } from "./disk";
import { databasePath, latestVersion, MIGRATIONS, NEWER, refuseNewer } from "./version";

/** Drizzle's own migrator checks before it locks, which fails when two processes start together. */
function migrate(store: Store): void {
  const applied = (): number => Number(store.$client.pragma("user_version", { simple: true }));
  if (applied() === latestVersion()) return;
  const migrations = readMigrationFiles({ migrationsFolder: MIGRATIONS });
  writing(store, () => {
    if (applied() > migrations.length) throw new Error(NEWER);
    for (const statement of migrations.slice(applied()).flatMap(({ sql }) => sql)) store.$client.exec(statement);
    store.$client.pragma(`user_version = ${migrations.length}`);
  });
}

/** Switching to WAL needs the database to itself, and SQLite does not wait for that as it does for other locks. */
function connectInWal(home: string, isAlone: boolean, attemptsLeft = 100): Store {
  const store = connect(home);
  const { $client: client } = store;
  try {
    if (isAlone) client.pragma("locking_mode = EXCLUSIVE");
    // So that a prune can shrink the file with no room for a copy. It has to be set before anything is written.
    if (client.pragma("page_count", { simple: true }) === 0) client.pragma("auto_vacuum = INCREMENTAL");
    client.pragma("journal_mode = WAL");
    client.pragma("synchronous = NORMAL");
    return store;
  } catch (error) {
    client.close();
    if (attemptsLeft === 0 || !errorMessage(error).includes("locked")) throw error;
    pause(20);
    return connectInWal(home, isAlone, attemptsLeft - 1);
  }
}

function open(home: string, isAlone: boolean): Store {
  refuseNewer(home);
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    // SQLite gives its journal files the mode of the database.
    closeSync(openSync(databasePath(home), "wx", 0o600));
  } catch (error) {
    const fault = namingFullDisk(home, error);
    if (fault instanceof DiskFullError) throw fault;
    const exists =
      error instanceof Error && "syscall" in error && error.syscall === "open" && /^EEXIST/.test(error.message);
    if (!exists)
      throw new Error(`Cannot keep data in ${home}: ${errorMessage(error)}. Set REINS_HOME to another folder.`);
  }
  let store: Store | undefined;
  try {
    store = connectInWal(home, isAlone);
    migrate(store);
    return store;
  } catch (error) {
    const fault = namingFullDisk(home, error);
    store?.$client.close();
    if (fault instanceof DiskFullError) throw fault;
    const cause = errorMessage(error).includes("NODE_MODULE_VERSION")
      ? "Reins was installed with another version of Node. Install it again"
      : errorMessage(error);
    throw new Error(`Cannot open ${databasePath(home)}: ${cause}.`);
  }
}

/** Opens the database in `home`, making or upgrading it as needed. */
export function openStore(home: string): Store {
  return open(home, false);
}

/** For a command that soon ends. Sharing the database takes a small file, so on a full disk it has it to itself. */
export function openEvenIfFull(home: string): Store {
  try {
    return open(home, false);
  } catch (error) {
    if (!(error instanceof DiskFullError)) throw error;
    return open(home, true);
  }
}
