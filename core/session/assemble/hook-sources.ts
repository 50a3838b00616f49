import type { Harness } from "../../model/interfaces/harness";
import type { Moment } from "../../model/snapshots";
import type { Decision, Round, Turn } from "../../model/vocabulary";

/** Gives each end that a hook brought about the place where that hook is defined. */
export function citeHooks(steps: (Round | Turn)[], { provenance }: Harness, momentAt: (at: number) => Moment): void {
  for (const step of steps) {
    const cited = (decision: Decision): Decision => {
      const command =
        decision.source?.hook ??
        step.hooks.find((run) => (run.halts || run.outcome === "blocked") && run.command)?.command;
      if (decision.mechanism !== "hook" || !command) return decision;
      return {
        ...decision,
        source: provenance?.locateHook(command, momentAt(step.startedAt)) ?? { kind: "hook", hook: command },
      };
    };
    const { end } = step;
    if (end) step.end = { ...cited(end), overruledBy: end.overruledBy && cited(end.overruledBy) };
  }
}
