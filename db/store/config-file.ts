// Reads config.json. Whatever leaves in doubt what is excluded is an error, so that nothing is recorded on a guess.

import { existsSync, lstatSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import type { Config, ConfigProblem } from "../../core/analysis/config";
import { attempt } from "../../core/util/attempt";
import { pause } from "../../core/util/pause";
import { decodeText, errorMessage } from "../../core/util/text";

/** Some editors save by moving the file away and writing a new one. */
const SAVING = { looks: 20, pauseMs: 50 };
const NO_CONFIG: Config = { exclude: [], limits: {}, prices: {}, problems: [] };

export const configPath = (home: string): string => join(home, "config.json");
/** It is there while the last list that was read had folders, which tells a lost list from none. */
const markerPath = (home: string): string => join(home, "excluding");

export function describeProblem(
  home: string,
  { line, message }: Pick<ConfigProblem, "message"> & { line?: number },
): string {
  return `${configPath(home)}${line === undefined ? "" : `, line ${line}`}: ${message}`;
}

export class ConfigError extends Error {
  constructor(problem: string) {
    super(`${problem} Reins cannot tell what is excluded, and stores nothing until that is fixed.`);
  }
}

/** Undefined where there is no such file. */
function sourceOf(home: string): string | undefined {
  const path = configPath(home);
  let message: string;
  try {
    const entry = lstatSync(path, { throwIfNoEntry: false });
    if (!entry) return undefined;
    const stats = entry.isSymbolicLink() ? statSync(path, { throwIfNoEntry: false }) : entry;
    if (stats?.isFile()) return decodeText(readFileSync(path));
    if (!stats) message = "It is a link to a file that does not exist.";
    else message = stats.isDirectory() ? "It is a folder, not a file." : "It is not a regular file.";
  } catch (error) {
    if (/^(ENOENT|ENOTDIR)/.test(errorMessage(error))) return undefined;
    message = `It cannot be read (${errorMessage(error)}).`;
  }
  throw new ConfigError(describeProblem(home, { message }));
}

function setMarker(home: string, isExcluding: boolean): void {
  try {
    if (isExcluding) writeFileSync(markerPath(home), "");
    else rmSync(markerPath(home), { force: true });
  } catch {
    // The list itself is in force, also in a folder that cannot be written.
  }
}

const checksumOf = (source: string | undefined): number => (source === undefined ? 0 : crc32(source) + 1);

/** Tells whether the file has changed, without the parser. Undefined where it cannot be read, or may be being saved. */
export function configChecksum(home: string): number | undefined {
  const checksum = attempt(() => checksumOf(sourceOf(home)));
  return checksum === 0 && existsSync(markerPath(home)) ? undefined : checksum;
}

/** Returns a function that gives the config as it is now, or throws a `ConfigError`. */
export function configReader(
  parse: (source: string) => Config | undefined,
): (home: string) => Config & { checksum: number } {
  let last: { source: string; config?: Config } = { source: "" };
  return (home) => {
    const wasExcluding = existsSync(markerPath(home));
    let source = sourceOf(home);
    for (let looks = 0; source === undefined && wasExcluding && looks < SAVING.looks; looks++) {
      pause(SAVING.pauseMs);
      source = sourceOf(home);
    }
    if (source !== undefined && source !== last.source) last = { source, config: parse(source) };
    if (source !== undefined && !last.config && wasExcluding) {
      const message = "It is empty, though it excluded folders before. To exclude none, write {} in it or delete it.";
      throw new ConfigError(describeProblem(home, { line: 1, message }));
    }
    const config = source === undefined ? NO_CONFIG : (last.config ?? NO_CONFIG);
    const problem = config.problems.find(({ stopsRecording }) => stopsRecording);
    if (problem) throw new ConfigError(describeProblem(home, problem));
    const isExcluding = config.exclude.length > 0;
    if (isExcluding !== wasExcluding) setMarker(home, isExcluding);
    return { ...config, checksum: checksumOf(source) };
  };
}
