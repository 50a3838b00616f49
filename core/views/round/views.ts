// What the replay asks about one round, beyond the round itself.

import type { Deed } from "../../analysis/why/bearing";
import { type Candidates, findCandidates } from "../../analysis/why/candidates";
import { inputText } from "../../model/actions";
import { type HookOutput, hookOutput } from "../../model/facts";
import { windowTokens } from "../../model/usage";
import type { Context, Round } from "../../model/vocabulary";
import { type Delivery, deliveryOf } from "../../session/context/hook-delivery";
import type { SessionContexts } from "../../session/context/session-contexts";
import { withEntries } from "../../session/context/stretches";
import { callDetail, roundDetail } from "../../session/details";
import { sum } from "../../util/collections";
import { CHARS_PER_TOKEN } from "../../util/text";

export interface SawView extends Pick<Context, "fidelity" | "missing" | "pieces"> {
  /** Scales the length of a text to the usage that was reported. */
  tokensPerChar: number;
  /** The estimated tokens of what was not recorded. */
  unrecorded: number;
}

export type HooksView = (HookOutput & { delivery?: Delivery })[];

export function tokenScale(contexts: SessionContexts, round: Round): Pick<SawView, "tokensPerChar" | "unrecorded"> {
  const { pieces, isWhole } = contexts.of(round);
  const unrecorded = isWhole ? 0 : (round.window.unknown ?? 0);
  const tokens = (round.usage ? windowTokens(round.usage) : 0) - unrecorded;
  const characters = sum(pieces, ({ text }) => text.length);
  return { unrecorded, tokensPerChar: tokens > 0 && characters > 0 ? tokens / characters : 1 / CHARS_PER_TOKEN };
}

export function sawView(contexts: SessionContexts, round: Round): SawView {
  const { fidelity, missing } = contexts.of(round);
  return { fidelity, missing, pieces: withEntries(contexts, round), ...tokenScale(contexts, round) };
}

export function hooksView(contexts: SessionContexts, round: Round): HooksView {
  return round.hooks.map((run) => {
    const output = hookOutput(run, contexts.load);
    return { ...output, delivery: deliveryOf(contexts, round, run, output) };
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
