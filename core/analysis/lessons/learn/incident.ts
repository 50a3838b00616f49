// An alert with the calls that it is about, all masked.

import type { Alert } from "../../../model/alerts";
import { HOOK_BLOCKS_ALL } from "../../../model/alerts";
import type { ToolCall } from "../../../model/calls";
import type { Summary } from "../../../model/session";
import type { MaskedContexts } from "../../../session/context/masked-contexts";
import { type CallDetail, callDetail } from "../../../session/details";
import { CONTROLS, preview } from "../../../util/text";

export type Involved = ToolCall & CallDetail;

export interface Incident extends Pick<Summary, "root" | "worktrees"> {
  alert: Alert;
  project: string;
  /** Up to the round that raised it, so that a draft stays the same while its alert grows. */
  calls: Involved[];
  /** The call that shows best what went wrong. */
  culprit?: Involved;
}

const MAX_CALLS = 40;

export function incidentOf(alert: Alert, { session, load }: MaskedContexts, project: string): Incident {
  // The calls that a broken hook blocked are not at fault.
  const named = new Set(alert.kind === HOOK_BLOCKS_ALL ? [] : alert.calls);
  const rounds = session.rounds.slice(0, session.rounds.findIndex(({ id }) => id === alert.round) + 1);
  const calls = rounds
    .flatMap(({ toolCalls }) => toolCalls.filter(({ id }) => named.has(id)))
    .slice(-MAX_CALLS)
    .map((call) => ({ ...call, ...callDetail(call, load) }));
  const last = calls.filter(({ id }) => rounds.at(-1)?.toolCalls.some((call) => call.id === id));
  const culprit = last.find(({ failed, outcome }) => failed || outcome !== "ran") ?? calls.at(-1);
  return { alert, project, root: session.root, worktrees: session.worktrees, calls, culprit };
}

/** Recorded text on one line, fit for a file that may be committed. */
export function quotable(text: string, limit: number): string {
  return preview(text, limit).replace(CONTROLS, "").toWellFormed();
}
