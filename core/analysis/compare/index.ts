// What differed between two sessions at their start, and where their actions part.

import type { Session, Summary } from "../../model/session";
import { compareActions } from "./actions";
import { answerOf } from "./answer";
import { compareFiles, compareSettings } from "./harness";
import { compareRequests } from "./request";
import type { Subject } from "./subject";
import { both, type Pair, type SessionComparison } from "./vocabulary";

function summaryOf({ turns: _turns, threads: _threads, rounds: _rounds, alerts: _alerts, ...rest }: Session): Summary {
  return rest;
}

export function compareSessions(subjects: Pair<Subject>): SessionComparison {
  const { tools, request } = compareRequests(subjects);
  const comparison = {
    sessions: both(subjects, ({ session }) => summaryOf(session)),
    harness: { settings: compareSettings(subjects), files: compareFiles(subjects), tools },
    request: { ...request, rounds: both(subjects, ({ first }) => first?.id ?? null) },
    actions: compareActions(subjects),
  };
  return { answer: answerOf(comparison), ...comparison };
}
