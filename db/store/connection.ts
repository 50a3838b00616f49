import { dirname } from "node:path";
import Database from "better-sqlite3";
import { type SQL, sql } from "drizzle-orm";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";
import { DiskFullError, namingFullDisk } from "./disk";
import { isReserveTaken } from "./reserve";
import { databasePath } from "./version";

export type Store = BetterSQLite3Database & { $client: Database.Database };

const BUSY_TIMEOUT_MS = 10_000;
const PAGE_CACHE_KIB = 2048;
const WAL_PAGES = { usual: 1000, bulk: 10_000 };
/** What the log is cut back to afterwards. */
const WAL_BYTES = 8 * 1024 * 1024;

export function homeOf(store: Store): string {
  return dirname(store.$client.name);
}

/** For `inArray`, which takes only so many values one by one. */
export function among(values: (string | number)[]): SQL {
  return sql`(select value from json_each(${JSON.stringify(values)}))`;
}

/** Connects to a database that `openStore` has made. */
export function connect(home: string): Store {
  return drizzle(new Database(databasePath(home), { fileMustExist: true, timeout: BUSY_TIMEOUT_MS }));
}

/** Each checkpoint waits for the disk twice, which bulk work need not do so often. */
export function checkpointSeldom({ $client: client }: Store, isSeldom: boolean): void {
  client.pragma(`wal_autocheckpoint = ${isSeldom ? WAL_PAGES.bulk : WAL_PAGES.usual}`);
  client.pragma(`journal_size_limit = ${isSeldom ? -1 : WAL_BYTES}`);
}

/** For a connection that writes much or lives long. Its cache never shrinks, and the system has the same pages. */
export function cacheLittle({ $client: client }: Store): void {
  client.pragma(`cache_size = -${PAGE_CACHE_KIB}`);
}

/** Makes something once for each connection, such as its prepared statements. */
export function perStore<Value>(make: (store: Store) => Value): (store: Store) => Value {
  const made = new WeakMap<Store, Value>();
  return (store) => {
    const value = made.get(store) ?? make(store);
    made.set(store, value);
    return value;
  };
}

/** Making a transaction function takes longer than most transactions do. */
const transaction = perStore(({ $client: client }) => client.transaction((work: () => void) => work()));

function inTransaction<Result>(store: Store, kind: "immediate" | "deferred", work: () => Result): Result {
  let result!: Result;
  transaction(store)[kind](() => {
    result = work();
  });
  return result;
}

/** Takes the write lock at once: one that is asked for halfway fails instead of waiting for other processes. */
export function writing<Result>(store: Store, work: () => Result): Result {
  const home = homeOf(store);
  if (!store.$client.inTransaction && isReserveTaken(home)) throw new DiskFullError(home, "A prune is making room.");
  try {
    return inTransaction(store, "immediate", work);
  } catch (error) {
    throw namingFullDisk(home, error);
  }
}

/** The database is locked, full or damaged, as opposed to something being wrong with what was to be written. */
export function isDatabaseFault(error: unknown): boolean {
  if (error instanceof DiskFullError) return true;
  if (error instanceof Database.SqliteError) return !/^SQLITE_(CONSTRAINT|TOOBIG|MISMATCH)/.test(error.code);
  return error instanceof Error && isDatabaseFault(error.cause);
}

/** Reads from one state of the database. */
export function reading<Result>(store: Store, work: () => Result): Result {
  return inTransaction(store, "deferred", work);
}
