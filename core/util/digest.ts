import { hash } from "node:crypto";

/** A short, stable name for a text. */
export function digest(source: string): string {
  return hash("sha256", source).slice(0, 16);
}

/** Lets a text be recognised within another without being stored. */
export interface Extent {
  length: number;
  digest: string;
}

export function extentOf(source: string): Extent {
  return { length: source.length, digest: digest(source) };
}
