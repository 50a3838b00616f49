import { existsSync, lstatSync } from "node:fs";
import { join } from "node:path";

export const configPath = (home: string): string => join(home, "config.json");
/** It is there while the last list that was read had folders, which tells a lost list from none. */
export const markerPath = (home: string): string => join(home, "excluding");

/** Whether there is, or just was, anything to read. */
export function hasConfig(home: string): boolean {
  return lstatSync(configPath(home), { throwIfNoEntry: false }) !== undefined || existsSync(markerPath(home));
}
