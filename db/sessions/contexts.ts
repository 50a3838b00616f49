import { LRUCache } from "lru-cache";
import type { Fact } from "../../core/model/facts";
import type { Round } from "../../core/model/rounds";
import type { Assembly } from "../../core/session/assemble";
import { SessionContexts } from "../../core/session/context/session-contexts";
import { inOrder, type Placed } from "../../core/session/order";
import { applyUpdate } from "../../core/views/session-update";
import { type Extent, extentOf, isStillSo } from "../evidence/extent";
import { factLoader, releaseTexts, sessionFacts } from "../evidence/facts";
import { perStore, reading, type Store } from "../store/connection";
import { currentRevision } from "../store/counters";
import { loadForSearch, sessionRevision, sessionUpdate } from ".";

interface Opened {
  revision: number;
  extent: Extent;
  rounds: Round[];
  known: Fact[];
  /** The same facts in order. */
  placed?: Placed[];
  contexts?: SessionContexts;
}

/** A reader steps through one session, and may have another open beside it. */
const cacheOf = perStore(() => new LRUCache<string, Opened>({ max: 2 }));

/** What was just saved whole need not be loaded again. The caller holds the write lock. */
export function keepAssembled(store: Store, { session: { id, rounds }, workings }: Assembly, known: Fact[]): void {
  const [revision, extent] = [currentRevision(store), extentOf(store, id)];
  cacheOf(store).set(id, { revision, extent, rounds, known, placed: workings.facts });
}

/** Of a live session that is open, only what is new is read. */
export function loadContexts(store: Store, id: string): SessionContexts | undefined {
  return reading(store, () => {
    const cached = cacheOf(store).get(id);
    if (cached?.contexts && cached.revision === sessionRevision(store, id)) return cached.contexts;
    const before = cached && isStillSo(store, id, cached.extent) ? cached : undefined;
    const update = sessionUpdate(store, id, before?.revision);
    if (!update) return undefined;
    const session = applyUpdate(before?.rounds ?? [], update);
    const fresh = sessionFacts(store, id, before?.extent.evidence);
    const known = (before?.known ?? []).concat(fresh);
    const placed = fresh.length === 0 ? before?.placed : undefined;
    const contexts = new SessionContexts(session, known, factLoader(store), placed);
    const { revision } = update;
    cacheOf(store).set(id, { revision, extent: extentOf(store, id), rounds: session.rounds, known, contexts });
    return contexts;
  });
}

/** Frees the memory of a session that will not be wanted again soon. */
export function releaseSession(store: Store, id: string): void {
  cacheOf(store).delete(id);
  releaseTexts(store, id);
}

/** For a search, which goes through many sessions once and wants only their requests. It has no `known` facts. */
export function loadRequests(store: Store, id: string): SessionContexts | undefined {
  return reading(store, () => {
    const [session, load] = [loadForSearch(store, id), factLoader(store)];
    return session && new SessionContexts(session, [], load, inOrder(sessionFacts(store, id, 0, true), load));
  });
}
