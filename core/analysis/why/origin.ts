// Of all the places at which a session had a text, the one that it came from.

import type { Session } from "../../model/session";
import { isStanding } from "../../model/sources";
import type { Hit } from "./hits";

/** It stands in one of the user's own files. A hook's output that has no line may only repeat what the hook was given. */
export function isWrittenDown({ source: { kind, path, line } }: Hit): boolean {
  return isStanding(kind) && path !== undefined && (kind !== "hook" || line !== undefined);
}

/** A tool's description often only points at an instruction that stands elsewhere, and a summary only repeats. */
function placeInRound({ source }: Hit): number {
  if (!isStanding(source.kind)) return source.kind === "summary" ? 4 : 3;
  return source.path ? 0 : source.kind === "tool_definition" ? 2 : 1;
}

/**
 * A file of the harness comes before whatever quotes it, even where only a subagent got the file. Otherwise it is the
 * first that the main thread had. `hits` are in the order in which they stood in their requests.
 */
export function originAmong(hits: Hit[], { rounds }: Session): Hit | undefined {
  const order = new Map(rounds.map(({ id }, index) => [id, index]));
  const at = ({ firstRound }: Hit): number => order.get(firstRound) ?? 0;
  const inOrder = hits.toSorted((a, b) => at(a) - at(b) || placeInRound(a) - placeInRound(b));
  const inLoop = inOrder.filter(({ threads }) => threads.length > 0);
  const main = inLoop.filter(({ subagent }) => subagent === undefined);
  const isBuiltIn = main[0] !== undefined && isStanding(main[0].source.kind);
  return (
    main.find(isWrittenDown) ??
    (isBuiltIn ? undefined : inLoop.find(isWrittenDown)) ??
    main[0] ??
    inLoop[0] ??
    inOrder[0]
  );
}
