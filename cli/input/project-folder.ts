import { realpathSync, statSync } from "node:fs";
import { UsageError } from "../output/terminal";

export function projectAt(folder: string): string {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) throw new UsageError(`${folder} is not a folder.`);
  return realpathSync.native(folder);
}
