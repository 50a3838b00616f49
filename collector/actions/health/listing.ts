// Walks a project. It runs before the checks are loaded.

import { homedir } from "node:os";
import { withSlashes } from "../../../core/util/recorded-paths";
import { firstClientWith } from "../../harnesses";
import { entriesOf, readText, statsOf } from "../../system/home";
import { GitIgnores } from "./git-ignores";

/** It counts even where git ignores it. */
const HARNESS_FOLDER = firstClientWith("folders").project;
const MAX_ENTRIES = 300_000;
/** Installed packages, and agents' copies of this same project. */
const FOREIGN = /(^|\/)(\.git|node_modules|__pycache__|\.venv|\.[\w-]+\/worktrees)$/;

export interface Listing {
  files: string[];
  folders: string[];
  isWhole: boolean;
  gitIgnores: [folder: string, source: string][];
}

/** Links to folders are listed but not entered, so a cycle of them does no harm. */
export function listProject(project: string): Listing {
  // A home folder is no place to rummage in.
  const isShallow = project === withSlashes(homedir());
  const listing: Listing = { files: [], folders: [], isWhole: !isShallow, gitIgnores: [] };
  const { files, folders, gitIgnores } = listing;
  const ignores = new GitIgnores();
  const waiting = [""];
  for (const prefix of waiting) {
    if (files.length + folders.length > MAX_ENTRIES) return { ...listing, isWhole: false };
    const entries = entriesOf(`${project}/${prefix}`);
    if (entries.some(({ name }) => name === ".gitignore")) {
      const source = readText(`${project}/${prefix}.gitignore`) ?? "";
      gitIgnores.push([prefix, source]);
      ignores.add(prefix, source);
    }
    for (const entry of entries) {
      const path = prefix + entry.name;
      const isFolder = entry.isSymbolicLink() ? statsOf(`${project}/${path}`)?.isDirectory() : entry.isDirectory();
      if (!isFolder) files.push(path);
      else if (!FOREIGN.test(path) && (path.startsWith(HARNESS_FOLDER) || !ignores.skips(prefix, entry.name))) {
        folders.push(path);
        if (entry.isDirectory() && !isShallow) waiting.push(`${path}/`);
      }
    }
  }
  return listing;
}
