import { hash } from "node:crypto";
import type { Extent } from "../model/facts";

/** A short, stable name for a text. */
export function digest(source: string): string {
  return hash("sha256", source).slice(0, 16);
}

export function extentOf(source: string): Extent {
  return { length: source.length, digest: digest(source) };
}
