import { type Dirent, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { resolve } from "node:path";
import envPaths from "env-paths";
import { decodeText } from "../../core/util/text";

export type Environment = Record<string, string | undefined>;

export function reinsHome(env: Environment = process.env): string {
  return resolve(env.REINS_HOME || envPaths("reins", { suffix: "" }).data);
}

/** Undefined where the file is missing or cannot be read. */
export function readText(path: string): string | undefined {
  try {
    return decodeText(readFileSync(path));
  } catch {
    return undefined;
  }
}

/** None where the folder is missing or cannot be read. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

/** Undefined where the path leads nowhere or cannot be reached. */
export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
