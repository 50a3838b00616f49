// The files of past commits, read as if each were checked out in a folder.

import { isAbsolute, join, posix, relative } from "node:path";
import { remembered } from "../../core/util/memo";
import { withSlashes } from "../../core/util/recorded-paths";
import { type Disk, type Entry, MAX_FILE_BYTES } from "../system/disk";
import { readBlobs } from "./blobs";
import type { History, Tree, Version } from "./history";

const MAX_LINKS = 8;

/** A commit with the changes that were made on top of it. */
export interface WorkTree {
  commit: string;
  tree: Tree;
  /** By their paths from the root. */
  edited: ReadonlyMap<string, { text: string; at: number }>;
}

export class CommitFiles {
  /** The paths that any search has looked at. Only these can make one search differ from another. */
  readonly asked = new Set<string>();
  private readonly texts = new Map<string, string | undefined>();
  private readonly wanted = new Set<string>();
  /** What each folder has held in any commit. */
  private readonly folders = new Map<string, Map<string, Entry>>();
  private indexed = 0;

  /** An `isCaseBlind` disk finds a file by any spelling of its name. */
  constructor(
    readonly history: History,
    private readonly root: string,
    private readonly isCaseBlind: boolean,
  ) {}

  /** A search is repeated until it has all the texts that it asks for, so that git is run for many files at once. */
  search<Found>(work: WorkTree, find: (disk: Disk) => Found): Found {
    this.index();
    for (;;) {
      const found = find(this.diskOf(work));
      if (this.wanted.size === 0) return found;
      this.load([...this.wanted]);
      this.wanted.clear();
    }
  }

  /** Equal for work trees in which every search so far would find the same. */
  keyOf({ tree, edited }: WorkTree): string {
    const versions = [...this.asked].map((path) => tree(path)?.commit);
    return JSON.stringify([this.history.versions.size, versions, [...edited]]);
  }

  /** The path from the root at which a file is kept, with links followed. Undefined outside the root. */
  locate(path: string, tree: Tree): string | undefined {
    const own = withSlashes(relative(this.root, path));
    return isAbsolute(own) || /^\.\.(\/|$)/.test(own) ? undefined : this.follow(own || ".", tree);
  }

  /** Undefined until a search has asked for it. */
  textOf(version: Version | undefined): string | undefined {
    if (!version?.blob) return undefined;
    if (!this.texts.has(version.blob)) this.wanted.add(version.path);
    return this.texts.get(version.blob);
  }

  private diskOf({ commit, tree, edited }: WorkTree): Disk {
    const { history, root } = this;
    const versionAt: Tree = (path) => {
      if (history.versions.has(path)) this.asked.add(path);
      return tree(path);
    };
    const entriesAt = (own: string | undefined): Entry[] => [...(this.folders.get(own ?? "")?.values() ?? [])];
    return {
      name: `${history.repository}\0${history.versions.size}\0${this.isCaseBlind}`,
      entries: (folder) => entriesAt(this.locate(folder, versionAt)),
      exists: (path) => {
        const own = this.locate(path, versionAt);
        return (
          own !== undefined && (own === ".git" || this.folders.has(own) || edited.has(own) || Boolean(versionAt(own)))
        );
      },
      read: (path) => {
        const own = this.locate(path, versionAt);
        if (own === undefined) return undefined;
        const [version, edit] = [versionAt(own), edited.get(own)];
        const text = edit?.text ?? (version?.isLink ? undefined : this.textOf(version));
        if (text === undefined) return undefined;
        const author = version ? history.authorOf(version) : commit;
        const realPath = join(root, own);
        const modifiedAt = edit?.at ?? history.commits.get(author)?.at;
        return { text, modifiedAt, realPath: realPath === path ? undefined : realPath, commit: author };
      },
    };
  }

  private follow(path: string, tree: Tree, links = 0): string {
    return path.split("/").reduce((folder, name) => {
      const next = this.spelled(folder, name, tree);
      const version = tree(next);
      const target = version?.isLink && links < MAX_LINKS ? this.textOf(version) : undefined;
      return target === undefined || posix.isAbsolute(target)
        ? next
        : this.follow(posix.join(posix.dirname(next), target), tree, links + 1);
    }, ".");
  }

  private spelled(folder: string, name: string, tree: Tree): string {
    const path = posix.join(folder, name);
    if (!this.isCaseBlind || this.folders.has(path) || tree(path)) return path;
    const alike = [...(this.folders.get(folder)?.keys() ?? [])].filter(
      (one) => one.toLowerCase() === name.toLowerCase(),
    );
    return alike.map((one) => posix.join(folder, one)).find((one) => this.folders.has(one) || tree(one)) ?? path;
  }

  private load(paths: string[]): void {
    const versions = paths.flatMap((path) => this.history.versions.get(path) ?? []);
    const blobs = new Set(versions.flatMap(({ blob }) => (blob && !this.texts.has(blob) ? blob : [])));
    const found = readBlobs(this.history.repository, blobs, MAX_FILE_BYTES);
    for (const blob of blobs) this.texts.set(blob, found.get(blob));
  }

  /** The history learns of further paths when it reads a commit that is older than the rest. */
  private index(): void {
    const { versions } = this.history;
    if (this.indexed === versions.size) return;
    this.indexed = versions.size;
    const links: string[] = [];
    for (const [path, own] of versions) {
      const isLink = own.some((version) => version.isLink);
      if (isLink) links.push(path);
      for (let part = path; part !== "."; part = posix.dirname(part)) {
        const entries = remembered(this.folders, posix.dirname(part), () => new Map<string, Entry>());
        const [name, isFolder] = [posix.basename(part), part !== path];
        const known = entries.get(name);
        if (known?.isDirectory()) break;
        entries.set(name, { name, isFile: () => !isFolder && !isLink, isDirectory: () => isFolder });
      }
    }
    this.load(links);
  }
}
