// Which sessions, and which records of no session, a prune takes.

import { eq, max, notInArray, sql } from "drizzle-orm";
import { factsOf, projectIn } from "../../core/model/facts";
import { folderInRepository } from "../../core/model/projects";
import type { Summary } from "../../core/model/session";
import { sum } from "../../core/util/collections";
import { remembered } from "../../core/util/memo";
import { sessionFacts } from "../evidence/facts";
import { coveringFolder } from "../exclusions/project-folders";
import { chunks, evalRuns, evidence, facts, scans, sessions } from "../schema";
import { listSessions } from "../sessions";
import { homeOf, type Store } from "../store/connection";
import { usedBytes } from "./room";
import { chunkUses } from "./scrub";

/** Projects and sessions narrow the choice. Within it, each of the two limits is made to hold. */
export interface Selection {
  sessions?: string[];
  projects?: string[];
  /** Last active before this time. */
  before?: number;
  maxBytes?: number;
}

export interface Choice {
  /** The oldest first. With no summary, it has too little to be listed, such as a start and nothing more. */
  sessions: { id: string; summary?: Summary }[];
  /** Evidence that no fact was read from. */
  loose: number[];
  scans: number[];
  evalRuns: number[];
  /** An estimate of what goes with them. */
  bytes: number;
}

type Unit = { at: number; bytes: number } & ({ session: string } | { piece: number });

/** What the tables take when they are empty. */
const EMPTY_BYTES = 256 * 1024;

/** The oldest first. */
function unitsOf(store: Store): Unit[] {
  const heard = store
    .select({
      session: facts.session,
      at: sql<number>`coalesce(nullif(${sessions.endedAt}, 0), ${max(evidence.receivedAt)})`,
      bytes: sql<number>`sum(length(${facts.deflated}))`,
    })
    .from(facts)
    .innerJoin(evidence, eq(evidence.id, facts.evidence))
    .leftJoin(sessions, eq(sessions.id, facts.session))
    .groupBy(facts.session);
  const loose = store
    .select({ piece: evidence.id, at: evidence.receivedAt, bytes: sql<number>`length(${evidence.meta})` })
    .from(evidence)
    .where(notInArray(evidence.id, store.select({ id: facts.evidence }).from(facts)));
  return [...heard.all(), ...loose.all()].sort((a, b) => a.at - b.at);
}

/** A chunk counts for the latest that uses it, as only that one frees it. The other tables are taken to keep step. */
function weigh(store: Store, units: Unit[]): void {
  const rank = new Map(units.map((unit, index) => ["session" in unit ? unit.session : unit.piece, index]));
  const owners = new Map(units.flatMap((unit, index) => ("piece" in unit ? [[unit.piece, index] as const] : [])));
  for (const { session, id } of store.select({ session: facts.session, id: facts.evidence }).from(facts).all())
    owners.set(id, Math.max(owners.get(id) ?? 0, rank.get(session) ?? 0));
  const rows = store.select({ id: chunks.id, size: sql<number>`length(${chunks.deflated})` }).from(chunks);
  const sizes = new Map(rows.all().map(({ id, size }) => [id, size]));
  const latestFirst = [...owners].sort((a, b) => b[1] - a[1]).map(([id]) => id);
  for (const [id, used] of chunkUses(store, latestFirst)) {
    const unit = units[owners.get(id) ?? 0];
    for (const chunk of used) {
      if (unit) unit.bytes += sizes.get(chunk) ?? 0;
      sizes.delete(chunk);
    }
  }
  const scale = Math.max(usedBytes(store) - EMPTY_BYTES, 0) / sum(units, ({ bytes }) => bytes);
  for (const unit of units) unit.bytes *= scale;
}

export function projectOf(store: Store, session: string): string | undefined {
  return projectIn(factsOf(sessionFacts(store, session), "session"));
}

export function choose(store: Store, { sessions: named, projects, before, maxBytes }: Selection): Choice {
  const summaries = new Map(listSessions(store).map((summary) => [summary.id, summary]));
  const covered = new Map<string, boolean>();
  const isInProject = (path: string | null | undefined): boolean => {
    if (!projects || !path) return !projects;
    return remembered(covered, path, () => coveringFolder(homeOf(store), projects, path) !== undefined);
  };
  const runs = store.select().from(evalRuns).all();
  // An eval's sessions ran in copies of its project.
  const ofEvals = new Set(
    runs.flatMap(({ project, run }) => (isInProject(project) ? run.cases.map(({ session }) => session) : [])),
  );
  const isCandidate = (unit: Unit): boolean => {
    if ("piece" in unit) return !named && !projects;
    const { session } = unit;
    if (named && !named.includes(session)) return false;
    if (!projects || ofEvals.has(session)) return true;
    const summary = summaries.get(session);
    return summary
      ? [summary.project, folderInRepository(summary)].some(isInProject)
      : isInProject(projectOf(store, session));
  };
  const units = unitsOf(store);
  weigh(store, units);
  const hasLimit = before !== undefined || maxBytes !== undefined;
  let excess = maxBytes === undefined ? 0 : usedBytes(store) - maxBytes;
  const chosen = units.filter((unit) => {
    const isDue = !hasLimit || unit.at < (before ?? -Infinity) || excess > 0;
    if (!isDue || !isCandidate(unit)) return false;
    excess -= unit.bytes;
    return true;
  });
  const isPast = ({ project, at }: { project: string; at: number }): boolean =>
    !named && isInProject(project) && (!hasLimit || at < (before ?? -Infinity));
  const scanned = store.select({ id: scans.id, project: scans.project, at: sql<number>`${scans.scan} ->> 'at'` });
  return {
    sessions: chosen.flatMap((unit) =>
      "session" in unit ? { id: unit.session, summary: summaries.get(unit.session) } : [],
    ),
    loose: chosen.flatMap((unit) => ("piece" in unit ? unit.piece : [])),
    scans: scanned
      .from(scans)
      .all()
      .flatMap((scan) => (isPast(scan) ? scan.id : [])),
    evalRuns: runs.flatMap(({ id, run }) => (isPast(run) ? id : [])),
    bytes: Math.round(sum(chosen, ({ bytes }) => bytes)),
  };
}
