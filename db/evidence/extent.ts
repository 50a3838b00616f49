// Which of a session's evidence someone has read, so that they need only read what comes after it.

import { and, eq, lte, max, sql } from "drizzle-orm";
import { facts } from "../schema";
import { perStore, type Store } from "../store/connection";

export interface Extent {
  /** The last piece. */
  evidence: number;
  /** The sum of the ids up to that one. */
  checksum: number;
}

const queries = perStore((store) => {
  const ofSession = eq(facts.session, sql.placeholder("session"));
  return {
    latest: store
      .select({ evidence: max(facts.evidence) })
      .from(facts)
      .where(ofSession)
      .prepare(),
    checksum: store
      .select({ total: sql<number>`total(${facts.evidence})` })
      .from(facts)
      .where(and(ofSession, lte(facts.evidence, sql.placeholder("evidence"))))
      .prepare(),
  };
});

function checksumOf(store: Store, session: string, evidence: number): number {
  return queries(store).checksum.get({ session, evidence })?.total ?? 0;
}

export function extentOf(store: Store, session: string): Extent {
  const evidence = queries(store).latest.get({ session })?.evidence ?? 0;
  return { evidence, checksum: checksumOf(store, session, evidence) };
}

/** A tie may have moved older evidence to the session or from it, and the backlog reads older evidence late. */
export function isStillSo(store: Store, session: string, { evidence, checksum }: Extent): boolean {
  return checksum === checksumOf(store, session, evidence);
}
