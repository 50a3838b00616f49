// The projects that config.json keeps from being recorded.

import { readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { excludedIn } from "../core/prune/config";
import { isWithin, resolveFrom } from "../core/recorded-paths";
import { decodeText, errorMessage } from "../core/text";

const known = new Map<string, { stamp: string; folders: string[] }>();

/** As written, and with its links followed. */
function spellings(path: string): string[] {
  const plain = (one: string): string => {
    const whole = resolveFrom("", one).replace(/\/+$/, "").normalize();
    return process.platform === "linux" && !/^\w:/.test(whole) ? whole : whole.toLowerCase();
  };
  try {
    return [plain(path), plain(realpathSync.native(path))];
  } catch {
    return [plain(path)];
  }
}

/** Whether the project is the folder, or lies below it. */
export function isInFolder(folder: string, project: string): boolean {
  const paths = spellings(project);
  return spellings(folder).some((own) => paths.some((path) => path === own || isWithin(own, path)));
}

export function withHome(path: string): string {
  return path.replace(/^~(?=[\\/]|$)/, () => homedir());
}

/** Throws where the list cannot be read: nothing is recorded then, as anything might be excluded. */
export function excludedFolders(home: string): string[] {
  const path = join(home, "config.json");
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return [];
    const stamp = `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
    const last = known.get(path);
    const folders = last?.stamp === stamp ? last.folders : excludedIn(decodeText(readFileSync(path))).map(withHome);
    known.set(path, { stamp, folders });
    return folders;
  } catch (error) {
    const cause = errorMessage(error).replace(/\.$/, "");
    throw new Error(`${path} cannot say what is excluded: ${cause}. Nothing is recorded until it is mended.`);
  }
}

/** Why nothing of a project is recorded, if that is so. */
export function whyExcluded(home: string, project: string): string | undefined {
  try {
    const folder = excludedFolders(home).find((one) => isInFolder(one, project));
    return folder && `${folder} is excluded in ${join(home, "config.json")}.`;
  } catch (error) {
    return errorMessage(error);
  }
}
