import ignore, { type Ignore } from "ignore";
import { folderOf } from "../../core/recorded-paths";

/** A project's `.gitignore` files. Paths are from the project's folder, and a folder's ends in a slash. */
export class GitIgnores {
  private readonly lists = new Map<string, Ignore>();
  private readonly plainNames = new Set<string>();
  private readonly wildNames = ignore({ allowRelativePaths: true });

  add(folder: string, source: string): void {
    this.lists.set(folder, ignore({ allowRelativePaths: true }).add(source));
    for (const line of source.split("\n")) {
      const pattern = line.trim().replace(/\/$/, "");
      const name = pattern.slice(pattern.lastIndexOf("/") + 1);
      if (!/[*?[\\]/.test(name)) this.plainNames.add(name);
      // What has an extension is a file's.
      else if (!/^[#!]/.test(pattern) && !/\.[\w[\]]{1,5}\*?$/.test(name)) this.wildNames.add(name);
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
    return (this.plainNames.has(name) || this.wildNames.ignores(name)) && this.has(`${parent}${name}/`);
  }
}
