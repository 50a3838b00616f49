// A live session's new rounds are shown before it is assembled again. It stays stale, so a sketch never lasts.

import { eq } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import type { Assembled } from "../../core/session/assemble";
import { sketchSession } from "../../core/session/assemble/sketch";
import { attempt } from "../../core/util/attempt";
import { factLoader, sessionFacts } from "../evidence/facts";
import { stale } from "../schema";
import { sessionRevision } from "../sessions";
import { priceBook } from "../sessions/prices";
import { loadConfig } from "../store/config";
import { perStore, type Store, writing } from "../store/connection";
import { saveSession } from "./save-session";

/** A shorter session is assembled about as fast as it is sketched. */
export const LONG_ROUNDS = 200;
const KEPT = { max: 4, ttl: 10 * 60_000, ttlAutopurge: true };

interface Basis {
  whole: Assembled;
  /** Of the session as this connection left it. */
  revision?: number;
  /** The last evidence that was sketched. */
  evidence?: number;
}

const bases = perStore(() => new LRUCache<string, Basis>(KEPT));

function markOf(store: Store, session: string): number | undefined {
  return store.select().from(stale).where(eq(stale.session, session)).get()?.evidence;
}

/** For a session that was just saved. The caller holds the write lock. */
export function keepForSketches(store: Store, whole: Assembled): void {
  const { id, rounds } = whole.session;
  if (rounds.length >= LONG_ROUNDS) bases(store).set(id, { whole, revision: sessionRevision(store, id) });
}

/** Whether a stale session now shows its latest rounds. */
export function sketch(store: Store, session: string): boolean {
  const basis = bases(store).get(session);
  if (!basis || basis.revision !== sessionRevision(store, session)) return false;
  const evidence = markOf(store, session);
  if (evidence === basis.evidence) return true;
  const prices = priceBook(store, session, loadConfig(store).prices);
  // Assembling it whole reports a fault, if it is not one of the sketch alone.
  const sketched = attempt(() => sketchSession(basis.whole, sessionFacts(store, session), factLoader(store), prices));
  if (!sketched) return false;
  return writing(store, () => {
    if (basis.revision !== sessionRevision(store, session) || markOf(store, session) === undefined) return false;
    saveSession(store, sketched);
    Object.assign(basis, { evidence, revision: sessionRevision(store, session) });
    return true;
  });
}
