// Turns a series into an alert. Texts are read only here, once a loop has been found.

import type { Alert } from "../../../model/alerts";
import { loadAs } from "../../../model/facts";
import type { Activity, Detection } from "../../../model/interfaces/detector";
import type { Round } from "../../../model/rounds";
import { allTokens, roundUsage } from "../../../model/usage";
import { roundDetail } from "../../../session/details";
import { tellingPart } from "../../../session/fingerprints/result";
import { indexAtTime, sum, uniqueBy } from "../../../util/collections";
import { digest } from "../../../util/digest";
import { relativeTo, shortTarget, shortTool } from "../../../util/format";
import { preview } from "../../../util/text";
import type { FinishedCall, Position, Segment, SegmentCall } from "./segments";
import type { Series } from "./series";

export type Spent = NonNullable<Alert["spent"]>;
type Evidence = Alert["evidence"][number];

/** What it takes to join the sightings of one loop. It is not stored. */
export interface Itemised {
  /** Made from the round alone: the evidence of a round comes in parts, and each may bring in another detector. */
  loopId?: string;
  /** Each round's part in it, by its id, so that none is counted twice. */
  byRound?: Map<string, Spent & { at: number; calls: string[] }>;
}

export const EXCERPT = 300;
const NAME = 80;
/** A loop may take a few rounds to come round again. */
const ROUNDS_TO_END = 5;

export function spentIn(round: Round): Spent {
  return { tokens: allTokens(roundUsage(round)), cost: round.cost, ...(round.estimated && { estimated: true }) };
}

export function totalSpent(all: Spent[]): Spent {
  const priced = all.some(({ cost }) => cost !== null);
  return {
    tokens: sum(all, ({ tokens }) => tokens),
    cost: priced ? sum(all, ({ cost }) => cost ?? 0) : null,
    ...(all.some(({ estimated }) => estimated) && { estimated: true }),
  };
}

export function hasEnded({ positions, isLatest }: Segment, last: Position): boolean {
  const latest = positions.at(-1);
  if (!isLatest || !latest) return true;
  if (latest.index === last.index) return false;
  const hasStopped = latest.round.end !== undefined && !latest.round.hooks.some((hook) => hook.outcome === "blocked");
  return hasStopped || latest.news > last.news || latest.index - last.index > ROUNDS_TO_END;
}

/** The steps in the rounds from a series' first member to its last. */
export function stepsDuring({ steps }: Segment, { members, raisedAt }: Series<Position>): SegmentCall[] {
  const upTo = (index: number): number => indexAtTime(steps, index, (step) => step.index) + 1;
  return steps.slice(upTo((members[0] ?? raisedAt).index - 1), upTo((members.at(-1) ?? raisedAt).index));
}

type Words = Pick<Detection, "message" | "advice" | "evidence" | "source">;

/** A loop that covers these rounds, of any threads. */
export function loopOver(
  session: string,
  rounds: Round[],
  raisedAt: { round: Round; call?: { id: string } },
  words: Words & { ended: boolean },
): Detection & Itemised {
  const parts = rounds.map((round) => ({
    id: round.id,
    at: round.startedAt,
    calls: round.toolCalls.map(({ id }) => id),
    ...spentIn(round),
  }));
  return {
    key: `${raisedAt.round.id}:${raisedAt.call?.id ?? ""}`,
    loopId: digest([session, "loop", raisedAt.round.id].join("\0")),
    level: "alert",
    ...words,
    round: raisedAt.round.id,
    rounds: parts.map(({ id }) => id),
    calls: parts.flatMap(({ calls }) => calls),
    spent: totalSpent(parts),
    byRound: new Map(parts.map((part) => [part.id, part])),
  };
}

export function loopAlert(
  segment: Segment,
  { members, raisedAt }: Series<Position & Partial<FinishedCall>>,
  words: Words,
): Detection & Itemised {
  const last = members.at(-1) ?? raisedAt;
  const rounds = segment.positions.slice((members[0] ?? raisedAt).index, last.index + 1).map(({ round }) => round);
  return loopOver(segment.session, rounds, raisedAt, { ...words, ended: hasEnded(segment, last) });
}

export function fileName({ session }: Activity, path: string): string {
  return shortTarget(session.project, path);
}

/** A call as it is named in a sentence. */
export function callName({ session }: Activity, { call, input, subject }: FinishedCall, limit = NAME): string {
  const target = preview(
    limit > NAME ? relativeTo(session.project, subject) : shortTarget(session.project, subject),
    limit,
  );
  return `“${input.kind === "shell" ? target : `${shortTool(call.tool)} ${target}`.trim()}”`;
}

export function callEvidence(activity: Activity, step: FinishedCall, label = "Call"): Evidence {
  return { label, text: callName(activity, step, EXCERPT).slice(1, -1) };
}

export function resultEvidence({ load }: Activity, { call, failed }: FinishedCall, label: string): Evidence {
  const content = loadAs(load, "result", call.refs.result)?.content?.replace(/^<(\w+)>(.*)<\/\1>$/s, "$2") ?? "";
  return { label, text: preview(failed ? tellingPart(content) : content, EXCERPT) || "(no output)" };
}

/** The first of each different call. */
export function distinctCalls<Item extends FinishedCall>(steps: Item[]): Item[] {
  return uniqueBy(steps, ({ input }) => input.digest);
}

/** All that the model said in a round, without its thinking. */
export function saidIn({ load }: Activity, round: Round): string {
  const { output } = roundDetail({ ...round, toolCalls: [] }, load);
  return output.flatMap(({ type, text }) => (type === "text" ? text : [])).join("\n") || round.text;
}
