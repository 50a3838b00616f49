import { createHash } from "node:crypto";
import { eq, sql } from "drizzle-orm";
import type { Evidence, EvidenceMeta } from "../core/evidence";
import type { Channel } from "../core/vocabulary";
import { getBytes, putSliced, putWhole } from "./chunks";
import { perStore, type Store, writing } from "./connection";
import { evidence } from "./schema";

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
    load: store
      .select()
      .from(evidence)
      .where(eq(evidence.id, given("id")))
      .prepare(),
  };
});

function digestOf({ meta, body, reply }: Evidence): Buffer {
  return createHash("sha256")
    .update(`${JSON.stringify(meta)}\n${body.length}\n`)
    .update(body)
    .update(reply ?? "")
    .digest();
}

/** Keeps the evidence unless the very same is already there. Returns its id. */
export function storeEvidence(store: Store, item: Evidence, run?: string): number {
  const { meta, body, reply } = item;
  const digest = digestOf(item);
  return writing(store, () => {
    const known = statements(store).find.get({ digest });
    if (known) return known.id;
    const put = meta.kind === "transcript" ? putWhole : putSliced;
    const row = {
      digest,
      channel: CHANNEL_OF[meta.kind],
      receivedAt: Date.now(),
      run,
      meta,
      body: put(store, body),
      reply: reply && putWhole(store, reply),
    };
    return Number(store.insert(evidence).values(row).run().lastInsertRowid);
  });
}

export function loadEvidence(store: Store, id: number): Evidence | undefined {
  const row = statements(store).load.get({ id });
  if (!row) return undefined;
  return {
    meta: row.meta,
    run: row.run ?? undefined,
    body: getBytes(store, row.body),
    reply: row.reply ? getBytes(store, row.reply) : undefined,
  };
}
