// What a person typed that opened no turn: prompts during one, and replies to its calls.

import type { ToolCall } from "../../model/calls";
import { opensTurn } from "../../model/claims";
import { type Decision, decided } from "../../model/decisions";
import { type FactOf, factsOf, type LoadFact, loadAs } from "../../model/facts";
import { groupBy, uniqueBy } from "../../util/collections";
import { mostTrusted, type Placed } from "../order";
import type { Timeline, TypedMark } from "./events";

type Typed = Placed<FactOf<"prompt">>;

/** Words show that somebody was asked. Undefined where the call is known to have been settled without asking. */
function withWords({ decision, outcome }: ToolCall, said: string): Decision | undefined {
  if (decision.by === "human" || decision.by === "host") return { ...decision, said };
  if (decision.by !== "unknown") return undefined;
  const detail = outcome === "denied" ? "The user said no." : "The user answered.";
  return { ...decision, ...decided("human", "permission_prompt", "inferred", detail), doubt: undefined, said };
}

/** A request does not show whether a text opens a turn, so the rest of the session must. */
function isNews(fact: Typed, { turns, carrierOf }: Timeline): boolean {
  const carrier = carrierOf(fact);
  if (!carrier) return true;
  const { own, before, isRepeat } = carrier;
  if (own.request?.facts.some(({ channel }) => channel === "transcript")) return false;
  if (before?.round.turn !== own.round.turn) return !turns.has(fact.prompt);
  return !isRepeat;
}

/** Gives calls what was said about them, and returns the rest as marks. */
export function placeTyped(facts: Placed[], timeline: Timeline, load: LoadFact): TypedMark[] {
  const whole = ({ ref, prompt }: Typed): string => loadAs(load, "prompt", ref)?.content ?? prompt.preview;
  const typed = factsOf(facts, "prompt").filter((fact) => !opensTurn(fact) && isNews(fact, timeline));
  const unasked = [...groupBy(typed, ({ call }) => call)].flatMap(([id, own]) => {
    const replies = uniqueBy(mostTrusted(own), ({ prompt }) => prompt.preview);
    const call = timeline.draftOfCall.get(id)?.round.toolCalls.find((other) => other.id === id);
    const decision = call && withWords(call, replies.map(whole).join("\n"));
    if (!call || !decision) return replies;
    call.decision = decision;
    return [];
  });
  const marked = (fact: Typed, isQueued: boolean): TypedMark => ({
    fact,
    mark: { kind: isQueued ? "queued" : "steer", text: whole(fact) },
    call: fact.call,
  });
  return [
    ...[...mostTrusted(typed.filter(({ call }) => !call)), ...unasked].map((fact) =>
      marked(fact, fact.midTurn === "queued"),
    ),
    ...timeline.turns.unconfirmed().map((fact) => marked(fact, true)),
  ];
}
