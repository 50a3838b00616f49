import { createHash } from "node:crypto";

/** A short, stable name for a text. */
export function digest(source: string): string {
  return createHash("sha256").update(source).digest("hex").slice(0, 16);
}
