// Runs checks over the kept events of a session.

import type { RoundEvents, RuleEvent, SessionEvents } from "../../model/rules";
import { type CheckState, type Surroundings, step, type Verdict } from "../../rules/evaluator";
import { isForFile } from "../../rules/evaluator/lines";
import { type CompiledCheck, patternsIn } from "../../rules/evaluator/patterns";
import { findInTime } from "../lessons/patterns";
import { isExcused } from "./excuses";

export interface Occasion extends Verdict {
  check: CompiledCheck;
  round: RoundEvents;
  call?: string;
  /** A person asked for it, or approved it. */
  isExcused: boolean;
}

function needsTexts(check: CompiledCheck, event: RuleEvent, { project, matches }: Surroundings): boolean {
  if (check.kind === "never-match") return event.on === "run";
  return check.kind === "added-lines" && event.on === "edit" && isForFile(check, project, event.path, matches);
}

export function occasionsIn(
  past: SessionEvents,
  checks: CompiledCheck[],
  around: Surroundings,
  withTexts = (_call: string, event: RuleEvent): RuleEvent[] => [event],
): Occasion[] {
  const rows = past.rounds.flatMap((round) => round.events.map((row) => ({ round, row, event: row })));
  // Texts are loaded outside the time limit, which may stop its work anywhere.
  const ofTexts = checks.filter(({ kind }) => kind === "never-match" || kind === "added-lines");
  const wanted = new Set(findInTime(ofTexts, (check) => rows.filter(({ row }) => needsTexts(check, row, around))));
  const events =
    wanted.size === 0
      ? rows
      : rows.flatMap((own) =>
          wanted.has(own) && own.row.call ? withTexts(own.row.call, own.row).map((event) => ({ ...own, event })) : own,
        );
  const judge = (check: CompiledCheck): Occasion[] => {
    const found: Occasion[] = [];
    let state: CheckState = {};
    for (const { round, row, event } of events) {
      const outcome = step(check, state, event, around);
      const { verdict } = outcome;
      state = outcome.state;
      if (!verdict) continue;
      // In a turn that nobody started, what a person last asked for still stands.
      const typed = past.prompts[round.prompt ?? -1] || (past.prompts[round.lastSaid ?? -1] ?? "");
      const excused = !verdict.isKept && isExcused(check, verdict, row.isApproved === true, typed);
      found.push({ ...verdict, check, round, call: row.call, isExcused: excused });
    }
    return found;
  };
  // A time limit costs a thread, and only a pattern can run away.
  const timed = checks.filter((check) => patternsIn(check).length > 0);
  return [...checks.filter((check) => !timed.includes(check)).flatMap(judge), ...findInTime(timed, judge)];
}
