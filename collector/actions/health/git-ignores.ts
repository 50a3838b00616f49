import ignore, { type Ignore } from "ignore";
import { folderOf } from "../../../core/util/recorded-paths";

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
