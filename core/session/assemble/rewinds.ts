// A rewind takes turns out of the conversation, and leaves their records. The next prompt then follows an earlier turn.

import { factsOf } from "../../model/facts";
import { groupBy } from "../../util/collections";
import type { Placed } from "../order";
import type { Draft } from "./drafts";
import { said } from "./requests";
import type { TurnDraft } from "./turns";

/** For each turn, the position of the one that it follows in the conversation, or -1 for none. */
function predecessors(facts: Placed[], turns: TurnDraft[], draftsOf: Map<string, Draft[]>): number[] {
  const parents = new Map(factsOf(facts, "entry").map(({ entry, parent }) => [entry, parent]));
  /** By entry, and by the digest of a request: the last turn that the conversation holds at that point. */
  const reached = new Map<string | undefined, number>();
  return turns.map(({ turn, facts: prompts }, index) => {
    const logged = prompts.find(({ channel, entry }) => channel === "transcript" && entry && parents.has(entry));
    const lineages = (draftsOf.get(turn.id) ?? []).flatMap(
      ({ request }) => (request && said(request, "lineage")) ?? [],
    );
    if (!logged) {
      const before = lineages[0] && reached.get(lineages[0].before);
      for (const { whole } of lineages) reached.set(whole, index);
      return before ?? index - 1;
    }
    const walked = new Set<string>();
    let entry = parents.get(logged.entry);
    for (; entry !== undefined && !reached.has(entry) && !walked.has(entry); entry = parents.get(entry))
      walked.add(entry);
    // A chain also begins anew after a compaction or a broken line.
    const before = reached.get(entry) ?? (entry === undefined && logged.signals?.isFirst ? -1 : index - 1);
    for (const passed of walked) reached.set(passed, before);
    reached.set(logged.entry, index);
    return before;
  });
}

export function markRewound(facts: Placed[], turns: TurnDraft[], drafts: Draft[]): void {
  if (turns.length < 2) return;
  const draftsOf = groupBy(drafts, ({ round }) => (round.kind === "main" ? round.turn : undefined));
  const before = predecessors(facts, turns, draftsOf);
  const wasAnswered = ({ turn }: TurnDraft): boolean =>
    draftsOf.get(turn.id)?.some(({ round }) => round.state === "answered") ?? false;
  // A command that ran after the last answer may stand anywhere in the chain.
  let kept = turns.findLastIndex(({ turn }) => draftsOf.has(turn.id));
  for (let index = kept; index >= 0; index--) {
    const own = turns[index];
    if (index === kept) kept = before[index] ?? -1;
    else if (own && wasAnswered(own)) own.turn.rewound = true;
  }
}
