import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { withSlashes } from "../../core/util/recorded-paths";
import { UsageError } from "../output/terminal";

const isFolder = (path: string): boolean => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;

export function projectAt(folder: string): string {
  if (!isFolder(folder)) throw new UsageError(`${folder} is not a folder.`);
  return realpathSync.native(folder);
}

/** A folder of this machine, or one that only its sessions tell of. */
export async function projectOnRecord(folder: string): Promise<string> {
  if (isFolder(folder)) return projectAt(folder);
  const [{ openCaughtUp }, { knownProjects }] = await Promise.all([
    import("./reading"),
    import("../../db/sessions/scans"),
  ]);
  const store = await openCaughtUp();
  const spellings = [folder, resolve(folder)].map((path) => withSlashes(path).replace(/(?<=.)\/+$/, ""));
  const known = knownProjects(store).find((project) => spellings.includes(project));
  store.$client.close();
  if (!known) throw new UsageError(`${folder} is not a folder, and no session on record ran there.`);
  return known;
}
