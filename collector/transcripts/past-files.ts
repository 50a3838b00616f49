// A session's harness files as git had them, with the session's own edits, for one that nobody watched.

import { join, relative } from "node:path";
import { LRUCache } from "lru-cache";
import { harnessNamed } from "../../core/harnesses";
import type { HarnessFile } from "../../core/model/evidence";
import { type LoadFact, loadAs } from "../../core/model/facts";
import { afterAction, type Step } from "../../core/session/work-tree";
import { remembered } from "../../core/util/memo";
import { resolveFrom, withSlashes } from "../../core/util/recorded-paths";
import { CommitFiles, type WorkTree } from "../git/commit-files";
import { Heads } from "../git/heads";
import { type History, historyOf, type Tree } from "../git/history";
import type { Disk } from "../system/disk";
import { statsOf } from "../system/home";
import { asRecorded, onThisDisk, type Place, withCopies } from "./session-place";

export interface PastFiles {
  at: number;
  commit: string;
  files: HarnessFile[];
}

/** `base` is the version in git that it was made on. */
type Edited = Map<string, { text: string; at: number; base?: string }>;
type Find = (disk: Disk, project: string) => HarnessFile[];

/** Git's refs are looked at again after this long, however many sessions come meanwhile. */
const FRESH_MS = 60_000;

/** Reads the past of one repository. What is worked out for one session serves the others. */
class Past {
  private readonly heads: Heads;
  private readonly checkouts = new Map<string, CommitFiles>();
  private readonly found = new LRUCache<string, HarnessFile[]>({ max: 200 });

  constructor(readonly history: History) {
    this.heads = new Heads(history);
  }

  /** The files at each step at which they differ from those before. */
  of(place: Place, steps: Step[], load: LoadFact, find: Find, copies: HarnessFile[]): PastFiles[] {
    const isCaseBlind = this.isCaseBlind(place, steps[0]?.at ?? 0);
    const files = remembered(
      this.checkouts,
      `${isCaseBlind}`,
      () => new CommitFiles(this.history, this.history.repository, isCaseBlind),
    );
    const edited: Edited = new Map();
    const isTracked = (path: string): boolean => this.history.versions.has(withSlashes(relative(place.root, path)));
    const all: PastFiles[] = [];
    let work: WorkTree | undefined;
    let last = "";
    for (const step of steps) {
      if (step.edit && !(work && this.applyEdit(files, place, step, work.tree, edited, load))) continue;
      const commit: string | undefined = step.edit ? work?.commit : this.heads.at({ ...step, isHere: place.isHere });
      const tree: Tree | undefined = commit ? this.history.treeOf(commit) : undefined;
      if (!commit || !tree) continue;
      // A new version in git has taken the edit in, or has replaced it.
      for (const [path, { base }] of edited) if (tree(path)?.blob !== base) edited.delete(path);
      work = { commit, tree, edited };
      const fromGit = this.search(files, work, place, find).map((file) => asRecorded(file, place));
      const own = withCopies(fromGit, copies, step.at, isTracked);
      const versions = JSON.stringify(own.map((file) => [file.path, file.commit, file.modifiedAt]));
      if (versions !== last) all.push({ at: step.at, commit, files: own });
      last = versions;
    }
    return all;
  }

  private search(files: CommitFiles, work: WorkTree, place: Place, find: Find): HarnessFile[] {
    const project = onThisDisk(place.project, place) ?? place.repository;
    const key = (): string => `${place.harness}\0${project}\0${files.keyOf(work)}`;
    const found = this.found.get(key()) ?? files.search(work, (disk) => find(disk, project));
    this.found.set(key(), found);
    return found;
  }

  /** Returns whether it changed one of the harness's files. */
  private applyEdit(
    files: CommitFiles,
    place: Place,
    { at, edit }: Step,
    tree: Tree,
    edited: Edited,
    load: LoadFact,
  ): boolean {
    const locate = (path: string): string | undefined => {
      const local = onThisDisk(resolveFrom(place.project, path), place);
      const own = local && files.locate(local, tree);
      return own && files.asked.has(own) ? own : undefined;
    };
    const call = edit?.paths.some(locate) ? loadAs(load, "call", edit.ref) : undefined;
    const action = call && harnessNamed(place.harness).tools.describeCall(call.tool, call.content);
    const changed = edit?.paths.filter((path) => {
      const own = action && locate(path);
      const text = own && afterAction(edited.get(own)?.text ?? files.textOf(tree(own)), action, path);
      return own && text !== undefined && edited.set(own, { text, at, base: tree(own)?.blob });
    });
    return Boolean(changed?.length);
  }

  /** As macOS and Windows are by default. It is assumed unless the path, or this very clone, shows otherwise. */
  private isCaseBlind({ root, repository, isHere }: Place, at: number): boolean {
    if (isHere && this.heads.existedAt(at)) return statsOf(join(repository, ".GIT")) !== undefined;
    return !/^\/(home|root)\//.test(root);
  }
}

export class PastFinder {
  private readonly pasts = new LRUCache<string, { past?: Past }>({ max: 8, ttl: FRESH_MS, ttlAutopurge: true });

  /** Whether git has a commit from before that time. */
  reaches(repository: string, at: number): boolean {
    const history = this.pastOf(repository, at)?.history;
    return (
      history !== undefined &&
      new Heads(history).at({ at, since: at, earlier: [], later: [], isHere: false }) !== undefined
    );
  }

  /** `copies` were taken of the files after the session. */
  find(place: Place, steps: Step[], load: LoadFact, find: Find, copies: HarnessFile[]): PastFiles[] {
    const past = steps[0] && this.pastOf(place.repository, steps[0].at);
    return past?.of(place, steps, load, find, copies) ?? [];
  }

  private pastOf(repository: string, since: number): Past | undefined {
    const known = this.pasts.get(repository);
    if (known && (known.past?.history.since ?? 0) <= since) return known.past;
    const history = historyOf(repository, since);
    const past = history && new Past(history);
    this.pasts.set(repository, { past });
    return past;
  }
}
