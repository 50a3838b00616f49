// Which version of each harness file a session had at each moment.

import type { HarnessFile } from "../../../model/evidence";
import { type Fact, factsOf } from "../../../model/facts";
import { shownPath } from "../../../model/interfaces/check";
import type { Contexts } from "../../../model/interfaces/contexts";
import type { Round } from "../../../model/rounds";
import { MAIN_THREAD, type Session } from "../../../model/session";
import type { FileVersion, Stretch } from "../../../model/session-use";
import { isInstalled, type Snapshot, snapshotsOf } from "../../../model/snapshots";
import { append, groupBy, indexAtTime } from "../../../util/collections";
import { digestOfFile } from "../../../util/digest";
import { isWithin, withSlashes } from "../../../util/recorded-paths";
import { maskFile } from "../../../util/secrets/files";

/** A copy is taken within this time of the session moving on. */
const COPY_DELAY_MS = 5000;

/** A prompt after this long may follow a resumption. That is a weak sign, so it decides only where nothing else can. */
const PAUSE_MS = 30 * 60_000;

/** A client keeps these as it read them. It follows changes to settings, hooks, skills and agents as they are made. */
const HELD: HarnessFile["role"][] = ["instructions", "rule"];

/** Memory is the agent's own, flags are for one run, and an installed plugin changes as a whole, with its manifest. */
function isLasting(file: HarnessFile): boolean {
  const { role, scope } = file;
  if (role === "servers" || (isInstalled(file) && role !== "plugin")) return false;
  return role !== "memory" && role !== "misplaced_skill" && scope !== "flag";
}

/** By their names from `root`, which are the same in every checkout. A worktree also reads some from `repository`. */
export function byName(
  files: HarnessFile[],
  place: { root: string; repository?: string; home: string },
): Map<string, HarnessFile> {
  const { root, repository = root, home } = place;
  const named = new Map<string, HarnessFile>();
  for (const file of files.filter(isLasting)) {
    const target = withSlashes(file.realPath ?? file.path);
    const path = isWithin(root, target) ? target : withSlashes(file.path);
    const isOwn = isWithin(root, path);
    const name = shownPath(path, { project: isOwn || !isWithin(repository, path) ? root : repository, home });
    if (isOwn || !named.has(name)) named.set(name, file);
  }
  return named;
}

interface Copy {
  at: number;
  home?: string;
  /** It is of the disk while the session ran, and not from git or of a later day. */
  isWatched: boolean;
  files: Map<string, FileVersion>;
}

/** A file's versions, each with the time from which it was on disk. Without a version, the file was not there. */
type Timeline = { since: number; version?: FileVersion }[];

/** When the change that a copy shows was made, for want of a file's own date. */
function noticedAt({ turns }: Session, at: number): number {
  return Math.max(turns.findLast(({ startedAt }) => startedAt <= at)?.startedAt ?? 0, at - COPY_DELAY_MS);
}

interface RanWith {
  /** Left out where no files are on record. */
  versions?: FileVersion[];
  /** When the client had last read all its instructions. */
  readAt: number;
  sent?: Stretch["sent"];
}

/** Of each instruction file, the last version that the round's request holds. */
function sentIn(contexts: Contexts, round: Round): Stretch["sent"] {
  const root = withSlashes(contexts.session.root ?? contexts.session.project ?? "");
  const byPath = groupBy(contexts.of(round).pieces, ({ source: { kind, path } }) =>
    kind === "instructions" && path && isWithin(root, withSlashes(path)) ? withSlashes(path) : undefined,
  );
  const digests = [...byPath].map(([path, pieces]) => {
    const texts = pieces.flatMap(({ group, text }) => (group === pieces.at(-1)?.group ? text : []));
    return [path.slice(root.length + 1), digestOfFile(maskFile(texts.join("")))];
  });
  return Object.fromEntries(digests);
}

export class SessionFiles {
  /** The earliest first. */
  readonly copies: Copy[] = [];
  private readonly timelines = new Map<string, Timeline>();
  /** The names of the files that the client holds, by their whole paths. */
  private readonly held = new Map<string, string>();

  constructor(
    private readonly contexts: Contexts,
    private readonly facts: readonly Fact[],
  ) {
    for (const snapshot of snapshotsOf(facts, contexts.load)) this.add(snapshot);
  }

