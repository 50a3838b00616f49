import { eq, sql } from "drizzle-orm";
import { digest } from "../../core/util/digest";
import { excludedFolders } from "../exclusions";
import { files } from "../schema";
import { homeOf, perStore, type Store } from "../store/connection";

export type FilePosition = typeof files.$inferSelect;

const statements = perStore((store) => ({
  get: store
    .select()
    .from(files)
    .where(eq(files.path, sql.placeholder("path")))
    .prepare(),
  put: store.$client.prepare<FilePosition>(
    'insert or replace into files (path, "offset", lines, stamp, fingerprint) values (@path, @offset, @lines, @stamp, @fingerprint)',
  ),
}));

/** A withheld file's path is not kept. The key changes with the exclusions, so that such files are then read again. */
function hiddenKey(store: Store, path: string): string {
  return digest([path, ...excludedFolders(homeOf(store))].join("\0"));
}

export function isHiddenFile(store: Store, path: string): boolean {
  return statements(store).get.get({ path: hiddenKey(store, path) }) !== undefined;
}

export function filePosition(store: Store, path: string): FilePosition | undefined {
  const { get } = statements(store);
  return get.get({ path }) ?? get.get({ path: hiddenKey(store, path) });
}

export function saveFilePosition(store: Store, position: FilePosition): void {
  const { path } = position;
  statements(store).put.run({ ...position, path: isHiddenFile(store, path) ? hiddenKey(store, path) : path });
}

export function hideFile(store: Store, path: string): void {
  const position = filePosition(store, path) ?? { offset: 0, lines: 0, stamp: "", fingerprint: "" };
  statements(store).put.run({ ...position, path: hiddenKey(store, path) });
  store.delete(files).where(eq(files.path, path)).run();
}

/** It is read from its start again. */
export function unhideFile(store: Store, path: string): void {
  store
    .delete(files)
    .where(eq(files.path, hiddenKey(store, path)))
    .run();
}
