// The calls that wrote to one project, in any of its checkouts. No session's rounds are loaded.

import { min } from "drizzle-orm";
import { type GitCommit, type Owned, SLACK_MS } from "../../core/analysis/blame/vocabulary";
import { harnessNamed } from "../../core/harnesses";
import type { Edit } from "../../core/model/actions";
import { loadAs } from "../../core/model/facts";
import type { Summary, Turn } from "../../core/model/session";
import type { CommitWrite, FileWrite } from "../../core/model/writes";
import { byShape } from "../../core/session/fingerprints/shape";
import { groupBy } from "../../core/util/collections";
import { remembered } from "../../core/util/memo";
import { isWithin, ownerOfWorktree, withSlashes } from "../../core/util/recorded-paths";
import { baseName } from "../../core/util/text";
import { factLoader } from "../evidence/facts";
import { checkoutsOf, realPath } from "../exclusions/repository";
import { sessions } from "../schema";
import { loadSummary } from "../sessions";
import { copiedRounds } from "../sessions/copies";
import { ofLocalProject } from "../sessions/projects";
import { loadTurns } from "../sessions/turns";
import { commitsLike, commitsWithHash, type WriteRow, writesToNamesakes } from "../sessions/writes";
import { homeOf, type Store } from "../store/connection";

/** A checkout, or a folder that is in none. */
export interface Place {
  root: string;
  repository?: string;
}

/** `isUnplaced`: its folder may have been a worktree, and only its lines can show that. */
type Placed = Owned<FileWrite> & { isUnplaced?: boolean };

const plain = (path: string): string => withSlashes(path).normalize();

export class ProjectWrites {
  private readonly summaries = new Map<string, { summary?: Summary }>();
  private readonly copies = new Map<string, Set<string>>();
  private readonly checkouts = new Map<string, boolean>();

  constructor(
    private readonly store: Store,
    readonly place: Place,
    private readonly mayShow: (session: string) => boolean,
  ) {}

  /** By each path, which is from the root. */
  toFiles(paths: string[]): Map<string, Placed[]> {
    const files = writesToNamesakes(this.store, paths).flatMap(({ session, write }) =>
      write.kind === "file" ? { ...write, session } : [],
    );
    const byName = groupBy(files, ({ path }) => baseName(plain(path)));
    const writesTo = (path: string): Placed[] =>
      (byName.get(baseName(path)) ?? []).flatMap((write) => {
        const whole = plain(write.path);
        const folder = whole.slice(0, -path.length - 1);
        if (!whole.endsWith(`/${path}`) || !this.counts(write)) return [];
        if (this.isCheckout(folder, write)) return write;
        return !write.isOpaque && this.mayBeWorktree(folder, write) ? { ...write, isUnplaced: true } : [];
      });
    return new Map(paths.map((path) => [path, writesTo(plain(path))]));
  }

  /** Of any project, as a hash names one commit wherever it was made. */
  withHash(hash: string): Owned<CommitWrite>[] {
    return this.commitsIn(commitsWithHash(this.store, hash));
  }

  like({ authoredAt }: GitCommit, subjects: string[]): Owned<CommitWrite>[] {
    const rows = commitsLike(this.store, subjects, [authoredAt - SLACK_MS, authoredAt + SLACK_MS]);
    return this.commitsIn(rows).filter(({ session }) => this.isOwn(session));
  }

  isOwn(session: string): boolean {
    return this.summaryOf(session)?.repository === this.place.repository;
  }

  editsOf({ input }: FileWrite): Edit[] {
    const call = loadAs(factLoader(this.store), "call", input);
    const action = call && byShape(harnessNamed(call.harness).tools.describeCall(call.tool, call.content));
    return action?.kind === "edit" ? action.edits : [];
  }

  withTurns(id: string): (Summary & { turns: Turn[] }) | undefined {
    const summary = loadSummary(this.store, id);
    return summary && { ...summary, turns: loadTurns(this.store, id) };
  }

  /** When the project's first session began. */
  firstAt(): number | undefined {
    const own = ofLocalProject(this.store, withSlashes(this.place.root));
    return (
      this.store
        .select({ at: min(sessions.startedAt) })
        .from(sessions)
        .where(own)
        .get()?.at ?? undefined
    );
  }

  private commitsIn(rows: WriteRow[]): Owned<CommitWrite>[] {
    const all = rows.flatMap(({ session, write }) => (write.kind === "commit" ? { ...write, session } : []));
    return all.filter((write) => this.counts(write));
  }

  private summaryOf(id: string): Summary | undefined {
    return remembered(this.summaries, id, () => ({ summary: loadSummary(this.store, id) })).summary;
  }

  /** A fork holds copies of rounds, which count in the session that made them. */
  private counts({ session, round }: Owned): boolean {
    const summary = this.mayShow(session) ? this.summaryOf(session) : undefined;
    if (!summary) return false;
    if (!summary.counts.copied) return true;
    return !remembered(this.copies, session, () => copiedRounds(this.store, summary)).has(round);
  }

  /** The session's own word holds for a checkout that is gone, or on another machine. */
  private isCheckout(folder: string, { session }: Owned): boolean {
    const { root, imported } = this.summaryOf(session) ?? {};
    const mainOf = (path: string): string => ownerOfWorktree(path) ?? path;
    if (root && this.isOwn(session) && mainOf(folder) === mainOf(plain(root))) return true;
    return !imported && remembered(this.checkouts, folder, () => this.isCheckoutHere(realPath(folder)));
  }

  /** A session may work in a worktree beside its own folder, of which nothing is left here. */
  private mayBeWorktree(folder: string, { session }: Owned): boolean {
    const { root } = this.summaryOf(session) ?? {};
    if (!root || !this.isOwn(session) || isWithin(plain(root), folder) || `${plain(root)}/`.startsWith(`${folder}/`))
      return false;
    return checkoutsOf(homeOf(this.store), folder).length === 0;
  }

  private isCheckoutHere(folder: string): boolean {
    const [checkout] = checkoutsOf(homeOf(this.store), folder);
    const isAdded = checkout && plain(checkout.root) === plain(folder) && checkout.repository === this.place.repository;
    return isAdded || plain(folder) === plain(this.place.root);
  }
}
