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

/** Git may check a file out with other line endings, and a client may trim it. */
export function digestOfFile(text: string): string {
  return digest(text.trim().replaceAll("\r\n", "\n")).slice(0, 12);
}
