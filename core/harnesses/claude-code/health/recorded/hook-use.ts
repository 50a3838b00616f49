// What a session shows of its hooks. One that passes in silence is not logged, so its occasions are kept as well.

import { HOOK_OUTPUT_UNSEEN, isOpen } from "../../../../model/alerts";
import { succeeded } from "../../../../model/calls";
import { type Fact, factsOf, hookOutput } from "../../../../model/facts";
import { isUnstarted } from "../../../../model/hook-reasons";
import type { HookRun } from "../../../../model/hook-runs";
import type { Mask } from "../../../../model/interfaces/check";
import type { Contexts } from "../../../../model/interfaces/contexts";
import type { Round } from "../../../../model/rounds";
import type { Session, Turn } from "../../../../model/session";
import type { HookUse } from "../../../../model/session-use";
import { type Moment, momentsOf, snapshotsOf } from "../../../../model/snapshots";
import { append, groupBy } from "../../../../util/collections";
import { maskFile } from "../../../../util/secrets/files";
import { preview } from "../../../../util/text";
import { BLOCKING_EXIT } from "../../common/names";
import { isLoggedAs, ownHooks, versionOf } from "./hook-versions";

export const KEPT = 30;
const COMPLAINT_CHARS = 600;

export function isFailure({ outcome }: Pick<HookRun, "outcome">): boolean {
  return outcome === "failed" || outcome === "timed_out";
}

/** A stack trace buries the line that says what went wrong. */
function complaintIn(printed: string, mask: Mask): string {
  const lines = printed.slice(-20_000).split("\n");
  const telling = lines.findLast((line) => /^\S*(Error|Exception)\b[^:]{0,40}: /.test(line));
  const said = telling ?? lines.findLast((line) => line.trim()) ?? "";
  return (
    said &&
    preview(mask(said).replace(/^Failed with non-blocking status code: (No stderr output)?/, ""), COMPLAINT_CHARS)
  );
}

/** A hook that refuses in JSON is named only by its call's decision. */
function withRefuser(run: HookRun, step: Round | Turn): HookRun {
  if (run.command || run.outcome !== "blocked" || !("toolCalls" in step)) return run;
  return { ...run, command: step.toolCalls.find(({ id }) => id === run.call)?.decision.source?.hook };
}

export function hooksUsed({ session, load }: Contexts, facts: readonly Fact[], mask: Mask): HookUse[] {
  const times = new Map(factsOf(facts, "hook").map(({ ref, at }) => [ref.join(), at ?? 0]));
  const snapshots = snapshotsOf(facts, load).sort((a, b) => a.at - b.at);
  const momentAt = momentsOf(snapshots, session.project);
  const placed = [...session.rounds, ...session.turns].flatMap((step: Round | Turn) =>
    step.hooks
      .map((run) => withRefuser(run, step))
      // An interruption cancels the hooks that are running, which is logged like a timeout.
      .filter(({ command, outcome }) => command && (outcome !== "timed_out" || step.end?.by !== "human"))
      .map((run) => ({
        run,
        round: "toolCalls" in step ? step.id : undefined,
        stepAt: step.startedAt,
        at: Math.max(step.startedAt, times.get(run.ref.join()) ?? 0),
      })),
  );
  const eventOf = ({ event }: HookRun): string => event.split(":", 1).join();
  placed.sort((a, b) => a.at - b.at);
  return [...groupBy(placed, ({ run }) => `${eventOf(run)}\0${run.command}`)].flatMap(([key, all]) => {
    const [event = "", logged = ""] = key.split("\0");
    const command = maskFile(logged);
    const versionAt = ({ files }: Moment): HookUse["version"] => {
      const hook = ownHooks(files).find((other) => isLoggedAs(other, { event, command }));
      return hook ? versionOf(hook) : { scripts: [] };
    };
    const alert = session.alerts.find(
      (one) => one.kind === HOOK_OUTPUT_UNSEEN && isOpen(one) && one.source?.hook === all[0]?.run.command,
    );
    return [...groupBy(all, ({ at }) => momentAt(at))].map(([moment, own]): HookUse => {
      for (const block of own.slice(-KEPT).filter(({ run }) => run.outcome === "blocked"))
        if (isUnstarted(hookOutput(block.run, load).stderr.slice(0, COMPLAINT_CHARS)))
          block.run = { ...block.run, outcome: "failed", exitCode: BLOCKING_EXIT };
      const failure = own.findLast(({ run }) => isFailure(run));
      const lost = own.find(({ round, run }) => round === alert?.round && run.call !== undefined);
      return {
        event,
        command,
        version: versionAt(moment),
        runs: own.slice(-KEPT).map(({ at, stepAt, round, run: { outcome, exitCode, durationMs } }) => ({
          at,
          stepAt,
          round,
          outcome,
          exitCode,
          durationMs,
        })),
        complaint: failure && complaintIn(hookOutput(failure.run, load).stderr, mask),
        unheard: alert &&
          lost && {
            at: lost.at,
            round: lost.round,
            text: mask(alert.evidence[0]?.text ?? ""),
            advice: mask(alert.advice),
          },
      };
    });
  });
}

/** When the latest events happened that surely start hooks: tool calls by their tool, and the others by their name. */
export function occasionsOf({ rounds, turns }: Session): Record<string, number[]> {
  const occasions = new Map<string, number[]>();
  const unopened = new Set(turns.filter(({ origin }) => origin === "human" || origin === "host").map(({ id }) => id));
  for (const { kind, turn = "", startedAt, toolCalls, end, marks } of rounds) {
    const happen = (name: string): void => append(occasions, name, startedAt);
    for (const { tool } of toolCalls.filter(succeeded)) happen(`:${tool}`);
    if (kind === "subagent" && end?.by === "model") happen("SubagentStop");
    if (kind !== "main") continue;
    if (!occasions.has("SessionStart")) happen("SessionStart");
    if (unopened.delete(turn)) happen("UserPromptSubmit");
    if (end?.by === "model") happen("Stop");
    if (marks.some((mark) => mark.kind === "compaction")) happen("PreCompact");
  }
  return Object.fromEntries([...occasions].map(([name, times]) => [name, times.slice(-KEPT)]));
}
