// Evidence comes in any order and more than once. After this step neither shows.

import { compareText } from "../collections";
import { type Fact, factsOf } from "../facts";
import { type Channel, MAIN_THREAD } from "../vocabulary";

/** Most trusted first. The first two carry the client's own clock; the others, the time at which they reached Reins. */
export const TRUST: readonly Channel[] = ["transcript", "otel", "wire", "hooks"];

/** A fact whose thread is known. */
export type Placed<Known extends Fact = Fact> = Known & { thread: string };

const line = (fact: Fact): number => (fact.channel === "transcript" ? (fact.part ?? 0) : 0);

function compareFacts(a: Fact, b: Fact): number {
  return (
    TRUST.indexOf(a.channel) - TRUST.indexOf(b.channel) ||
    (a.at ?? 0) - (b.at ?? 0) ||
    line(a) - line(b) ||
    a.key.length - b.key.length ||
    compareText(a.key, b.key)
  );
}

/** Names each thread that has no id after the first entry of its chain. */
function threadsByChain(facts: Fact[]): Map<string | undefined, string> {
  const entries = new Map(factsOf(facts, "entry").map((entry) => [entry.entry, entry]));
  const threads = new Map<string | undefined, string>();
  for (const start of entries.values()) {
    const walked = new Set<string | undefined>();
    let entry = start;
    while (entry.thread === undefined && !threads.has(entry.entry) && !walked.has(entry.entry)) {
      walked.add(entry.entry);
      const parent = entries.get(entry.parent);
      if (!parent || parent.thread !== undefined) break;
      entry = parent;
    }
    for (const id of walked) threads.set(id, threads.get(entry.entry) ?? `agent-${entry.entry?.slice(0, 8)}`);
  }
  return threads;
}

/** Each fact once, by channel in order of trust and then by time. */
export function inOrder(facts: Fact[]): Placed[] {
  const seen = new Set<string>();
  const unique = facts
    .toSorted(compareFacts)
    .filter(({ channel, key }) => !seen.has(channel + key) && seen.add(channel + key));
  const threads = threadsByChain(unique);
  return unique.map((fact) => ({ ...fact, thread: fact.thread ?? threads.get(fact.entry) ?? MAIN_THREAD }));
}

/** Of facts in order, those of the most trusted channel. */
export function mostTrusted<Known extends Fact>(facts: Known[]): Known[] {
  return facts.filter((fact) => fact.channel === facts[0]?.channel);
}
