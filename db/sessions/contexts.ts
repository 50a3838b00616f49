import { LRUCache } from "lru-cache";
import { SessionContexts, shapesRequests } from "../../core/session/context/session-contexts";
import { factLoader, releaseTexts, sessionFacts } from "../evidence/facts";
import { perStore, reading, type Store } from "../store/connection";
import { loadSession, loadSteps, sessionRevision } from ".";

/** A reader steps through one session, and may have another open beside it. */
const cacheOf = perStore(() => new LRUCache<string, { version: number; contexts: SessionContexts }>({ max: 2 }));

export function loadContexts(store: Store, id: string): SessionContexts | undefined {
  return reading(store, () => {
    const version = sessionRevision(store, id) ?? 0;
    const cached = cacheOf(store).get(id);
    if (cached?.version === version) return cached.contexts;
    const session = loadSession(store, id);
    const contexts = session && new SessionContexts(session, sessionFacts(store, id), factLoader(store));
    if (contexts) cacheOf(store).set(id, { version, contexts });
    return contexts;
  });
}

/** Frees the memory of a session that will not be wanted again soon. */
export function releaseSession(store: Store, id: string): void {
  cacheOf(store).delete(id);
  releaseTexts(store, id);
}

/** For a search, which goes through many sessions once and wants only their requests. It has no alerts and no team. */
export function loadRequests(store: Store, id: string): SessionContexts | undefined {
  return reading(store, () => {
    const session = loadSteps(store, id);
    return session && new SessionContexts(session, sessionFacts(store, id, 0, shapesRequests), factLoader(store));
  });
}
