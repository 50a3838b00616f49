import { LRUCache } from "lru-cache";
import { SessionContexts } from "../../core/session/context/session-contexts";
import { inOrder } from "../../core/session/order";
import { applyUpdate } from "../../core/views/session-update";
import { type Extent, extentOf, isStillSo } from "../evidence/extent";
import { factLoader, releaseTexts, sessionFacts } from "../evidence/facts";
import { perStore, reading, type Store } from "../store/connection";
import { loadForSearch, sessionRevision, sessionUpdate } from ".";

interface Opened {
  revision: number;
  extent: Extent;
  contexts: SessionContexts;
}

/** A reader steps through one session, and may have another open beside it. */
const cacheOf = perStore(() => new LRUCache<string, Opened>({ max: 2 }));

/** Of a live session that is open, only what is new is read. */
export function loadContexts(store: Store, id: string): SessionContexts | undefined {
  return reading(store, () => {
    const cached = cacheOf(store).get(id);
    if (cached && cached.revision === sessionRevision(store, id)) return cached.contexts;
    const before = cached && isStillSo(store, id, cached.extent) ? cached : undefined;
    const update = sessionUpdate(store, id, before?.revision);
    if (!update) return undefined;
    const session = applyUpdate(before?.contexts.session.rounds ?? [], update);
    const known = (before?.contexts.known ?? []).concat(sessionFacts(store, id, before?.extent.evidence));
    const contexts = new SessionContexts(session, known, factLoader(store));
    cacheOf(store).set(id, { revision: update.revision, extent: extentOf(store, id), contexts });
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
