// Where a text came from, or why it never reached the model.

import { MAIN_THREAD, type Summary } from "../../model/session";
import { isStanding, type SourceKind } from "../../model/sources";
import type { SessionContexts } from "../../session/context/session-contexts";
import { isWhole, missingOf } from "../../session/context/sifting";
import { answerSentence, type Latest } from "./answer";
import { type Hit, hitsIn, type MayHold } from "./hits";
import { type NotSent, notSentIn } from "./not-sent";
import { originAmong } from "./origin";
import type { Query } from "./query";

export interface Why {
  query: string;
  answer: string;
  /** Standing instructions first, then prompts, then echoes. Within each, the latest session first. */
  hits: Hit[];
  notSent: NotSent[];
  /** The sessions that these are from. */
  sessions: Pick<Summary, "id" | "title" | "project" | "repository" | "root" | "endedAt">[];
  /** Older sessions may have it too, but were not searched. */
  hasMore: boolean;
  /** What the latest session that was searched lacks, where that could hide the source. */
  missing?: string;
  /** How many sessions of its project came after the latest that has it. */
  laterSessions?: number;
}

const ECHOES: SourceKind[] = ["user", "message", "summary", "tool_result", "model"];
const FIRST_ECHO = 3;

/** A tool's description often only points at an instruction that stands elsewhere. */
function rankOf({ source }: Hit): number {
  if (!isStanding(source.kind)) return FIRST_ECHO + ECHOES.indexOf(source.kind);
  return source.path || source.hook ? 0 : source.kind === "tool_definition" ? 2 : 1;
}

function missingIn(contexts: SessionContexts, hits: Hit[], notSent: NotSent[]): string | undefined {
  if (hits.some(({ source }) => isStanding(source.kind))) return undefined;
  const wasFound = hits.length + notSent.length > 0;
  const last = contexts.lane(MAIN_THREAD).at(-1);
  if (last && !isWhole(contexts, last)) return missingOf(contexts, last);
  return wasFound || contexts.setting.files.length > 0 ? undefined : "This session's harness files are not on record.";
}

/** `candidates` are the sessions that may have the text, the latest first. */
export function why(
  query: Query,
  candidates: Iterable<{ contexts: SessionContexts; mayHold: MayHold }>,
  limit: number,
  countLater?: (session: Summary) => number,
): Why {
  const result: Why = { query: query.text, answer: "", hits: [], notSent: [], sessions: [], hasMore: false };
  const told = new Set<string>();
  let latest: Latest | undefined;
  let searched = 0;
  for (const { contexts, mayHold } of candidates) {
    searched++;
    result.hasMore = result.sessions.length >= limit;
    if (result.hasMore) break;
    const { session, harness } = contexts;
    const hits = hitsIn(contexts, query, mayHold);
    const notSent = notSentIn(contexts, query, hits, mayHold).filter(({ path, hook, reason }) => {
      const key = [path, hook, reason].join("\0");
      return !told.has(key) && told.add(key);
    });
    if (!latest) result.missing = missingIn(contexts, hits, notSent);
    if (hits.length + notSent.length === 0) continue;
    latest ??= { session, harness, hits, notSent, hasFiles: contexts.setting.files.length > 0 };
    const { id, title, project, repository, root, endedAt } = session;
    result.sessions.push({ id, title, project, repository, root, endedAt });
    for (const hit of hits) result.hits.push(hit);
    result.notSent = result.notSent.concat(notSent);
  }
  if (latest) result.laterSessions = countLater?.(latest.session);
  const answer = answerSentence(result, latest, searched > limit);
  const origin = latest && originAmong(latest.hits, latest.session);
  // The origin leads the instructions of its rank, or else the whole conversation.
  const rank = (hit: Hit): number => (hit === origin ? Math.min(rankOf(hit), FIRST_ECHO) - 0.5 : rankOf(hit));
  return { ...result, answer, hits: result.hits.toSorted((a, b) => rank(a) - rank(b)) };
}
