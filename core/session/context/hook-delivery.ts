// Whether, where and when the model got what a hook printed.

import type { Piece, TracedContext } from "../../model/context";
import type { HookOutput } from "../../model/facts";
import type { HookRun } from "../../model/hook-runs";
import type { Contexts } from "../../model/interfaces/contexts";
import type { Round } from "../../model/rounds";
import { object } from "../../util/json";
import { passagesOf } from "./passages";

export type Delivery =
  | { state: "delivered"; round: string; place: string; text: string; isCut: boolean }
  | { state: "withheld" | "unknown"; reason: string };

/** The client may keep only the start of a long output. */
const HEAD_CHARS = 200;

function placeOf({ source, call, message }: Piece, run: HookRun, messages: unknown[]): string {
  if (source.kind === "tool_result" || (call && call === run.call && run.outcome === "blocked" && !run.followsCall))
    return "as the call's result";
  if (call) return "appended to a tool's result";
  return object(messages[message ?? 0]).role === "system" ? "in a system message" : "in a user message";
}

/** Undefined for a hook that printed nothing. */
export function deliveryOf(
  contexts: Contexts,
  round: Round,
  run: HookRun,
  output: HookOutput,
  requestOf = (target: Round): TracedContext => contexts.of(target),
): Delivery | undefined {
  const offer = output.stdout || output.stderr ? contexts.harness.provenance?.offerOf?.(run, output) : undefined;
  if (!offer) return undefined;
  const text = "text" in offer ? offer.text : output.stdout.trim() || output.stderr.trim();
  const target = run.leads ? round : contexts.neighbours(round).next;
  const context = target && requestOf(target);
  const pieces = passagesOf(context?.pieces ?? []);
  // The request is the proof, so it is looked at even where the rules say that nothing is sent.
  const fresh = pieces.slice(pieces.findLastIndex(({ source }) => source.kind === "model") + 1);
  const isCarrier = ({ source, call }: Piece): boolean =>
    source.kind === "hook" || (source.kind === "tool_result" && call === run.call && "text" in offer);
  const carrier = fresh.find((piece) => isCarrier(piece) && piece.text.includes(text.slice(0, HEAD_CHARS).trim()));
  if (carrier && target && context) {
    return {
      state: "delivered",
      round: target.id,
      place: placeOf(carrier, run, context.messages),
      text,
      isCut: !carrier.text.includes(text),
    };
  }
  if ("withheld" in offer) return { state: "withheld", reason: offer.withheld };
  if (!context) return { state: "withheld", reason: "No request followed it." };
  if (!context.isWhole)
    return { state: "unknown", reason: "It was meant for the model, but the next request was not recorded in full." };
  return { state: "withheld", reason: "It was meant for the model, but the next request does not hold it." };
}
