import { eq, sql } from "drizzle-orm";
import { perStore, type Store } from "./connection";
import { files } from "./schema";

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

export function filePosition(store: Store, path: string): FilePosition | undefined {
  return statements(store).get.get({ path });
}

export function saveFilePosition(store: Store, position: FilePosition): void {
  statements(store).put.run(position);
}
