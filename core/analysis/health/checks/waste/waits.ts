// The time for which a session stood still, at permission prompts and in hooks.

import { type Fact, factsOf } from "../../../../model/facts";
import type { Contexts } from "../../../../model/interfaces/contexts";
import type { Round } from "../../../../model/rounds";
import type { Turn } from "../../../../model/session";
import type { ApprovalWait, HookWait } from "../../../../model/waste";
import { groupBy } from "../../../../util/collections";
import { formatDuration, shortCommand } from "../../../../util/format";
import { remembered } from "../../../../util/memo";
import { maskFile } from "../../../../util/secrets/files";
import { wholeWords } from "../../../../util/text";

const KEPT_APPROVALS = 100;
const TARGET_CHARS = 100;

/** A prompt that ended in a refusal did its job, and a question is meant to wait. */
export function approvalsOf({ session, harness }: Contexts, facts: readonly Fact[], rounds: Round[]): ApprovalWait[] {
  const waited = rounds.flatMap((round) =>
    round.toolCalls.flatMap((call) =>
      call.waitedMs && call.outcome === "ran" && !harness.tools.questions?.includes(call.tool)
        ? { round, call, ms: call.waitedMs }
        : [],
    ),
  );
  if (waited.length === 0) return [];
  const ends = new Map(factsOf(facts, "result").map(({ ref, at }) => [ref.join(), at]));
  const kinds = new Map(factsOf(facts, "call").map(({ ref, fingerprint }) => [ref.join(), fingerprint?.kind]));
  const quoted = new Set<boolean>();
  return waited
    .sort((a, b) => b.ms - a.ms)
    .slice(0, KEPT_APPROVALS)
    .map(({ round, call: { tool, target, refs, durationMs = 0 }, ms }) => {
      const end = ends.get(String(refs.result));
      const at = end === undefined ? round.startedAt + (round.durationMs ?? 0) : end - durationMs - ms;
      const isEdit = ["edit", "write"].includes(kinds.get(String(refs.input)) ?? "");
      const wait: ApprovalWait = { at, ms, isEdit: isEdit || undefined };
      if (quoted.has(isEdit)) return wait;
      quoted.add(isEdit);
      const aim = shortCommand(session.project, wholeWords(target, TARGET_CHARS));
      return { ...wait, round: round.id, text: `${tool} waited ${formatDuration(ms)}: ${aim}` };
    });
}

/** Of the hooks that run side by side only the slowest is waited for, and without it the next slowest would be. */
export function hookWaitsOf(steps: (Round | Turn)[]): HookWait[] {
  const waits = new Map<string, HookWait>();
  for (const { hooks } of steps)
    for (const together of groupBy(hooks, ({ event, call, leads }) => `${event} ${call} ${leads}`).values()) {
      const [slowest, next] = together.toSorted((a, b) => (b.durationMs ?? 0) - (a.durationMs ?? 0));
      if (!slowest?.command || !slowest.durationMs || slowest.outcome === "timed_out") continue;
      const { command, durationMs } = slowest;
      const event = slowest.occasion ?? slowest.event;
      const wait = remembered(waits, `${event} ${command}`, () => ({
        event,
        command: maskFile(command),
        runs: 0,
        ms: 0,
      }));
      wait.runs++;
      wait.ms += durationMs - (next?.durationMs ?? 0);
    }
  return [...waits.values()];
}
