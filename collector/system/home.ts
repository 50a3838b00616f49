import { type Dirent, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { resolve } from "node:path";
import envPaths from "env-paths";
import { attempt } from "../../core/util/attempt";
import { decodeText } from "../../core/util/text";

export type Environment = Record<string, string | undefined>;

export function reinsHome(env: Environment = process.env): string {
  return resolve(env.REINS_HOME || envPaths("reins", { suffix: "" }).data);
}

/** Undefined where the file is missing or cannot be read. */
export function readText(path: string): string | undefined {
  return attempt(() => decodeText(readFileSync(path)));
}

/** None where the folder is missing or cannot be read. */
export function entriesOf(folder: string): Dirent[] {
  return attempt(() => readdirSync(folder, { withFileTypes: true })) ?? [];
}

/** Undefined where the path leads nowhere or cannot be reached. */
export function statsOf(path: string): Stats | undefined {
  return attempt(() => statSync(path, { throwIfNoEntry: false }));
}
