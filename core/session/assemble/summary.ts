import { harnessOf } from "../../harnesses";
import { CHANNELS, type Channel } from "../../model/channels";
import { factsOf, projectIn, timeOf } from "../../model/facts";
import { inAgentLoop, type Round } from "../../model/rounds";
import { type Counts, MAIN_THREAD, type Summary, type Thread, type Turn } from "../../model/session";
import { compareText, firstOf, maxBy } from "../../util/collections";
import { mostTrusted, type Placed } from "../order";
import { teamTies } from "./team";
import { openingTurns, titleOf } from "./title";
import { totalsOfRounds } from "./totals";

export function channelsOf(facts: Placed[]): Channel[] {
  return CHANNELS.filter((channel) => facts.some((fact) => fact.channel === channel));
}

/** What a summary needs of some rounds and turns, in a form that later ones can be added to. */
export interface Tally {
  counts: Pick<Counts, "turns" | "rounds" | "toolCalls" | "denied" | "failed" | "subagents">;
  /** Some channels show a compaction as a mark, and others only as the request that made the summary. */
  compactions: { marked: number; requested: number };
  /** The rounds of the main thread, by model. */
  models: [model: string, rounds: number][];
  hasUsage: boolean;
  /** The first and the last moment. */
  span: number[];
  opening: Turn[];
}

/** With what the summary has from the facts of those rounds. */
export type Summed = Tally & Pick<Summary, "channels" | "spawned">;

function byModel(rounds: Round[], earlier: Tally["models"] = []): Tally["models"] {
  const counts = new Map(earlier);
  for (const { model } of rounds) if (model !== undefined) counts.set(model, (counts.get(model) ?? 0) + 1);
  return [...counts];
}

function spanOf(times: number[]): number[] {
  const known = times.filter((at) => at > 0);
  return known.length > 0 ? [known.reduce((a, b) => Math.min(a, b)), known.reduce((a, b) => Math.max(a, b))] : [];
}

export function tallyOf(rounds: Round[], turns: Turn[], earlier?: Tally): Tally {
  const calls = rounds.flatMap((round) => round.toolCalls);
  const marks = [...rounds, ...turns].flatMap(({ marks }) => marks).filter((mark) => mark.kind === "compaction");
  const agents = new Set(rounds.filter(({ kind }) => kind === "subagent").map(({ thread }) => thread));
  const { counts, compactions, models, hasUsage, span = [], opening = [] } = earlier ?? {};
  return {
    counts: {
      turns: (counts?.turns ?? 0) + turns.length,
      rounds: (counts?.rounds ?? 0) + rounds.filter(inAgentLoop).length,
      toolCalls: (counts?.toolCalls ?? 0) + calls.length,
      denied: (counts?.denied ?? 0) + calls.filter((call) => call.outcome === "denied").length,
      failed: (counts?.failed ?? 0) + calls.filter((call) => call.failed || call.outcome === "invalid").length,
      subagents: (counts?.subagents ?? 0) + agents.size,
    },
    compactions: {
      marked: (compactions?.marked ?? 0) + marks.length,
      requested: (compactions?.requested ?? 0) + rounds.filter(({ kind }) => kind === "compaction").length,
    },
    models: byModel(
      rounds.filter(({ kind }) => kind === "main"),
      models,
    ),
    hasUsage: hasUsage || rounds.some((round) => round.usage),
    span: spanOf([
      ...span,
      ...turns.map((turn) => turn.startedAt),
      ...rounds.flatMap((round) => [round.startedAt, round.startedAt + (round.durationMs ?? 0)]),
    ]),
    opening: openingTurns([...opening, ...turns]),
  };
}

/** With `earlier`, the usage and the cost are still those of `rounds` alone. */
export function summarise(
  facts: Placed[],
  rounds: Round[],
  turns: Turn[],
  threads: Thread[],
  earlier?: Summed,
): Summary {
  const about = factsOf(facts, "session");
  const { counts, compactions, models, hasUsage, span, opening } = tallyOf(rounds, turns, earlier);
  const [startedAt = 0, endedAt = 0] = spanOf([
    ...span,
    ...mostTrusted(facts.filter((fact) => fact.type === "result" || fact.type === "end")).map(timeOf),
    ...factsOf(facts, "gap").map(timeOf),
  ]);
  const channels = channelsOf(facts);
  const hasMain = models.length > 0 || rounds.some(({ kind }) => kind === "main");
  const onBranches = about.filter(({ thread, branch }) => branch && thread === MAIN_THREAD);
  const worktrees = [...new Set(about.flatMap(({ root, addedTo }) => (root && addedTo ? root : [])))].sort(compareText);
  const totals = totalsOfRounds(rounds);
  return {
    id: facts[0]?.session ?? "",
    harness: harnessOf(facts).name,
    project: projectIn(about) ?? null,
    repository: null,
    ...(worktrees.length > 0 && { worktrees }),
    branch: maxBy(onBranches.reverse(), timeOf)?.branch,
    title: titleOf(facts, rounds, opening, threads),
    model: maxBy(hasMain ? models : byModel(rounds), ([, count]) => count)?.[0] ?? null,
    version: firstOf(about, (fact) => fact.version) ?? null,
    startedAt,
    endedAt,
    usage: totals.usage,
    cost: hasUsage ? totals.cost : null,
    counts: { ...counts, compactions: compactions.marked || compactions.requested, copied: 0, ...totals.counts },
    channels: CHANNELS.filter((channel) => channels.includes(channel) || earlier?.channels.includes(channel)),
    ...teamTies(facts, threads, earlier?.spawned),
    ...(facts.some((fact) => fact.imported) && { imported: true }),
  };
}
