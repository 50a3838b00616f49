import { and, eq, gt } from "drizzle-orm";
import { type Why, why } from "../../core/analysis/why";
import type { Query } from "../../core/analysis/why/query";
import { projectOf } from "../../core/model/projects";
import type { Summary } from "../../core/model/vocabulary";
import type { SessionContexts } from "../../core/session/context/session-contexts";
import { sessions } from "../schema";
import { candidateSessions } from "../search";
import { listSessions } from "../sessions";
import { loadContexts } from "../sessions/contexts";
import type { Store } from "../store/connection";

interface Reach {
  session?: string;
  limit: number;
  /** Gives nothing for a session that is not to be searched. */
  load?(session: string): SessionContexts | undefined;
}

/** Searches one session, or the latest `limit` that have the text. */
export function askWhy(
  store: Store,
  query: Query,
  { session, limit, load = (id) => loadContexts(store, id) }: Reach,
): Why {
  function* candidates(): Generator<SessionContexts> {
    for (const id of session === undefined ? candidateSessions(store, query, limit + 1) : [session]) {
      const contexts = load(id);
      if (contexts) yield contexts;
    }
  }
  const countLater = (summary: Summary): number => {
    const project = projectOf(summary);
    if (project === null) return 0;
    return listSessions(store, -1, and(eq(sessions.project, project), gt(sessions.endedAt, summary.endedAt))).length;
  };
  return why(query, candidates(), limit, session === undefined ? countLater : undefined);
}
