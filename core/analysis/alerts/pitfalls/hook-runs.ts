// A session's hook runs, by hook.

import type { HookRun } from "../../../model/hook-runs";
import type { Activity, Detection } from "../../../model/interfaces/detector";
import type { Round } from "../../../model/rounds";
import type { Source } from "../../../model/sources";
import { groupBy } from "../../../util/collections";
import { preview, scriptNameIn } from "../../../util/text";

export interface PlacedRun {
  run: HookRun;
  round: Round;
}

const NAME_CHARS = 80;

export function runsByHook({ session }: Activity, isWanted: (placed: PlacedRun) => boolean): Map<string, PlacedRun[]> {
  const runs = session.rounds.flatMap((round) => round.hooks.map((run) => ({ run, round })));
  return groupBy(runs.filter(isWanted), ({ run }) => run.command ?? "");
}

/** As the subject of a sentence. One hook may run at many events. */
export function hookName(runs: PlacedRun[]): string {
  const events = [...new Set(runs.map(({ run }) => run.occasion ?? run.event))];
  const kind = events.length === 1 ? `${events.join()} hook` : "hook";
  const command = runs[0]?.run.command;
  const script = command && scriptNameIn(command);
  return command ? `The ${kind} ${script ?? `“${preview(command, NAME_CHARS)}”`}` : `A ${kind}`;
}

export function extentOfRuns(
  first: PlacedRun,
  runs: PlacedRun[],
): Pick<Detection, "round" | "rounds" | "calls" | "source"> {
  const source: Source | undefined = first.run.command ? { kind: "hook", hook: first.run.command } : undefined;
  return {
    round: first.round.id,
    rounds: [...new Set(runs.map(({ round }) => round.id))],
    calls: runs.flatMap(({ run }) => run.call ?? []),
    source,
  };
}
