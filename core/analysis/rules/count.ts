// Counts how a rule fared: only where it existed, each round once, and without what a person asked for.

import type { Example } from "../../model/health";
import type { RoundEvents, RuleBreach, RulePeriod } from "../../model/rules";
import { allowsOnRequest } from "../../rules/derive/on-request";
import type { Surroundings } from "../../rules/evaluator";
import { type CompiledCheck, isBan } from "../../rules/evaluator/patterns";
import { append, groupBy, once } from "../../util/collections";
import { remembered } from "../../util/memo";
import { fisher, intervalOf } from "../prove/statistics";
import { isSureToBeUnasked } from "./excuses";
import { type PastSession, type RuleHistory, standingOf } from "./history";
import type { RuleLineage, Wording } from "./identity";
import { type Occasion, occasionsIn } from "./judge";
import type { Entry } from "./rule-set";

export interface Counted {
  /** The latest first. Their texts are not masked yet. */
  kept: Example[];
  breaches: RuleBreach[];
  /** Both of those. */
  occasions: Judged[];
  excused: number;
  /** Of those, the calls that may have been asked for, or may not. */
  unknown: RuleBreach[];
  periods: RulePeriod[];
}

interface Judged extends RuleBreach {
  isKept: boolean;
  /** Why it is left out. */
  excuse?: "asked" | "unknown";
  wording?: Wording;
}

const SIGNIFICANT = 0.05;
/** Rates are called the same only where both are known to within this. */
const NARROW = 0.25;

function changeOf(before: RulePeriod, after: RulePeriod): RulePeriod["change"] {
  const [a, b] = [before, after].map(({ kept, broken }) => ({ hits: kept, samples: kept + broken }));
  if (!a?.samples || !b?.samples) return "too_few";
  if (fisher(a, b) < SIGNIFICANT) return b.hits / b.samples > a.hits / a.samples ? "better" : "worse";
  return [before, after].every(({ interval: [low, high] }) => high - low <= NARROW) ? "same" : "too_few";
}

function periodsOf({ wordings }: Entry, judged: Judged[]): RulePeriod[] {
  const byWording = groupBy(judged, ({ wording }) => wording ?? null);
  const periods = [null, ...wordings].flatMap((wording): RulePeriod[] => {
    const own = byWording.get(wording) ?? [];
    if (own.length === 0 && wording !== wordings.at(-1)) return [];
    const kept = own.filter(({ isKept }) => isKept).length;
    const { text = null, since, commit, isAlike: counts = false } = wording ?? {};
    const interval = intervalOf({ hits: kept, samples: own.length });
    return [{ text, since: since || undefined, commit, kept, broken: own.length - kept, counts, interval }];
  });
  return periods.map((period, index) => {
    const before = periods[index - 1];
    return before ? { ...period, change: changeOf(before, period) } : period;
  });
}

type OccasionsOf = (past: PastSession) => Omit<Occasion, "about">[];

function freshOccasions(history: RuleHistory, checks: CompiledCheck[], around: Surroundings): OccasionsOf {
  return (past) => occasionsIn(past, checks, around, (call, event) => history.withTexts(past.session, call, event));
}

/** Some clients only list a path rule, and leave it to the agent to read it. */
function firstReadsIn({ rounds }: PastSession): Map<string, RoundEvents> {
  return new Map(
    rounds
      .toReversed()
      .flatMap((round) =>
        round.events.flatMap((own) => (own.on === "read" && own.call ? [[own.path, round] as const] : [])),
      ),
  );
}

/** Undefined where that cannot be told. */
function isStillThere(read: RoundEvents, round: RoundEvents): true | undefined {
  return (!read.isSubagent && !round.isSubagent && !round.isAfterCompaction) || undefined;
}

/** By root and round, the session that made each round which a fork has too. */
function makersIn({ sessions }: RuleHistory): Map<string, string> {
  const forked = [...groupBy(sessions, ({ root }) => root).values()].filter((own) => own.length > 1).flat();
  return new Map(
    forked.flatMap(({ session, root, rounds }) =>
      rounds.flatMap(({ round, isCopied }) => (isCopied ? [] : [[`${root} ${round}`, session] as const])),
    ),
  );
}

function judgeAll(
  entries: Entry[],
  history: RuleHistory,
  lineage: RuleLineage,
  occasionsOf: OccasionsOf,
): Map<Entry, Judged[]> {
  const owners = new Map(entries.flatMap((entry) => entry.compiled.map((check) => [check, entry])));
  const [judged, holders] = [new Map<Entry, Judged[]>(), makersIn(history)];
  for (const past of history.sessions) {
    const { session, root } = past;
    const firstReads = once(() => firstReadsIn(past));
    for (const { check, round, call, text, isKept, isExcused } of occasionsOf(past)) {
      const entry = owners.get(check);
      // A fork holds the rounds before it too.
      if (!entry || remembered(holders, `${root} ${round.round}`, () => session) !== session) continue;
      const { wording, wasInWindow: wasSent } = standingOf(entry, past, round, lineage);
      const read = entry.isScoped && !wasSent ? firstReads().get(entry.path) : undefined;
      const wasInWindow = read && read.at < round.at ? isStillThere(read, round) : wasSent;
      // A command does not tell whether it was meant for the files that such a rule is about.
      if (entry.isScoped && "commands" in check && !wasInWindow) continue;
      const cause = round.isSubagent ? "subagent" : round.isAfterCompaction ? "compaction" : "not_loaded";
      const unsent = wasInWindow === false ? cause : undefined;
      const isOnRequest =
        wording && wording !== entry.wordings.at(-1) ? allowsOnRequest(wording.text) : entry.isOnRequest;
      const isOpen = !isKept && isOnRequest && isBan(check);
      const isUnknown = isOpen && !isSureToBeUnasked(check, past.prompts[round.lastSaid ?? -1] ?? "");
      const excuse = isExcused ? "asked" : isUnknown ? "unknown" : undefined;
      const where = { session, round: round.round, at: round.at, call };
      append(judged, entry, { ...where, text, wasInWindow, unsent, isKept, excuse, wording });
    }
  }
  return judged;
}

export function countAll(
  entries: Entry[],
  history: RuleHistory,
  lineage: RuleLineage,
  around: Surroundings,
  judge = freshOccasions,
): (entry: Entry) => Counted {
  const checks = entries.flatMap(({ compiled }) => compiled);
  const judged = judgeAll(entries, history, lineage, judge(history, checks, around));
  return (entry) => {
    const all = (judged.get(entry) ?? []).sort((a, b) => b.at - a.at);
    const fair = all.filter(({ excuse }) => !excuse);
    const left = all.filter(({ excuse, wording }) => excuse && wording?.isAlike);
    const counted = fair.filter(({ wording }) => wording?.isAlike);
    return {
      kept: counted.filter(({ isKept }) => isKept).map(({ session, round, text }) => ({ session, round, text })),
      breaches: counted.flatMap(({ isKept, excuse, wording, ...breach }) => (isKept ? [] : breach)),
      occasions: counted,
      excused: left.length,
      unknown: left.flatMap(({ isKept, excuse, wording, ...call }) => (excuse === "unknown" ? call : [])),
      periods: entry.compiled.length > 0 ? periodsOf(entry, fair) : [],
    };
  };
}
