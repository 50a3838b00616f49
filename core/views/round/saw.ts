// What the model saw in a round. An exported page works it out too, when the round is opened.

import type { Context } from "../../model/context";
import type { Round } from "../../model/rounds";
import { windowTokens } from "../../model/usage";
import { type Requests, withEntries } from "../../session/context/stretches";
import { sum } from "../../util/collections";
import { CHARS_PER_TOKEN } from "../../util/text";

export interface SawView extends Pick<Context, "fidelity" | "missing" | "pieces"> {
  /** Scales the length of a text to the usage that was reported. */
  tokensPerChar: number;
  /** The estimated tokens of what was not recorded. */
  unrecorded: number;
}

export function tokenScale(contexts: Requests, round: Round): Pick<SawView, "tokensPerChar" | "unrecorded"> {
  const { pieces, isWhole } = contexts.of(round);
  const unrecorded = isWhole ? 0 : (round.window.unknown ?? 0);
  const tokens = (round.usage ? windowTokens(round.usage) : 0) - unrecorded;
  const characters = sum(pieces, ({ text }) => text.length);
  return { unrecorded, tokensPerChar: tokens > 0 && characters > 0 ? tokens / characters : 1 / CHARS_PER_TOKEN };
}

export function sawView(contexts: Requests, round: Round): SawView {
  const { fidelity, missing } = contexts.of(round);
  return { fidelity, missing, pieces: withEntries(contexts, round), ...tokenScale(contexts, round) };
}
