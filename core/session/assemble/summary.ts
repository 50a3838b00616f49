import { harnessOf } from "../../harnesses";
import { factsOf, projectIn, timeOf } from "../../model/facts";
import {
  CHANNELS,
  type Channel,
  type Counts,
  inAgentLoop,
  MAIN_THREAD,
  type Round,
  type Summary,
  type Thread,
  type Turn,
} from "../../model/vocabulary";
import { compareText, firstOf, groupBy, maxBy } from "../../util/collections";
import { mostTrusted, type Placed } from "../order";
import { teamTies } from "./team";
import { titleOf } from "./title";
import { totalsOfRounds } from "./totals";

export function channelsOf(facts: Placed[]): Channel[] {
  return CHANNELS.filter((channel) => facts.some((fact) => fact.channel === channel));
}

export function countsOf(rounds: Round[], turns: Turn[]): Omit<Counts, "unpriced" | "undercounted" | "estimated"> {
  const calls = rounds.flatMap((round) => round.toolCalls);
  const marked = [...rounds, ...turns].flatMap(({ marks }) => marks).filter((mark) => mark.kind === "compaction");
  return {
    turns: turns.length,
    rounds: rounds.filter(inAgentLoop).length,
    toolCalls: calls.length,
    denied: calls.filter((call) => call.outcome === "denied").length,
    failed: calls.filter((call) => call.failed || call.outcome === "invalid").length,
    subagents: new Set(rounds.filter(({ kind }) => kind === "subagent").map(({ thread }) => thread)).size,
    compactions: marked.length || rounds.filter((round) => round.kind === "compaction").length,
    copied: 0,
  };
}

function mainModel(rounds: Round[]): string | null {
  const main = rounds.filter((round) => round.kind === "main");
  const byModel = groupBy(main.length > 0 ? main : rounds, (round) => round.model);
  return maxBy(byModel, ([, own]) => own.length)?.[0] ?? null;
}

export function summarise(facts: Placed[], rounds: Round[], turns: Turn[], threads: Thread[]): Summary {
  const about = factsOf(facts, "session");
  const times = [
    ...turns.map((turn) => turn.startedAt),
    ...rounds.flatMap((round) => [round.startedAt, round.startedAt + (round.durationMs ?? 0)]),
    ...mostTrusted(facts.filter((fact) => fact.type === "result" || fact.type === "end")).map((fact) => fact.at ?? 0),
    ...factsOf(facts, "gap").map((fact) => fact.at ?? 0),
  ].filter((at) => at > 0);
  const onBranches = about.filter(({ thread, branch }) => branch && thread === MAIN_THREAD);
  const worktrees = [...new Set(about.flatMap(({ root, addedTo }) => (root && addedTo ? root : [])))].sort(compareText);
  const totals = totalsOfRounds(rounds);
  const hasUsage = rounds.some((round) => round.usage);
  return {
    id: facts[0]?.session ?? "",
    harness: harnessOf(facts).name,
    project: projectIn(about) ?? null,
    repository: null,
    ...(worktrees.length > 0 && { worktrees }),
    branch: maxBy(onBranches.reverse(), timeOf)?.branch,
    title: titleOf(facts, rounds, turns, threads),
    model: mainModel(rounds),
    version: firstOf(about, (fact) => fact.version) ?? null,
    startedAt: times.reduce((a, b) => Math.min(a, b), times[0] ?? 0),
    endedAt: times.reduce((a, b) => Math.max(a, b), 0),
    usage: totals.usage,
    cost: hasUsage ? totals.cost : null,
    counts: { ...countsOf(rounds, turns), ...totals.counts },
    channels: channelsOf(facts),
    ...teamTies(facts, threads),
    ...(facts.some((fact) => fact.imported) && { imported: true }),
  };
}
