// A session's evidence on its way out of one store, and into another.

import { and, eq, inArray, notInArray, sql } from "drizzle-orm";
import type { Evidence } from "../../core/model/evidence";
import { isJoinKey } from "../../core/protocols/wire/ties";
import { readEvidence } from "../../core/session/read-evidence";
import { recordsOf, withoutRecords } from "../../core/session/without-sessions";
import { digestOf, loadEvidence } from "../evidence";
import { sessionFor } from "../evidence/ties";
import { namesOfSessions, piecesAround } from "../prune/belongings";
import { evidence, facts } from "../schema";
import { among, type Store } from "../store/connection";

/** A record that gives no facts, such as the span around a turn, may arrive this long before or after the others. */
const AROUND_MS = 60_000;

export interface Belongings {
  /** All that the session's records call it. */
  names: Set<string>;
  /** Each time it is called, the same. Records of other sessions are blanked, and metrics are left out. */
  pieces(onProgress?: (done: number, total: number) => void): Generator<Evidence>;
}

export function belongingsOf(store: Store, session: string): Belongings {
  const own = store
    .select({ name: facts.name, id: facts.evidence })
    .from(facts)
    .where(eq(facts.session, session))
    .all();
  const names = new Set([...(namesOfSessions(store, [session]).get(session) ?? []), ...own.map(({ name }) => name)]);
  const withFacts = new Set(own.map(({ id }) => id));
  const ids = new Set([...withFacts, ...piecesAround(store, [session], AROUND_MS)]);
  const ownPart = (id: number): Evidence | undefined => {
    const piece = loadEvidence(store, id);
    if (!piece || (piece.meta.kind === "otlp" && piece.meta.signal === "metrics")) return undefined;
    delete piece.meta.erased;
    if (withFacts.has(id) && !["otlp", "transcript", "gap"].includes(piece.meta.kind)) return piece;
    const records = recordsOf(piece);
    const others = records.filter(({ name }) => name === undefined || !names.has(name));
    if (others.length < records.length) return others.length > 0 ? withoutRecords(piece, others) : piece;
    ids.delete(id);
    return undefined;
  };
  return {
    names,
    *pieces(onProgress) {
      const sorted = [...ids].sort((a, b) => a - b);
      for (const [done, id] of sorted.entries()) {
        onProgress?.(done, sorted.length);
        const piece = ownPart(id);
        if (piece) yield piece;
      }
    },
  };
}

/**
 * A stored session that these pieces are of, and that has evidence besides them. Mixing the two would change a session
 * that was recorded here, or count each round of an imported one twice, masked and unmasked.
 */
export function sessionInTheWay(
  store: Store,
  pieces: Iterable<Evidence>,
): { id: string; isImported: boolean } | undefined {
  const [names, digests] = [new Set<string>(), new Set<string>()];
  for (const piece of pieces) {
    digests.add(digestOf(piece).toString("hex"));
    for (const reading of readEvidence(piece).readings) {
      names.add(reading.session);
      if (reading.type === "tie") names.add(reading.name).add(reading.to);
    }
  }
  const sessions = [...names].map((name) => sessionFor(store, name)).filter((name) => !isJoinKey(name));
  const isImported = sql`${evidence.meta} ->> 'imported' is not null`.mapWith(Boolean);
  const digest = sql`lower(hex(${evidence.digest}))`;
  return store
    .select({ id: facts.session, isImported })
    .from(facts)
    .innerJoin(evidence, eq(evidence.id, facts.evidence))
    .where(and(inArray(facts.session, among(sessions)), notInArray(digest, among([...digests]))))
    .orderBy(isImported)
    .get();
}