  ofRounds(): Map<Round, RanWith> {
    const { rounds, startedAt } = this.contexts.session;
    const loads = factsOf(this.facts, "session")
      .flatMap(({ loaded, at = startedAt }) => (loaded ? { name: this.held.get(withSlashes(loaded)), at } : []))
      .sort((a, b) => a.at - b.at);
    const held = new Set(this.held.values());
    const readAt = new Map<string | undefined, number>();
    const ran = new Map<Round, RanWith>();
    let [next, allReadAt] = [0, rounds[0]?.startedAt ?? startedAt];
    let last: Round | undefined;
    let sent: Stretch["sent"];
    const heldAt = (at: number): string => [...held].map((name) => this.versionAt(name, at)?.digest).join();
    for (const round of rounds) {
      if (round.thread === MAIN_THREAD && round.kind === "main") {
        const isAfterPause = last?.turn !== round.turn && round.startedAt - (last?.startedAt ?? 0) > PAUSE_MS;
        const showsNone = round.instructionsAt === undefined && Object.keys(sent ?? {}).length === 0;
        const isBlind = loads.length === 0 && (this.copies.length === 0 || showsNone);
        if ((isBlind && isAfterPause) || this.isCompactedSince(last, round)) allReadAt = round.startedAt;
        allReadAt = Math.max(allReadAt, round.instructionsAt ?? 0);
        // Rebuilding a request takes long, so that is done only where its instructions may be new.
        const mayBeNew = last?.turn !== round.turn && (isAfterPause || heldAt(allReadAt) !== heldAt(round.startedAt));
        if (
          (!last || mayBeNew || allReadAt === round.startedAt) &&
          loads.length === 0 &&
          round.instructionsAt === undefined
        ) {
          const before = JSON.stringify(sent);
          sent = sentIn(this.contexts, round);
          if (before !== undefined && before !== JSON.stringify(sent)) allReadAt = round.startedAt;
        }
        last = round;
      }
      for (; (loads[next]?.at ?? Infinity) <= round.startedAt + (round.durationMs ?? 0); next++)
        readAt.set(loads[next]?.name, round.startedAt);
      const versions = [...this.timelines.keys()].flatMap((name) => {
        const at = held.has(name) ? Math.max(allReadAt, readAt.get(name) ?? 0) : round.startedAt;
        return this.versionAt(name, at) ?? [];
      });
      ran.set(round, {
        versions: this.copies.length > 0 ? versions : undefined,
        readAt: allReadAt,
        sent,
      });
    }
    return ran;
  }

  private versionAt(name: string, at: number): FileVersion | undefined {
    const timeline = this.timelines.get(name) ?? [];
    return timeline[indexAtTime(timeline, at, ({ since }) => since)]?.version;
  }

  private isCompactedSince(last: Round | undefined, round: Round): boolean {
    const marks = [last, this.contexts.session.turns.find(({ id }) => id === round.turn && id !== last?.turn)];
    return marks.some((step) => step?.marks.some(({ kind }) => kind === "compaction"));
  }

  private add({ at: takenAt, home, ref, commit: head, files: content }: Snapshot): void {
    const { session } = this.contexts;
    const root = withSlashes(session.root ?? session.project ?? "");
    const named = byName(content, {
      root,
      repository: withSlashes(session.repository ?? root),
      home: withSlashes(home ?? root),
    });
    const previous = this.copies.at(-1);
    const isFromGit = head !== undefined;
    const at = !previous ? session.startedAt : isFromGit ? takenAt : noticedAt(session, takenAt);
    const files = new Map<string, FileVersion>();
    for (const [name, file] of named) {
      const { path, role, text, commit, modifiedAt: savedAt = 0 } = file;
      const timeline = this.timelines.get(name);
      // It was there all along, and is listed only since the client loaded it.
      if (previous && !isFromGit && !timeline && role === "instructions" && savedAt <= previous.at) continue;
      if (HELD.includes(role)) this.held.set(withSlashes(path), name);
      const [known, own] = [previous?.files.get(name), digestOfFile(text)];
      const source = { ref, index: content.indexOf(file) };
      const version = known?.digest === own ? known : { name, digest: own, savedAt, commit, source };
      files.set(name, version);
      if (version === known) continue;
      const isDated = !commit && savedAt > (previous?.at ?? at);
      if (!previous && isDated) append(this.timelines, name, { since: 0, version: { name } });
      append(this.timelines, name, { since: isDated ? savedAt : previous ? at : 0, version });
    }
    for (const name of previous?.files.keys() ?? []) if (!files.has(name)) append(this.timelines, name, { since: at });
    const savedLast = Math.max(0, ...[...files.values()].map(({ savedAt = 0 }) => savedAt));
    const isWatched = !isFromGit && savedLast <= Math.max(session.endedAt, previous ? takenAt : 0);
    this.copies.push({ at: isWatched ? Math.max(at, savedLast) : at, home, isWatched, files });
  }
}
