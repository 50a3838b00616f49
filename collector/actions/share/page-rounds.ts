// Each round's views for an exported page. A request that later ones only add to is kept as a part of the last of them.

import { isUtf8 } from "node:buffer";
import { LRUCache } from "lru-cache";
import type { Piece, TracedContext } from "../../../core/model/context";
import type { LoadFact } from "../../../core/model/facts";
import type { Round } from "../../../core/model/rounds";
import { cacheMiss } from "../../../core/session/context/cache-miss";
import { cacheMissOf } from "../../../core/session/context/changes";
import { passagesOf, substanceOf } from "../../../core/session/context/passages";
import { Prefixes } from "../../../core/session/context/prefixes";
import type { SessionContexts } from "../../../core/session/context/session-contexts";
import type { PageData, PageRound } from "../../../core/sharing/files/page-data";
import { TextPoolWriter } from "../../../core/sharing/files/text-pool-writer";
import { groupBy } from "../../../core/util/collections";
import { remembered } from "../../../core/util/memo";
import { decodeText } from "../../../core/util/text";
import { type PartReader, type RawRecord, rawRecords, withBodies } from "../../../core/views/round/raw";
import { deedOf, hooksView } from "../../../core/views/round/views";
import { loadEvidence } from "../../../db/evidence";
import { loadDetail, loadTurnDetail, loadWays } from "../../../db/queries/round";
import type { Store } from "../../../db/store/connection";
import type { OnProgress } from "./shared-copy";

/** A round has records in a few pieces of evidence, and the next round mostly in the same. */
const OPEN_PIECES = 16;

type PageViews = Pick<PageData, "rounds" | "turns" | "volatile" | "withoutHeadings" | "pool">;

export function pageViews(store: Store, contexts: SessionContexts, onProgress?: OnProgress): PageViews {
  const { session, harness } = contexts;
  const [pool, prefixes] = [new TextPoolWriter(), new Prefixes(contexts)];
  const put = (view: unknown): number => pool.put(Buffer.from(JSON.stringify(view)));
  const putBody = (bytes: Uint8Array): number => pool.put(isUtf8(bytes) ? bytes : Buffer.from(decodeText(bytes)));
  const [volatile, ofHooks] = [new Set<string>(), new Set<string>()];
  const requests = new WeakMap<TracedContext, number>();
  const readers = new LRUCache<number, PartReader>({ max: OPEN_PIECES });
  const rounds = new Map<string, PageRound>();

  const putPieces = (pieces: Piece[]): number => {
    for (const { part, text } of pieces)
      if (part === "system" && harness.messages.isVolatile?.(text)) volatile.add(text);
    for (const passage of passagesOf(pieces.filter(({ source }) => source.kind === "hook")))
      ofHooks.add(substanceOf(passage));
    return put(pieces);
  };
  const known = groupBy(contexts.known, ({ ref }) => ref[0]);
  /** Where a fact is from shows without its content. */
  const find: LoadFact = (ref) => known.get(ref[0])?.find((fact) => fact.ref[1] === ref[1]) ?? contexts.load(ref);
  const recordsOf = ({ refs }: Round): RawRecord<Uint8Array>[] =>
    rawRecords(refs.evidence, find, (id) => loadEvidence(store, id), readers);
  /** A hook's output is looked for only after the model's last message. */
  const newsOf = (round: Round): TracedContext => {
    const { whole, news } = prefixes.peek(round);
    return { ...whole, pieces: news };
  };
  const viewsOf = (round: Round): PageRound => {
    const hooks = put(hooksView(contexts, round, newsOf));
    const { whole, count, missing, system, hasOwnSystem } = prefixes.take(round);
    const { fidelity, isWhole } = whole;
    const pieces = remembered(requests, whole, () => putPieces(whole.pieces));
    const { previous } = contexts.neighbours(round);
    const before = previous && rounds.get(previous.id)?.request;
    const onlyAdds = previous && before?.pieces === pieces && before.count <= count;
    return {
      detail: put(loadDetail(store, round)),
      request: { pieces, count, system: hasOwnSystem ? putPieces(system) : undefined, fidelity, missing, isWhole },
      ways: put(loadWays(store, round)),
      hooks,
      raw: put(withBodies(recordsOf(round), putBody)),
      deeds: put(["", ...round.toolCalls.map(({ id }) => id)].map((call) => [call, deedOf(contexts, round, call)])),
      previous: previous?.id,
      cacheMiss: onlyAdds ? cacheMiss(previous, round, [], [], isWhole) : cacheMissOf(contexts, round, previous),
    };
  };

  for (const round of session.rounds) {
    rounds.set(round.id, viewsOf(round));
    onProgress?.("Writing rounds", rounds.size, session.rounds.length);
  }
  return {
    rounds: [...rounds],
    turns: session.turns.map((turn) => [turn.id, put(loadTurnDetail(store, turn))]),
    volatile: [...volatile],
    withoutHeadings: [...ofHooks].map((text) => [text, harness.provenance?.withoutHeading(text) ?? text]),
    pool: pool.entries,
  };
}
