import { eq } from "drizzle-orm";
import type { Store } from "./connection";
import { files } from "./schema";

export type FilePosition = typeof files.$inferSelect;

export function filePosition(store: Store, path: string): FilePosition | undefined {
  return store.select().from(files).where(eq(files.path, path)).get();
}

export function saveFilePosition(store: Store, position: FilePosition): void {
  store.insert(files).values(position).onConflictDoUpdate({ target: files.path, set: position }).run();
}
