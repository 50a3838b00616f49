import { createHash } from "node:crypto";
import type { Extent } from "./facts";

/** A short, stable name for a text. */
export function digest(source: string): string {
  return createHash("sha256").update(source).digest("hex").slice(0, 16);
}

export function extentOf(source: string): Extent {
  return { length: source.length, digest: digest(source) };
}
