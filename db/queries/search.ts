import { and, eq, gt, max } from "drizzle-orm";
import { type Why, why } from "../../core/analysis/why";
import type { MayHold } from "../../core/analysis/why/hits";
import type { Query } from "../../core/analysis/why/query";
import { projectOf } from "../../core/model/projects";
import type { Summary } from "../../core/model/session";
import type { SessionContexts } from "../../core/session/context/session-contexts";
import { sessions } from "../schema";
import { candidateSessions, usesIn } from "../search/candidates";
import { listSessions } from "../sessions";
import { loadRequests } from "../sessions/contexts";
import type { Store } from "../store/connection";

interface Reach {
  session?: string;
  limit: number;
  /** Gives nothing for a session that is not to be searched. */
  load?(session: string): SessionContexts | undefined;
}

/** Searches one session, or the latest `limit` that have the text. */
export function askWhy(store: Store, query: Query, { session, limit, load }: Reach): Why {
  function* candidates(): Generator<{ contexts: SessionContexts; mayHold: MayHold }> {
    const found = session === undefined ? candidateSessions(store, query, limit + 1) : [usesIn(store, query, session)];
    for (const { id, mayHold } of found) {
      const contexts = load ? load(id) : loadRequests(store, id);
      // The index knows the texts as they were recorded.
      if (contexts) yield { contexts, mayHold: load ? () => true : mayHold };
    }
  }
  const countLater = (summary: Summary): number => {
    const project = projectOf(summary);
    if (project === null) return 0;
    return listSessions(store, -1, and(eq(sessions.project, project), gt(sessions.endedAt, summary.endedAt))).length;
  };
  return why(query, candidates(), limit, session === undefined ? countLater : undefined);
}

/** Of the longest session. */
export function mostRounds(store: Store): number {
  return (
    store
      .select({ most: max(sessions.roundCount) })
      .from(sessions)
      .get()?.most ?? 0
  );
}
