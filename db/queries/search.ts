import { and, eq, gt } from "drizzle-orm";
import { type Why, why } from "../../core/analysis/why";
import { excerptOf, type Query } from "../../core/analysis/why/query";
import { type SearchResult, stepOf } from "../../core/analysis/why/search";
import { searchableTexts } from "../../core/analysis/why/searchable";
import { projectOf } from "../../core/model/projects";
import type { Session, Summary } from "../../core/model/vocabulary";
import type { SessionContexts } from "../../core/session/context/session-contexts";
import { factLoader } from "../evidence/facts";
import { sessions } from "../schema";
import { candidateSessions, candidateUses } from "../search";
import { listSessions, loadSession } from "../sessions";
import { loadContexts } from "../sessions/contexts";
import type { Store } from "../store/connection";

const MAX_TITLES = 5;
const MAX_RESULTS = 30;
const MAX_CHECKED = 300;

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

/** Titles, prompts, answers, commands and files. */
export function searchEverything(store: Store, query: Query): SearchResult[] {
  const titles = listSessions(store).flatMap(({ id, title, startedAt, ...session }): SearchResult[] => {
    const project = projectOf(session);
    const [match] = query.matches(title);
    return match ? [{ kind: "session", session: id, title, project, startedAt, ...excerptOf(title, match) }] : [];
  });
  const results = new Map<string, SearchResult>();
  const loaded = new Map<string, Session | undefined>();
  for (const { session: id, kind, ref } of candidateUses(store, query, MAX_CHECKED)) {
    const fact = factLoader(store)(ref);
    const text = fact && searchableTexts(fact).find((own) => own.kind === kind && query.isIn(own.text))?.text;
    const [match] = query.matches(text ?? "");
    if (!fact || !text || !match || kind === "given" || kind === "file") continue;
    if (!loaded.has(id)) loaded.set(id, loadSession(store, id));
    const session = loaded.get(id);
    const step = session && stepOf(fact, session);
    const tool = fact.type === "call" ? fact.tool : undefined;
    if (step)
      results.set(JSON.stringify([session.id, step, kind]), {
        kind,
        session: session.id,
        title: session.title,
        project: projectOf(session),
        startedAt: session.startedAt,
        tool,
        step,
        ...excerptOf(text, match),
      });
    if (results.size === MAX_RESULTS) break;
  }
  return [...titles.slice(0, MAX_TITLES), ...results.values()];
}
