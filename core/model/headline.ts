// A session in one sentence.

import { groupBy } from "../util/collections";
import { plural, times } from "../util/format";
import { capitalised, preview } from "../util/text";
import { brokenDenial, failedQuietly } from "./calls";
import { stopperOf } from "./decision-words";
import type { Round } from "./rounds";
import type { Session } from "./session";

/** How the last goal stood at its last check. */
function goalClause(rounds: Round[]): string | false {
  const verdicts = rounds.flatMap(({ marks }) => marks.flatMap(({ goal }) => goal ?? []));
  const last = verdicts.at(-1);
  if (!last) return false;
  const checks = verdicts.filter(({ condition }) => condition === last.condition).length;
  return `a model judged the goal “${preview(last.condition, 80)}” ${last.met ? "met" : "not met"} after ${plural(checks, "check")}`;
}

/** The session in one sentence: what went otherwise than planned. */
export function headline({ turns, rounds }: Session): string {
  const calls = rounds.flatMap((round) => round.toolCalls);
  const denials = groupBy(
    calls.filter((call) => call.outcome === "denied"),
    ({ decision }) => stopperOf(decision),
  );
  const count = (test: (round: Round) => boolean): number => rounds.filter(test).length;
  // What ends a turn may end its subagents too, which is still one event.
  const ends = [...turns.map(({ id, end }) => ({ turn: id, end })), ...rounds];
  const endedBy = (mechanism: string): number =>
    new Set(ends.filter(({ end }) => end?.mechanism === mechanism).map(({ turn }) => turn)).size;
  const failed = calls.filter((call) => call.failed).length;
  const invalid = calls.filter(({ outcome }) => outcome === "invalid").length;
  const corrections = turns.filter(({ corrects }) => corrects).length;
  const marks = [...turns, ...rounds].flatMap((step) => step.marks);
  const compactions =
    marks.filter(({ kind }) => kind === "compaction").length || count(({ kind }) => kind === "compaction");
  const brokenHooks = [...turns, ...rounds]
    .flatMap((round) => round.hooks)
    .filter(({ outcome }) => outcome === "failed" || outcome === "timed_out").length;
  const failedChecks = calls.filter(failedQuietly).length;
  const retried = count((round) => round.retries.length > 0);
  const broken = rounds.flatMap(({ breaches = [] }) => breaches.map(({ rule }) => rule.id));
  const rules = new Set(broken).size;
  const rewound = turns.filter((turn) => turn.rewound).length;
  const forced = calls.filter(brokenDenial).length;
  const answered = calls.filter(({ outcome, resultBy }) => outcome === "never_ran" && resultBy).length;
  const clauses = [
    forced > 0 && `a mod let ${plural(forced, "call")} run over a deny rule`,
    answered > 0 && `a mod answered ${plural(answered, "call")} that never ran`,
    goalClause(rounds),
    rules > 0 && `the agent broke ${plural(rules, "rule")}${broken.length > rules ? ` ${times(broken.length)}` : ""}`,
    ...[...denials].map(([who, denied]) => `${who} stopped ${plural(denied.length, "call")}`),
    failed > 0 && `${failed} of ${plural(calls.length, "tool call")} failed`,
    invalid > 0 && `the client found ${plural(invalid, "call")} invalid`,
    failedChecks > 0 && `${plural(failedChecks, "check")} failed with no error code`,
    brokenHooks > 0 && `hooks failed or timed out ${times(brokenHooks)}`,
    corrections > 0 && `${plural(corrections, "prompt")} corrected the work`,
    endedBy("interrupt") > 0 && `the user interrupted ${times(endedBy("interrupt"))}`,
    endedBy("hook") > 0 && `a hook ended ${plural(endedBy("hook"), "turn")}`,
    endedBy("max_turns") > 0 && `the round limit ended ${plural(endedBy("max_turns"), "turn")}`,
    endedBy("max_budget") > 0 && `the budget ended ${plural(endedBy("max_budget"), "turn")}`,
    endedBy("api_error") > 0 && `an API error ended ${plural(endedBy("api_error"), "turn")}`,
    retried > 0 && `${plural(retried, "request")} had to be retried`,
    compactions > 0 && `the context was compacted ${times(compactions)}`,
    rewound > 0 && `a rewind dropped ${plural(rewound, "turn")}`,
  ].filter((clause) => clause !== false);
  if (clauses.length === 0)
    return calls.length === 0
      ? "The model called no tools."
      : `${plural(calls.length, "tool call")}; none was stopped or failed.`;
  return `${capitalised(clauses.join("; "))}.`;
}
