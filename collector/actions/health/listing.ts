// Walks a project. It runs before the checks are loaded.

import { homedir } from "node:os";
import ignore, { type Ignore } from "ignore";
import { folderOf, withSlashes } from "../../../core/util/recorded-paths";
import { firstClientWith } from "../../harnesses";
import { entriesOf, readText, statsOf } from "../../system/home";

function longestPiece(name: string): string {
  const pieces = name.toLowerCase().split(/[*?\\]|\[.*\]/);
  return pieces.toSorted((a, b) => b.length - a.length)[0] ?? "";
}

/** A project's `.gitignore` files. Paths are from the project's folder, and a folder's ends in a slash. */
export class GitIgnores {
  private readonly lists = new Map<string, Ignore>();
  private readonly plainNames = new Set<string>();
  /** Of each name with a wildcard, its longest literal piece. */
  private readonly pieces: string[] = [];

  add(folder: string, source: string): void {
    this.lists.set(folder, ignore({ allowRelativePaths: true }).add(source));
    for (const line of source.split("\n")) {
      const pattern = line.trim().replace(/\/$/, "");
      const name = pattern.slice(pattern.lastIndexOf("/") + 1);
      if (!/[*?[\\]/.test(name)) this.plainNames.add(name);
      // What has an extension is a file's.
      else if (!/^[#!]/.test(pattern) && !/\.[\w[\]]{1,5}\*?$/.test(name)) this.pieces.push(longestPiece(name));
    }
  }

  /** The nearest list decides. */
  has(path: string): boolean {
    for (let folder = path.replace(/\/$/, ""); folder !== ""; ) {
      folder = folder.includes("/") ? folderOf(folder) : "";
      const prefix = folder && `${folder}/`;
      const { ignored, unignored } = this.lists.get(prefix)?.test(path.slice(prefix.length)) ?? {};
      if (ignored || unignored) return ignored === true;
    }
    return false;
  }

  /** To try every pattern on every folder takes as long as the walk, so only a name that some pattern ends in is tried. */
  skips(parent: string, name: string): boolean {
    const mayFit = this.plainNames.has(name) || this.pieces.some((piece) => name.toLowerCase().includes(piece));
    return mayFit && this.has(`${parent}${name}/`);
  }
}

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
