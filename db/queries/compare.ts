import { desc, sql } from "drizzle-orm";
import { compareSessions } from "../../core/analysis/compare";
import type { Candidate } from "../../core/analysis/compare/partners";
import { Subject } from "../../core/analysis/compare/subject";
import { both, type Pair, type SessionComparison } from "../../core/analysis/compare/vocabulary";
import { sessionFacts } from "../evidence/facts";
import { sessions, turns } from "../schema";
import { loadContexts } from "../sessions/contexts";
import type { Store } from "../store/connection";

export function loadComparison(store: Store, ids: Pair<string>): SessionComparison | undefined {
  const { a, b } = both(ids, (id) => {
    const contexts = loadContexts(store, id);
    return contexts && new Subject(contexts, sessionFacts(store, id));
  });
  return a && b && compareSessions({ a, b });
}

/** The latest first. */
export function listCandidates(store: Store): Candidate[] {
  const prompt = sql<string | null>`(select turn ->> 'prompt' from ${turns} where session = sessions.id
    order by turn ->> 'origin' = 'command', position limit 1)`;
  return store
    .select({ summary: sessions.summary, prompt })
    .from(sessions)
    .orderBy(desc(sessions.endedAt), sessions.id)
    .all()
    .map(({ summary, prompt }) => ({ ...summary, prompt }));
}
