import { createHash } from "node:crypto";
import { and, desc, eq, gt, inArray, isNull, lte, max, sql } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { Channel } from "../../core/model/channels";
import type { Evidence, EvidenceMeta } from "../../core/model/evidence";
import { evidence, type Manifest } from "../schema";
import { perStore, reading, type Store, writing } from "../store/connection";
import { getBytes, putSliced, putWhole } from "./chunks";
import { admit } from "./gate";
import { getRequest, putRequest } from "./request-bodies";

const UNREAD_BYTES = 4 * 1024 * 1024;

const CHANNEL_OF: Record<EvidenceMeta["kind"], Channel | "snapshot" | "gap"> = {
  exchange: "wire",
  otlp: "otel",
  otlp_file: "otel",
  hook: "hooks",
  transcript: "transcript",
  side_file: "transcript",
  snapshot: "snapshot",
  gap: "gap",
};

const statements = perStore((store) => {
  const given = sql.placeholder;
  return {
    find: store
      .select({ id: evidence.id })
      .from(evidence)
      .where(eq(evidence.digest, given("digest")))
      .prepare(),
    add: store
      .insert(evidence)
      .values({
        digest: given("digest"),
        channel: given("channel"),
        receivedAt: given("receivedAt"),
        run: given("run"),
        meta: given("meta"),
        body: given("body"),
        // Drizzle would write a missing value as JSON's null.
        reply: sql`nullif(${given("reply")}, 'null')`,
      })
      .prepare(),
    load: store
      .select()
      .from(evidence)
      .where(eq(evidence.id, given("id")))
      .prepare(),
  };
});

/** What is decoded of an export or a hook event goes with its bytes, so its first reader is given the very same. */
const justStored = perStore(() => new LRUCache<string, Uint8Array>({ maxSize: UNREAD_BYTES }));

const isRequest = ({ kind }: EvidenceMeta): boolean => kind === "exchange" || kind === "otlp_file";

export function digestOf({ meta, body, reply }: Evidence): Buffer {
  return createHash("sha256")
    .update(`${JSON.stringify(meta)}\n${body.length}\n`)
    .update(body)
    .update(reply ?? "")
    .digest();
}

export function hasEvidence(store: Store, item: Evidence): boolean {
  return statements(store).find.get({ digest: digestOf(item) }) !== undefined;
}

export function putBody(store: Store, { meta, body }: Evidence, digest: Buffer): Manifest {
  if (isRequest(meta)) return putRequest(store, body, () => digest);
  return (meta.kind === "transcript" ? putWhole : putSliced)(store, body);
}

/** A request that has just passed the proxy is known by its chunks, so that its history is not hashed again. */
function identify(store: Store, item: Evidence): { digest: Buffer; manifest?: Manifest } {
  const { meta, body } = item;
  if (meta.kind !== "exchange" || meta.imported) return { digest: digestOf(item) };
  // One from before this process began may have been stored by a Reins that knew it by its bytes.
  if (meta.endedAt < performance.timeOrigin && hasEvidence(store, item)) return { digest: digestOf(item) };
  const digestFor = (manifest: Manifest): Buffer => digestOf({ ...item, body: Buffer.from(JSON.stringify(manifest)) });
  const manifest = putRequest(store, body, digestFor);
  return { digest: digestFor(manifest), manifest };
}

/** Keeps the evidence unless the very same is already there. Returns its id, or nothing where all of it is withheld. */
export function storeEvidence(store: Store, given: Evidence, run?: string): number | undefined {
  return writing(store, () => {
    const item = admit(store, { ...given, run });
    if (!item) return undefined;
    const { meta, body, reply } = item;
    const { digest, manifest } = identify(store, item);
    const known = statements(store).find.get({ digest });
    if (known) return known.id;
    const row = {
      digest,
      channel: CHANNEL_OF[meta.kind],
      receivedAt: Date.now(),
      run,
      meta,
      body: manifest ?? putBody(store, item, digest),
      reply: JSON.stringify(reply ? putWhole(store, reply) : null),
    };
    if (meta.kind === "otlp" || meta.kind === "hook")
      justStored(store).set(digest.toString("hex"), body, { size: body.length + 1 });
    return Number(statements(store).add.run(row).lastInsertRowid);
  });
}

function bodyOf(store: Store, { meta, digest, body }: typeof evidence.$inferSelect): Uint8Array {
  // The sessions of a project have mostly the same files.
  if (isRequest(meta) || meta.kind === "snapshot") return getRequest(store, digest, body);
  const name = digest.toString("hex");
  const unread = justStored(store).get(name);
  justStored(store).delete(name);
  return unread ?? getBytes(store, body);
}

export function loadEvidence(store: Store, id: number): Evidence | undefined {
  return reading(store, () => {
    const row = statements(store).load.get({ id });
    if (!row) return undefined;
    return {
      meta: row.meta,
      run: row.run ?? undefined,
      body: bodyOf(store, row),
      reply: row.reply ? getBytes(store, row.reply) : undefined,
    };
  });
}

/** The ids after one and up to another, in order. A negative limit is none. */
export function evidenceAfter(
  store: Store,
  after: number,
  { upTo = Number.MAX_SAFE_INTEGER, limit = -1 } = {},
): number[] {
  const within = and(gt(evidence.id, after), lte(evidence.id, upTo));
  const rows = store.select({ id: evidence.id }).from(evidence).where(within).orderBy(evidence.id).limit(limit).all();
  return rows.map(({ id }) => id);
}

export function latestEvidence(store: Store): number {
  return (
    store
      .select({ id: max(evidence.id) })
      .from(evidence)
      .get()?.id ?? 0
  );
}

const LIVE_MS = 60_000;
const LATEST = 20;

/** The last requests and exports that a server took, derived or not. */
export function* latestLiveEvidence(store: Store): Generator<Evidence> {
  const isLive = and(inArray(evidence.channel, ["wire", "otel"]), gt(evidence.receivedAt, Date.now() - LIVE_MS));
  const live = store
    .select({ id: evidence.id })
    .from(evidence)
    .where(and(isLive, isNull(evidence.run)));
  for (const { id } of live.orderBy(desc(evidence.id)).limit(LATEST).all()) {
    const item = loadEvidence(store, id);
    if (item) yield item;
  }
}
