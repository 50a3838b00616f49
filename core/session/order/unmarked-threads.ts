// Older clients do not say which agent a request or a row belongs to.

import { type Fact, factsOf } from "../../model/facts";

/** By entry. Each thread that has no id is named after the first entry of its chain. */
export function threadsByChain(facts: Fact[]): Map<string | undefined, string> {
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

/** By evidence. On the wire, a subagent is a conversation that opens with a prompt which some call handed out. */
export function threadsByPrompt(facts: Fact[]): Map<number, string> {
  const delegated = new Set(factsOf(facts, "call").flatMap((call) => call.delegates ?? []));
  const byLineage = new Map<string | undefined, string>();
  const threads = new Map<number, string>();
  if (factsOf(facts, "thread").length > 0) return threads;
  for (const { channel, opens, lineage, ref } of factsOf(facts, "request")) {
    const thread =
      opens && delegated.has(opens.digest) ? `agent-${opens.digest.slice(0, 8)}` : byLineage.get(lineage?.before);
    if (channel !== "wire" || !thread || !lineage) continue;
    byLineage.set(lineage.whole, thread);
    threads.set(ref[0], thread);
  }
  return threads;
}
