// A rewind takes turns out of the conversation, and leaves their records. The next turn then follows an earlier one.
// Turns are followed by their responses, as a command's prompt may stand beside the conversation.

import { factsOf } from "../../model/facts";
import { firstOf, groupBy } from "../../util/collections";
import type { Placed } from "../order";
import type { Draft } from "./drafts";
import { type Request, said } from "./requests";
import type { TurnDraft } from "./turns";

type Answered = TurnDraft & { requests: Request[] };

/** For each turn, the position of the one that it follows in the conversation, or -1 for none. */
function predecessors(facts: Placed[], turns: Answered[]): number[] {
  // What a compaction left may hang on the conversation's opening, which is no return to it.
  const parents = new Map(
    factsOf(facts, "entry").map(({ entry, parent, compacted }) => [entry, compacted ? undefined : parent]),
  );
  /** By entry, and by the digest of a request: the last turn that the conversation holds at that point. */
  const reached = new Map<string | undefined, number>();
  return turns.map(({ facts: prompts, requests }, index) => {
    const response = firstOf(requests[0]?.facts ?? [], ({ entry }) => (parents.has(entry) ? entry : undefined));
    if (!response) {
      const lineages = requests.flatMap((request) => said(request, "lineage") ?? []);
      const before = lineages[0] && reached.get(lineages[0].before);
      for (const { whole } of lineages) reached.set(whole, index);
      return before ?? index - 1;
    }
    const walked = new Set<string>();
    let entry = parents.get(response);
    for (; entry !== undefined && !reached.has(entry) && !walked.has(entry); entry = parents.get(entry))
      walked.add(entry);
    // A chain also begins anew after a compaction or a broken line.
    const isFirst = entry === undefined && prompts.some(({ signals }) => signals?.isFirst);
    const before = reached.get(entry) ?? (isFirst ? -1 : index - 1);
    for (const passed of walked) reached.set(passed, before);
    reached.set(response, index);
    return before;
  });
}

export function markRewound(facts: Placed[], turns: TurnDraft[], drafts: Draft[]): void {
  if (turns.length < 2) return;
  const byTurn = groupBy(drafts, ({ round }) =>
    round.kind === "main" && round.state === "answered" ? round.turn : undefined,
  );
  const answered = turns
    .map(
      (own): Answered => ({ ...own, requests: byTurn.get(own.turn.id)?.flatMap(({ request }) => request ?? []) ?? [] }),
    )
    .filter(({ requests }) => requests.length > 0);
  const before = predecessors(facts, answered);
  let kept = answered.length - 1;
  for (const [index, { turn }] of [...answered.entries()].reverse()) {
    if (index === kept) kept = before[index] ?? -1;
    else turn.rewound = true;
  }
}
