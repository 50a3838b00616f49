// Who decided how much of a session.

import type { ReplayStep } from "../../model/timeline";
import type { Decider, Decision, Mark, Session } from "../../model/vocabulary";
import { sum } from "../../util/collections";
import { formatDuration, plural } from "../../util/format";

const DECIDERS: readonly Decider[] = ["model", "rule", "human", "mixed", "host", "api", "unknown"];

export function decisionsOf(step: ReplayStep): Decision[] {
  if (step.kind === "thread") return [step.thread.start];
  const { start, end, marks } = step.kind === "turn" ? step.turn : step.round;
  const calls = step.kind === "round" ? step.round.toolCalls.filter(({ outcome }) => outcome !== "pending") : [];
  return [
    start,
    ...calls.map((call) => call.decision),
    ...marks.map((mark) => mark.start),
    end,
    end?.overruledBy,
  ].filter((decision) => decision !== undefined);
}

/** For each decider that had a part, that part as a phrase. */
export function sharesOf({ turns, rounds }: Pick<Session, "turns" | "rounds">): { by: Decider; phrase: string }[] {
  const calls = rounds.flatMap((round) => round.toolCalls);
  const ends = [...turns, ...rounds.filter(({ kind }) => kind === "main")].flatMap(({ end }) => end ?? []);
  const marks = [...turns, ...rounds].flatMap(({ marks }) => marks);
  const startsOf = (kind: Mark["kind"]): (Decision | undefined)[] =>
    marks.flatMap((mark) => (mark.kind === kind ? mark.start : []));
  return DECIDERS.flatMap((by) => {
    const own = calls.filter(({ decision, outcome }) => decision.by === by && outcome !== "pending");
    const count = (decisions: (Decision | undefined)[]): number =>
      decisions.filter((decision) => decision?.by === by).length;
    const ran = own.filter(({ outcome }) => outcome === "ran").length;
    const denied = own.filter(({ outcome }) => outcome === "denied").length;
    const invalid = own.filter(({ outcome }) => outcome === "invalid").length;
    const answered = own.filter(({ outcome, resultBy }) => outcome === "never_ran" && resultBy).length;
    const waited = sum(own, (call) => call.waitedMs ?? 0);
    const parts: [number, (count: number) => string][] =
      by === "unknown"
        ? [[own.length, (n) => `for ${plural(n, "call")}`]]
        : [
            [by === "model" ? calls.filter(({ madeBy }) => !madeBy).length : 0, (n) => `proposed ${plural(n, "call")}`],
            [count(turns.map(({ start }) => start)), (n) => `started ${plural(n, "turn")}`],
            [ran, (n) => `allowed ${n}`],
            [denied, (n) => `stopped ${n}`],
            [invalid, (n) => `found ${n} invalid`],
            [answered, (n) => `answered ${n}`],
            [own.length - ran - denied - invalid - answered, (n) => `cancelled ${n}`],
            [count(ends.filter((end) => !end.overruledBy)), (n) => `ended ${plural(n, "turn")}`],
            [count(ends.map((end) => end.overruledBy)), (n) => `overruled ${plural(n, "end")}`],
            [count(startsOf("step")), (n) => `decided ${plural(n, "step")}`],
            [count(startsOf("compaction")), (n) => `started ${plural(n, "compaction")}`],
            [waited, (ms) => `took ${formatDuration(ms)} to answer`],
          ];
    const phrase = parts.flatMap(([amount, words]) => (amount > 0 ? words(amount) : [])).join(", ");
    return phrase ? { by, phrase } : [];
  });
}
