// What the detectors that look into requests share.

import type { Piece } from "../../../model/context";
import type { Activity } from "../../../model/interfaces/detector";
import { inAgentLoop, type Round } from "../../../model/rounds";
import { groupBy } from "../../../util/collections";
import { relativeTo } from "../../../util/format";
import { preview } from "../../../util/text";

const NAME_CHARS = 80;

export function lanesOf({ session }: Activity): Round[][] {
  return [...groupBy(session.rounds, (round) => (inAgentLoop(round) ? round.thread : undefined)).values()];
}

/** Each round with the one before it in its thread. */
export function pairsOf(activity: Activity): [previous: Round, round: Round][] {
  return lanesOf(activity).flatMap((lane) =>
    lane.flatMap((previous, index): [Round, Round][] => {
      const round = lane[index + 1];
      return round ? [[previous, round]] : [];
    }),
  );
}

export function pieceName({ session }: Pick<Activity, "session">, { source, label }: Piece): string {
  if (source.path && source.kind !== "hook") return relativeTo(session.project, source.path);
  if (source.kind === "hook")
    return source.hook ? `the output of the hook “${preview(source.hook, NAME_CHARS)}”` : "a hook's output";
  if (source.kind === "system_prompt") return "the system prompt";
  if (source.kind === "tool_definition" || source.kind === "mcp") return `the tool ${label ?? "list"}`;
  return label ? `the ${label}` : "an earlier message";
}
