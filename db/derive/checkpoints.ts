// Keeps the checkpoints of live sessions. They lie further apart the older they are, so late evidence finds one that is
// about as far back as it reaches.

import { and, desc, eq, gt, max, notInArray, sql } from "drizzle-orm";
import type { Fact } from "../../core/model/facts";
import type { Checkpoint, Made } from "../../core/session/checkpoints";
import { sortedHashes } from "../../core/session/checkpoints/names";
import { type Extent, isStillSo } from "../evidence/extent";
import { sessionFacts } from "../evidence/facts";
import { checkpoints } from "../schema";
import { perStore, reading, type Store } from "../store/connection";
import { pack, unpack } from "../store/packing";

/** Any other session is assembled whole when it is taken up again. */
const SESSIONS_KEPT = 16;

const statements = perStore((store) => {
  const given = sql.placeholder;
  const { position, evidence, checksum, names, packed } = checkpoints;
  const ofSession = eq(checkpoints.session, given("session"));
  const one = and(ofSession, eq(position, given("position")));
  return {
    list: store
      .select({ position, evidence, checksum, names })
      .from(checkpoints)
      .where(ofSession)
      .orderBy(position)
      .prepare(),
    packed: store.select({ packed }).from(checkpoints).where(one).prepare(),
    drop: store.delete(checkpoints).where(one).prepare(),
    dropAfter: store
      .delete(checkpoints)
      .where(and(ofSession, gt(position, given("position"))))
      .prepare(),
  };
});

/** Copied, as doubles must be aligned. */
const toHashes = (bytes: Uint8Array): Float64Array => new Float64Array(new Uint8Array(bytes).buffer);

export interface Resumable {
  checkpoint: Checkpoint;
  /** The names that were given before it. */
  closed: Float64Array[];
  /** The facts that came after it was made. */
  fresh: Fact[];
}

/** Those that leave the round at this position open, the latest first. */
export function* checkpointsOf(store: Store, session: string, open = Infinity): Generator<Resumable> {
  const rows = statements(store)
    .list.all({ session })
    .filter(({ position }) => position <= open);
  const closed = rows.map(({ names }) => toHashes(names));
  for (const [index, { position, evidence, checksum }] of [...rows.entries()].reverse()) {
    const row =
      isStillSo(store, session, { evidence, checksum }) && statements(store).packed.get({ session, position });
    if (!row) continue;
    const checkpoint: Checkpoint = JSON.parse(unpack(row.packed).toString());
    yield { checkpoint, closed: closed.slice(0, index + 1), fresh: sessionFacts(store, session, evidence) };
  }
}

/** The facts that bear on a session's present state: without most of the past, if it has a checkpoint. */
export function presentFacts(store: Store, session: string): Fact[] {
  return reading(store, () => {
    const [latest] = checkpointsOf(store, session);
    return latest ? [...latest.checkpoint.facts, ...latest.fresh] : sessionFacts(store, session);
  });
}

/** Those that take in the round at this position. The caller holds the write lock. */
export function dropCheckpointsAfter(store: Store, session: string, position: number): void {
  statements(store).dropAfter.run({ session, position });
}

function thinOut(store: Store, session: string): void {
  const rows = statements(store).list.all({ session });
  const end = rows.at(-1)?.position ?? 0;
  const index = rows.findLastIndex((_row, at) => {
    const [before = 0, after = end] = [rows[at - 1]?.position, rows[at + 1]?.position];
    return after - before <= end - after;
  });
  const [spare, next] = [rows[index], rows[index + 1]];
  if (!spare || !next) return;
  statements(store).drop.run({ session, position: spare.position });
  store
    .update(checkpoints)
    .set({ names: Buffer.from(sortedHashes(toHashes(spare.names), toHashes(next.names)).buffer) })
    .where(and(eq(checkpoints.session, session), eq(checkpoints.position, next.position)))
    .run();
}

/** It comes after all that the session has. The caller holds the write lock. */
export function keepCheckpoint(store: Store, session: string, extent: Extent, { checkpoint, closed }: Made): void {
  const packed = pack(Buffer.from(JSON.stringify(checkpoint)));
  const position = checkpoint.earlier.size.rounds;
  store
    .insert(checkpoints)
    .values({ session, position, ...extent, names: Buffer.from(closed.buffer), packed })
    .run();
  thinOut(store, session);
  const recent = store
    .select({ session: checkpoints.session })
    .from(checkpoints)
    .groupBy(checkpoints.session)
    .orderBy(desc(max(checkpoints.evidence)))
    .limit(SESSIONS_KEPT);
  store.delete(checkpoints).where(notInArray(checkpoints.session, recent)).run();
}
