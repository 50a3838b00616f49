// What one session adds to its project's trend.

import { type Fact, factsOf } from "../../../model/facts";
import { hookBroke } from "../../../model/hook-runs";
import { inAgentLoop, type Round } from "../../../model/rounds";
import type { Turn } from "../../../model/session";
import type { FileVersion, Stretch, Vitals } from "../../../model/session-use";
import { isStanding, SOURCE_KINDS } from "../../../model/sources";
import type { SessionContexts } from "../../../session/context/session-contexts";
import { append, groupBy, indexAtTime, sum } from "../../../util/collections";
import { digest } from "../../../util/digest";
import { remembered } from "../../../util/memo";
import { SessionFiles } from "./versions";

function firstRound({ session }: SessionContexts): Round | undefined {
  return session.rounds.find(({ kind, usage }) => kind === "main" && usage);
}

/** The system prompt, and each built-in tool, as the session's first request had them. */
export function clientTexts(contexts: SessionContexts): Map<string, string> {
  const round = firstRound(contexts);
  const texts = new Map<string, string[]>();
  for (const { text, source, label } of round && round.fidelity !== "partial" ? contexts.of(round).pieces : []) {
    if (source.kind === "tool_definition") append(texts, `Tool ${label}`, text);
    if (source.kind === "system_prompt" && !contexts.harness.messages.isVolatile?.(text))
      append(texts, "System prompt", text);
  }
  return new Map([...texts].map(([name, own]) => [name, own.join("\n").replaceAll(contexts.session.id, "SESSION")]));
}

function clientOf(contexts: SessionContexts, version: string | undefined): Vitals["client"] {
  const { turns } = contexts.session;
  const digests = [...clientTexts(contexts)].map(([name, text]) => [name, digest(text).slice(0, 8)]);
  if (!version || digests.length === 0) return undefined;
  const setUp = `${contexts.harness.name} ${firstRound(contexts)?.model} ${turns[0]?.origin === "host"}`;
  return { title: contexts.harness.title, version, setUp, digests: Object.fromEntries(digests) };
}

function fixedTokensOf({ window }: Round): number | undefined {
  // Before the first answer, all that a transcript leaves out is the system prompt and the tools.
  const fixed = SOURCE_KINDS.filter((kind) => isStanding(kind) || kind === "unknown");
  return sum(fixed, (kind) => window[kind] ?? 0) || undefined;
}

function brokenHooks(steps: (Round | Turn)[]): number {
  const failures = steps.flatMap(({ hooks, end }) => hooks.filter((run) => hookBroke(run, end)));
  return sum(failures, ({ count }) => count ?? 1);
}

/** The earliest first. A turn that asked no model goes with the work before it. */
function stretchesOf(
  contexts: SessionContexts,
  ran: Map<Round, Pick<Stretch, "files" | "readAt" | "sent">>,
): Stretch[] {
  const { counts, cost, alerts, rounds, turns, channels } = contexts.session;
  // An agent whose hooks Reins knows nothing of may not log them.
  const showsHooks =
    channels.some((channel) => channel === "transcript" || channel === "otel") &&
    (contexts.harness.health !== undefined || rounds.some(({ hooks }) => hooks.length > 0));
  const isPriced = cost !== null && counts.unpriced + counts.estimated === 0 && counts.copied === 0;
  const loops = groupBy(alerts, ({ family, level, round }) =>
    family === "loop" && level === "alert" ? round : undefined,
  );
  const ofTurn = groupBy(rounds, ({ turn }) => turn ?? "");
  const groups =
    counts.rounds > 0
      ? [...groupBy(rounds, (round) => `${round.turn} ${JSON.stringify(ran.get(round))}`).values()]
      : [];
  const startOf = ([round]: Round[]): number => round?.startedAt ?? 0;
  groups.sort((a, b) => startOf(a) - startOf(b));
  const turnsOf = groupBy(turns, ({ startedAt }) => groups[Math.max(0, indexAtTime(groups, startedAt, startOf))]);
  const first = firstRound(contexts);
  const shareOfTurn = ({ turn }: Round): number => (turn ? 1 / (ofTurn.get(turn)?.length ?? 1) : 0);
  return groups.map((own) => ({
    at: startOf(own),
    ...(own[0] && ran.get(own[0])),
    rounds: own.filter(inAgentLoop).length,
    turns: sum(own, shareOfTurn),
    cost: isPriced ? sum(own, (round) => round.cost ?? 0) : undefined,
    loops: sum(own, ({ id }) => loops.get(id)?.length ?? 0),
    denials: sum(own, ({ toolCalls }) => toolCalls.filter(({ outcome }) => outcome === "denied").length),
    hookFailures: showsHooks ? brokenHooks([...own, ...(turnsOf.get(own) ?? [])]) : undefined,
    fixedTokens: first && own.includes(first) ? fixedTokensOf(first) : undefined,
  }));
}

export function vitalsOf(contexts: SessionContexts, facts: readonly Fact[]): Vitals {
  const { id, startedAt, endedAt, project, turns, version } = contexts.session;
  const files = new SessionFiles(contexts, facts);
  const [versions, sets] = [new Map<FileVersion, number>(), new Map<string, number>()];
  const fileSets: number[][] = [];
  const setOf = (own: Iterable<FileVersion>): number => {
    const set = [...own].map((one) => remembered(versions, one, () => versions.size));
    return remembered(sets, set.join(), () => fileSets.push(set) - 1);
  };
  const ran = new Map(
    [...files.ofRounds()].map(([round, { versions: own, readAt, sent }]) => [
      round,
      own ? { files: setOf(own), sent } : { readAt, sent },
    ]),
  );
  const copies = files.copies
    .filter(({ isWatched }) => isWatched)
    .map(({ at, home, files }) => {
      const turn = turns.findLast((one) => one.startedAt <= at) ?? turns[0];
      return { at, home, branch: turn?.branch, files: setOf(files.values()) };
    });
  // A session may be resumed with a newer client.
  const clients = factsOf(facts, "session")
    .flatMap(({ version, at = 0 }) => (version ? { version, at } : []))
    .sort((a, b) => a.at - b.at);
  const clientAt = (time: number): string | undefined =>
    clients[
      Math.max(
        0,
        indexAtTime(clients, time, ({ at }) => at),
      )
    ]?.version ??
    version ??
    undefined;
  return {
    session: id,
    startedAt,
    endedAt,
    folder: project,
    branches: [...new Set(turns.flatMap(({ branch }) => branch ?? []))],
    stretches: stretchesOf(contexts, ran).map((one) => ({ ...one, version: clientAt(one.at) })),
    versions: [...versions.keys()],
    fileSets,
    copies,
    client: clientOf(contexts, clientAt(startedAt)),
  };
}
