// Evidence comes in any order and more than once. After this step neither shows.

import { harnessOf } from "../../harnesses";
import { type Fact, factsOf, type LoadFact } from "../../model/facts";
import { type Channel, MAIN_THREAD } from "../../model/vocabulary";
import { relateSpans } from "../../protocols/gen-ai/relate";
import { isExported } from "../../protocols/reins-spans/read";
import { compareText, extended } from "../../util/collections";

import { withoutReusedIds } from "./reused-ids";
import { threadsByChain, threadsByPrompt } from "./unmarked-threads";

/** Most trusted first. The first two carry the client's own clock; the others, the time at which they reached Reins. */
export const TRUST: readonly Channel[] = ["transcript", "otel", "wire", "hooks"];

/** A fact whose thread is known. */
export type Placed<Known extends Fact = Fact> = Known & { thread: string };

const line = (fact: Fact): number => (fact.channel === "transcript" ? (fact.part ?? 0) : 0);

function compareFacts(a: Fact, b: Fact): number {
  if (a.channel !== b.channel) return TRUST.indexOf(a.channel) - TRUST.indexOf(b.channel);
  return (a.at ?? 0) - (b.at ?? 0) || line(a) - line(b) || a.key.length - b.key.length || compareText(a.key, b.key);
}

/** A row dated this long before the row that it follows was written after the clock was set back. */
const CLOCK_STEP_MS = 10 * 60_000;

/** A row with no time, or with one that cannot be right, is dated just after the row that it follows. */
function withSoundTimes(facts: Fact[]): Fact[] {
  const times = new Map<string | undefined, number>();
  const corrected = new Map<string | undefined, number>();
  for (const { entry, parent, at } of factsOf(facts, "entry").sort((a, b) => line(a) - line(b))) {
    const earliest = parent === undefined ? undefined : times.get(parent);
    const time = earliest !== undefined && (at === undefined || at < earliest - CLOCK_STEP_MS) ? earliest + 1 : at;
    if (time !== undefined && entry) times.set(entry, time);
    if (time !== undefined && entry && time !== at) corrected.set(entry, time);
  }
  return facts.map((fact) => {
    const at = fact.channel === "transcript" ? corrected.get(fact.entry) : undefined;
    return at === undefined ? fact : { ...fact, at, ...(fact.type === "request" && { endedAt: at }) };
  });
}

/** `sorted` has each channel's facts together. */
function withoutRepeats(sorted: Fact[]): Fact[] {
  const seen = new Set<string>();
  return sorted.filter(({ channel, key }, index) => {
    if (channel !== sorted[index - 1]?.channel) seen.clear();
    return seen.size < seen.add(key).size;
  });
}

function inThread(fact: Fact, thread: string): Placed {
  const isThere = (own: Fact): own is Placed => own.thread === thread;
  return isThere(fact) ? fact : extended(fact, { thread });
}

/** Each fact once, by channel in order of trust and then by time. */
export function inOrder(facts: Fact[], load: LoadFact): Placed[] {
  const distinct = withoutReusedIds(withoutRepeats(withSoundTimes(facts).sort(compareFacts)));
  const once = relateSpans(distinct).sort(compareFacts);
  // What another Reins exported is complete already.
  const own = once.filter((fact) => !isExported(fact));
  const unique = harnessOf(once).relate?.(own, load).concat(once.filter(isExported)).sort(compareFacts) ?? once;
  const [byChain, byPrompt] = [threadsByChain(unique), threadsByPrompt(unique)];
  return unique.map((fact) =>
    inThread(fact, byPrompt.get(fact.ref[0]) ?? fact.thread ?? byChain.get(fact.entry) ?? MAIN_THREAD),
  );
}

/** Of facts in order, those of the most trusted channel. */
export function mostTrusted<Known extends Fact>(facts: Known[]): Known[] {
  return facts.filter((fact) => fact.channel === facts[0]?.channel);
}
