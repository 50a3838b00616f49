// What one session adds to its project's trend.

import { hookBroke } from "../../../model/describe";
import type { HarnessFile } from "../../../model/evidence";
import { type Fact, factsOf, loadAs } from "../../../model/facts";
import type { Vitals } from "../../../model/session-use";
import { isStanding, type Round, SOURCE_KINDS } from "../../../model/vocabulary";
import type { SessionContexts } from "../../../session/context/session-contexts";
import { append, sum } from "../../../util/collections";
import { digest } from "../../../util/digest";

/** Memory is the agent's own, and flags are for one run. */
export function lastingFiles(files: HarnessFile[]): HarnessFile[] {
  return files.filter(({ role, scope }) => role !== "memory" && scope !== "flag");
}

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

function clientOf(contexts: SessionContexts): Vitals["client"] {
  const { version, turns } = contexts.session;
  const digests = [...clientTexts(contexts)].map(([name, text]) => [name, digest(text).slice(0, 8)]);
  if (!version || digests.length === 0) return undefined;
  const setUp = `${contexts.harness.name} ${firstRound(contexts)?.model} ${turns[0]?.origin === "host"}`;
  return { title: contexts.harness.title, version, setUp, digests: Object.fromEntries(digests) };
}

/** A session that was not watched has a later copy of the files, which tells nothing of what changed when. */
function filesOf({ session, load }: SessionContexts, facts: readonly Fact[]): Vitals["files"] {
  const [first] = factsOf(facts, "snapshot").sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
  const files = lastingFiles(loadAs(load, "snapshot", first?.ref)?.content ?? []);
  if (!first || files.some(({ modifiedAt = 0 }) => modifiedAt > session.endedAt)) return undefined;
  return { digest: digest(JSON.stringify(files.map(({ path, text }) => [path, text]))), ref: first.ref };
}

export function vitalsOf(contexts: SessionContexts, facts: readonly Fact[]): Vitals {
  const { id, startedAt, counts, cost, alerts, rounds, turns, channels } = contexts.session;
  const failures = [...rounds, ...turns].flatMap(({ hooks, end }) => hooks.filter((run) => hookBroke(run, end)));
  // An agent whose hooks Reins knows nothing of may not log them.
  const showsHooks =
    channels.some((channel) => channel === "transcript" || channel === "otel") &&
    (contexts.harness.health !== undefined || rounds.some(({ hooks }) => hooks.length > 0));
  const window = firstRound(contexts)?.window ?? {};
  // Before the first answer, all that a transcript leaves out is the system prompt and the tools.
  const fixed = SOURCE_KINDS.filter((kind) => isStanding(kind) || kind === "unknown");
  return {
    session: id,
    startedAt,
    rounds: counts.rounds,
    turns: counts.turns,
    cost: counts.unpriced > 0 || counts.copied > 0 ? null : cost,
    loops: alerts.filter(({ family, level }) => family === "loop" && level === "alert").length,
    denials: counts.denied,
    hookFailures: showsHooks ? sum(failures, ({ count }) => count ?? 1) : undefined,
    fixedTokens: sum(fixed, (kind) => window[kind] ?? 0) || undefined,
    files: filesOf(contexts, facts),
    client: clientOf(contexts),
  };
}
