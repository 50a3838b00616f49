import { hash } from "node:crypto";

/** A short, stable name for a text. */
export function digest(source: string): string {
  return hash("sha256", source).slice(0, 16);
}
