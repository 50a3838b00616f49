// A round while it is put together: from a request, or from what hooks saw where no channel saw the request.

import { type FactOf, factsOf } from "../../model/facts";
import { inAgentLoop, type Retry, type Round } from "../../model/rounds";
import { MAIN_THREAD } from "../../model/session";
import { firstOf, groupBy, indexAtTime, maxBy } from "../../util/collections";
import { digest } from "../../util/digest";
import { mostTrusted, type Placed } from "../order";
import { billed, hasFailed, isUndercounted, type Request, said } from "./requests";

export interface Draft {
  round: Round;
  /** The client listed its request by hashes, and the other records do not add up to them. */
  isUnmatched?: boolean;
  /** A moment at which it was under way. */
  at: number;
  promptId?: string;
  request?: Request;
  /** What it was made from, which the Raw view shows. */
  facts: Placed[];
}

const BODY_RANK = { exact: 3, redacted: 2, cut: 1 };

function blankRound(id: string, thread: string, startedAt: number): Round {
  return {
    id,
    kind: thread === MAIN_THREAD ? "main" : "subagent",
    fidelity: "partial",
    thread,
    startedAt,
    state: "answered",
    cost: null,
    window: {},
    text: "",
    toolCalls: [],
    hooks: [],
    retries: [],
    marks: [],
    channels: [],
    refs: { logged: [], output: [], evidence: [] },
  };
}

function bestBody(request: Request): FactOf<"request"> | undefined {
  const bodies = request.facts.filter((fact) => fact.body);
  return maxBy(bodies, (fact) => BODY_RANK[fact.body ?? "cut"]);
}

function toRetry(attempt: Request): Retry {
  const refs = { request: bestBody(attempt)?.ref };
  return {
    id: attempt.id,
    status: said(attempt, "status"),
    error: said(attempt, "error"),
    usage: billed(attempt).usage,
    refs,
  };
}

/** From the first channel that saw both ends. */
function durationOf(request: Request): number | undefined {
  return firstOf(["wire", "otel", "transcript"] as const, (channel) => {
    const facts = request.facts.filter((fact) => fact.channel === channel);
    const duration =
      Math.max(...facts.map((fact) => fact.endedAt ?? -Infinity)) -
      Math.min(...facts.map((fact) => fact.startedAt ?? Infinity));
    return duration >= 0 ? duration : undefined;
  });
}

export function requestDraft(request: Request, outputs: Placed<FactOf<"output">>[]): Draft {
  const body = bestBody(request);
  // Telemetry leaves out thinking, so its copy of a response is the last choice.
  const whole = outputs.find((output) => output.channel === "wire");
  const parts = whole ? [whole] : mostTrusted(outputs);
  const spoken = parts.some((part) => part.whole) ? parts.filter((part) => part.whole).slice(0, 1) : parts;
  const { usage, longCacheWrite } = billed(request);
  const round: Round = Object.assign(blankRound(request.id, request.thread, request.at), {
    kind: request.kind,
    purpose: said(request, "purpose"),
    start: said(request, "start"),
    fidelity: body?.body === "exact" ? "exact" : "partial",
    model: firstOf(request.facts, (fact) => (fact.answered ? fact.model : undefined)) ?? said(request, "model"),
    durationMs: durationOf(request),
    state: hasFailed(request) ? "failed" : request.facts.some((fact) => fact.answered) ? "answered" : "waiting",
    stopReason: said(request, "stopReason"),
    status: said(request, "status"),
    error: said(request, "error"),
    usage,
    undercounted: isUndercounted(request) || undefined,
    longCacheWrite,
    text: spoken.find((part) => part.preview)?.preview ?? "",
    retries: request.attempts.map(toRetry),
    refs: {
      request: body?.ref,
      logged: request.facts.filter((fact) => fact.channel === "transcript" || fact.rebuilt).map((fact) => fact.ref),
      output: spoken.map((part) => part.ref),
      evidence: [],
    },
  } satisfies Partial<Round>);
  const facts = [...request.attempts.flatMap((attempt) => attempt.facts), ...request.facts];
  return { round, at: request.at, promptId: said(request, "promptId"), request, facts };
}

/** A round that only a hook event shows. */
export function impliedDraft(name: string, fact: Placed): Draft {
  const at = fact.at ?? 0;
  const round = blankRound(`reins_${digest(`${fact.session}:${name}`)}`, fact.thread, at);
  return { round, at, promptId: fact.promptId, facts: [] };
}

/** The final answers of turns whose requests no channel saw. */
export function answerDrafts(facts: Placed[], seen: Draft[]): Draft[] {
  const answers = factsOf(facts, "answer");
  if (answers.length === 0) return [];
  const covered = new Set(
    seen.flatMap(({ round, promptId }) => [`${round.thread}:${promptId}`, `${round.thread}:${round.text}`]),
  );
  const threadsSeen = new Set(seen.map(({ round }) => round.thread));
  const isCovered = ({ thread, promptId, preview }: Placed<FactOf<"answer">>): boolean =>
    (thread !== MAIN_THREAD && threadsSeen.has(thread)) ||
    covered.has(`${thread}:${promptId}`) ||
    covered.has(`${thread}:${preview}`);
  return answers
    .filter((answer) => !isCovered(answer))
    .map((answer) => {
      const draft = impliedDraft(answer.key, answer);
      const round = {
        ...draft.round,
        text: answer.preview,
        stopReason: "end_turn",
        refs: { ...draft.round.refs, output: [answer.ref] },
      };
      return { ...draft, round, facts: [answer] };
    });
}

/** Finds the rounds of the agent loop around a moment. */
export class Lanes {
  private readonly lanes: Map<string, Draft[]>;

  /** `drafts` are in order of time. */
  constructor(drafts: Draft[]) {
    this.lanes = groupBy(drafts, ({ round }) => (inAgentLoop(round) ? round.thread : undefined));
  }

  all(): Iterable<Draft[]> {
    return this.lanes.values();
  }

  around({ thread, at = 0 }: Placed): { before?: Draft; after?: Draft } {
    const lane = this.lanes.get(thread) ?? [];
    const index = indexAtTime(lane, at, (draft) => draft.at);
    return { before: lane[index], after: lane[index + 1] };
  }

  lastOfTurn(thread: string, turn: string): Draft | undefined {
    return this.lanes.get(thread)?.findLast(({ round }) => round.turn === turn);
  }
}
