// Gives two stores the same evidence piece by piece. One assembles from checkpoints, and the other always whole.

import { isDeepStrictEqual } from "node:util";
import { assembleSteps, readSteps } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { stale } from "../../db/schema";
import { loadSession } from "../../db/sessions";

/** Sums of costs differ in their last digits with the order of adding. */
const rounded = (value) =>
  JSON.parse(JSON.stringify(value ?? null, (key, own) => (key === "cost" && own ? Number(own.toFixed(9)) : own)));

/** All that is stored of a session, but for what only a review finds. */
export function storedOf(store, id) {
  const { alerts, gaps, drift, ...session } = loadSession(store, id) ?? {};
  const rows = (columns, table) =>
    store.$client.prepare(`select ${columns} from ${table} where session = ? order by ${columns}`).all(id);
  return rounded({
    ...session,
    writes: rows("id", "writes"),
    retries: rows("id, round", "retries"),
    rulings: rows("step, name, effect, path, ruling", "rulings"),
    spending: rows("slot, requests, tokens, cost, unpriced, undercounted, estimated", "spending"),
  });
}

/** Derives what is outstanding, and no review. Returns the sessions that it assembled. */
export function assembleStale(store, spacing?) {
  Array.from(readSteps(store));
  const ids = store
    .select()
    .from(stale)
    .all()
    .map(({ session }) => session);
  Array.from(assembleSteps(store, ids, spacing));
  return ids;
}

/** Whether the last assembly of the session started from a checkpoint. */
export const wasResumed = (store, id) =>
  store.$client.prepare("select 1 from unreviewed where session = ?").get(id) !== undefined;

/** The path to the first difference, and both values. */
export function difference(one, other, path = "") {
  if (isDeepStrictEqual(one, other)) return undefined;
  if (!one || !other || typeof one !== "object" || typeof other !== "object")
    return `${path}: ${JSON.stringify(one)?.slice(0, 200)}, not ${JSON.stringify(other)?.slice(0, 200)}`;
  const key = [...Object.keys(one), ...Object.keys(other)].find((own) => !isDeepStrictEqual(one[own], other[own]));
  return difference(one[key], other[key], `${path}.${key}`);
}

/** Compares them after every so many pieces, and after the last. */
export function followBoth({ byTurn, whole }, pieces, spacing, every = 1) {
  const outcome = { steps: 0, resumed: 0, compared: 0, differences: [] };
  const touched = new Set();
  for (const [index, piece] of pieces.entries()) {
    for (const store of [byTurn, whole]) storeEvidence(store, piece);
    for (const id of assembleStale(byTurn, spacing)) {
      touched.add(id);
      outcome.steps++;
      outcome.resumed += Number(wasResumed(byTurn, id));
    }
    const due = [...touched].filter((id) => wasResumed(byTurn, id));
    if (due.length === 0 || (index % every !== 0 && index < pieces.length - 1)) continue;
    assembleStale(whole);
    for (const id of due) {
      const found = difference(storedOf(byTurn, id), storedOf(whole, id));
      outcome.compared++;
      if (found) outcome.differences.push(`${id} after piece ${index}: ${found}`);
    }
    touched.clear();
  }
  return outcome;
}

/** Stored evidence in the order in which it would have come live, with a transcript's rows in small groups. */
export function asLive(evidence, rowsAtOnce = 1) {
  const dated = evidence.flatMap((item) => {
    const { meta, body } = item;
    if (meta.kind !== "transcript") {
      const logged = meta.kind === "otlp" && [...String(body).matchAll(/"(?:endT|t)imeUnixNano":"(\d{13})/g)].at(-1);
      return { item, at: meta.kind === "snapshot" ? 0 : (meta.endedAt ?? meta.at ?? Number(logged?.[1] ?? Infinity)) };
    }
    const lines = Buffer.from(body)
      .toString()
      .split(/(?<=\n)/);
    const timeOf = (line) => Date.parse([...line.matchAll(/"timestamp":"([^"]+)"/g)].at(-1)?.[1]) || 0;
    let at = lines.map(timeOf).find(Boolean) ?? 0;
    return Array.from({ length: Math.ceil(lines.length / rowsAtOnce) }, (_, group) => {
      const own = lines.slice(group * rowsAtOnce, (group + 1) * rowsAtOnce);
      at = Math.max(at, ...own.map(timeOf));
      const firstLine = meta.firstLine + group * rowsAtOnce;
      return { item: { meta: { ...meta, firstLine }, body: Buffer.from(own.join("")) }, at, path: meta.path };
    });
  });
  const latest = new Map();
  for (const piece of dated.filter(({ path }) => path)) {
    piece.at = Math.max(piece.at, latest.get(piece.path) ?? 0);
    latest.set(piece.path, piece.at);
  }
  return dated.sort((a, b) => a.at - b.at).map(({ item }) => item);
}
