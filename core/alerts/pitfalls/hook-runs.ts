// A session's hook runs, by hook.

import { groupBy } from "../../collections";
import { preview } from "../../text";
import type { HookRun, Round, Source } from "../../vocabulary";
import type { Activity, Detection } from "../detector";

export interface PlacedRun {
  run: HookRun;
  round: Round;
}

const NAME_CHARS = 80;

function eventOf({ event }: HookRun): string {
  return event.split(":", 1).join();
}

export function runsByHook({ session }: Activity, isWanted: (placed: PlacedRun) => boolean): Map<string, PlacedRun[]> {
  const runs = session.rounds.flatMap((round) => round.hooks.map((run) => ({ run, round })));
  return groupBy(runs.filter(isWanted), ({ run }) => `${eventOf(run)} ${run.command ?? ""}`);
}

/** As the subject of a sentence. */
export function hookName(run: HookRun): string {
  const script = run.command?.match(/[\w.-]+\.(?:sh|bash|py|[cm]?[jt]s|rb|ps1)\b/g)?.at(-1);
  return run.command
    ? `The ${eventOf(run)} hook ${script ?? `“${preview(run.command, NAME_CHARS)}”`}`
    : `A ${eventOf(run)} hook`;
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
