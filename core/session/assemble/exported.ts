// Steps that came as another Reins' export. Its conclusions stand, unless this one has evidence of its own.

import type { Alert } from "../../model/alerts";
import { type FactOf, factsOf } from "../../model/facts";
import type { HookRun } from "../../model/hook-runs";
import type { Thread } from "../../model/session";
import { groupBy, maxBy } from "../../util/collections";
import type { Placed } from "../order";
import type { Draft } from "./drafts";
import type { TurnDraft } from "./turns";

type ExportedStep = FactOf<"exported">;

/** A step may be exported again, with content or after it has ended. The fullest account is the one to keep. */
function weightOf({ ofCall, ofRound, ofTurn, hooks, alerts }: ExportedStep): number {
  return ofCall?.outcome === "pending" ? 0 : JSON.stringify([ofCall, ofRound, ofTurn, hooks, alerts]).length;
}

const hooksOf = ({ hooks = [], ref }: ExportedStep): HookRun[] => hooks.map((run) => ({ ...run, ref }));

/** Returns the session's alerts where all its rounds came in an export, as they could not be found again from those. */
export function adoptExported(
  facts: Placed[],
  drafts: Draft[],
  turns: TurnDraft[],
  threads: Thread[],
): Alert[] | undefined {
  const byId = groupBy(factsOf(facts, "exported"), (fact) => fact.id);
  if (byId.size === 0) return undefined;
  const told = (id: string, part: "ofTurn" | "ofThread" | "ofRound" | "ofCall"): ExportedStep | undefined =>
    maxBy(byId.get(id)?.filter((fact) => fact[part]) ?? [], weightOf);

  for (const thread of threads) Object.assign(thread, told(thread.id, "ofThread")?.ofThread);
  for (const { turn, channels } of turns) {
    const fact = channels.has("transcript") || channels.has("hooks") ? undefined : told(turn.id, "ofTurn");
    if (fact) Object.assign(turn, fact.ofTurn, { hooks: hooksOf(fact) });
  }
  const adopted = new Map<Draft, ExportedStep>();
  for (const draft of drafts) {
    const { round, request } = draft;
    const fact = request?.facts.every(({ facet }) => facet === "export") ? told(round.id, "ofRound") : undefined;
    if (!fact) continue;
    adopted.set(draft, fact);
    Object.assign(round, fact.ofRound, { hooks: hooksOf(fact) });
    for (const call of round.toolCalls) Object.assign(call, told(`${round.id}:${call.id}`, "ofCall")?.ofCall);
  }
  if (adopted.size < drafts.length) return undefined;
  drafts.sort((a, b) => (adopted.get(a)?.position ?? 0) - (adopted.get(b)?.position ?? 0));
  return [...adopted.values()].flatMap(({ alerts }) => alerts ?? []);
}
