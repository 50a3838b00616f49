import { findOccurrence } from "../../core/analysis/prove/occurrence";
import type { Occurrence, Question } from "../../core/analysis/prove/vocabulary";
import { hitsIn } from "../../core/analysis/why/hits";
import { parseQuery } from "../../core/analysis/why/query";
import { isStanding } from "../../core/model/sources";
import { candidateSessions } from "../search/candidates";
import { loadSummary, locateRequest } from "../sessions";
import { loadContexts } from "../sessions/contexts";
import type { Store } from "../store/connection";

const MAX_OTHER_SESSIONS = 10;

/** Looks in the session of the question's round, and then in the project's latest others that had the text. */
export function seekOccurrence(store: Store, question: Question): Occurrence | undefined {
  const found = locateRequest(store, question.round);
  const own = found && loadContexts(store, found.session);
  if (!found || !own) return undefined;
  const here = findOccurrence(question, own, found.round);
  const query = parseQuery(question.without[0] ?? "");
  if (here || "problem" in query) return here;
  let tried = 0;
  for (const { id, mayHold } of candidateSessions(store, query, 0)) {
    if (id === found.session || loadSummary(store, id)?.project !== own.session.project) continue;
    if (++tried > MAX_OTHER_SESSIONS) break;
    const contexts = loadContexts(store, id);
    const hit = contexts && hitsIn(contexts, query, mayHold).find(({ source }) => isStanding(source.kind));
    const round = contexts?.session.rounds.find((other) => other.id === hit?.lastRound);
    const there = contexts && round && findOccurrence(question, contexts, round);
    if (there) return there;
  }
  return undefined;
}
