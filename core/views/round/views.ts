// What the replay asks about one round, beyond the round itself.

import type { Deed } from "../../analysis/why/bearing";
import { type Candidates, findCandidates } from "../../analysis/why/candidates";
import { inputText } from "../../model/actions";
import type { TracedContext } from "../../model/context";
import { type HookOutput, hookOutput } from "../../model/facts";
import type { Round } from "../../model/rounds";
import { type Delivery, deliveryOf } from "../../session/context/hook-delivery";
import type { SessionContexts } from "../../session/context/session-contexts";
import { callDetail, roundDetail } from "../../session/details";

export type HooksView = (HookOutput & { delivery?: Delivery })[];

export function hooksView(
  contexts: SessionContexts,
  round: Round,
  requestOf?: (round: Round) => TracedContext,
): HooksView {
  return round.hooks.map((run) => {
    const output = hookOutput(run, contexts.load);
    return { ...output, delivery: deliveryOf(contexts, round, run, output, requestOf) };
  });
}

/** The words of one of the round's calls, or else of its answer. */
export function deedOf(contexts: SessionContexts, round: Round, callId: string | null): Deed {
  const call = round.toolCalls.find(({ id }) => id === callId);
  const detail = call && callDetail(call, contexts.load);
  const action = detail?.action;
  const changed =
    action?.kind === "edit"
      ? action.edits.map(({ after }) => after).join("\n")
      : action?.kind === "write"
        ? action.content
        : undefined;
  const callText =
    action?.kind === "shell"
      ? action.command
      : changed === undefined
        ? inputText(detail?.input).replace(/^\w+: /gm, "")
        : `${call?.target} ${changed}`;
  const text = call
    ? callText
    : roundDetail(round, contexts.load)
        .output.flatMap((block) => (block.type === "text" ? block.text : []))
        .join("\n");
  // Every path of a project starts with the same words.
  return {
    tool: call?.tool,
    text: text.replaceAll(contexts.session.project ?? "\0", ""),
    isProse: action?.kind !== "shell",
  };
}

export function candidatesView(
  contexts: SessionContexts,
  round: Round,
  callId: string | null,
): Candidates & { missing?: string } {
  const { pieces, isWhole, missing } = contexts.of(round);
  return { ...findCandidates(pieces, deedOf(contexts, round, callId)), missing: isWhole ? undefined : missing };
}
