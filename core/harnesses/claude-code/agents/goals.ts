// /goal is run as a Stop hook whose command is the condition, but it is no hook of the user's: a model judges it.

import type { Claim } from "../../../model/claims";
import { decided } from "../../../model/decisions";
import { type Fact, factsOf, type LoadFact, loadAs } from "../../../model/facts";
import type { Mark } from "../../../model/rounds";
import type { Certainty } from "../../../model/sources";
import { flag, type JsonObject, object, parseJson, text } from "../../../util/json";
import { preview } from "../../../util/text";

export const GOAL_CHECK = "goal check";

/** The goal that a side request asks a model about. */
export function goalAsked(texts: string[]): string | undefined {
  const question = texts.find((own) => own.includes("\nTurns worked since the goal was set: "));
  return question?.match(/^Condition: (.+?)\n\nARGUMENTS: /ms)?.[1];
}

function verdict(condition: string, met: boolean, reason: unknown, certainty: Certainty): Mark {
  const said = `${met ? "Met" : "Not met"}. ${text(reason) ?? ""}`.trim();
  return { kind: "goal", text: said, goal: { condition, met }, start: decided("mixed", "goal", certainty) };
}

/** A sentinel only sets or clears the goal, which the command's own output tells. */
export function goalClaims({ sentinel, condition, met, reason }: JsonObject): Claim[] {
  const mark = verdict(text(condition) ?? "", flag(met), reason, "reported");
  return flag(sentinel) ? [] : [{ type: "mark", mark }];
}

/** The verdicts in the responses to the client's questions. */
function answeredVerdicts(facts: Fact[], load: LoadFact): Fact[] {
  const checks = new Map(factsOf(facts, "request").flatMap(({ ids, goal }) => (goal ? [[ids.link, goal]] : [])));
  return factsOf(facts, "output").flatMap(({ ids, key, ref, harness, session, channel, at, thread }): Fact[] => {
    const goal = ids.link && checks.get(ids.link);
    const answer = goal && loadAs(load, "output", ref)?.content?.findLast(({ type }) => type === "text");
    const { ok, reason } = object(answer && parseJson(answer.text));
    if (!goal || typeof ok !== "boolean") return [];
    const mark = verdict(goal, ok, reason, "inferred");
    return [{ harness, session, channel, at, thread, ref, key: `${key}:goal`, type: "mark", mark }];
  });
}

export function commandIn(fact: Fact): string | undefined {
  if (fact.type === "mark") return fact.mark.goal && preview(`/goal ${fact.mark.goal.condition}`);
  const prompt = fact.type === "prompt" ? fact.prompt : fact.type === "request" ? fact.opens : undefined;
  if (fact.type === "request" && fact.goal) return preview(`/goal ${fact.goal}`);
  return prompt?.preview.startsWith("/goal ") ? prompt.preview : undefined;
}

export function relateGoals(facts: Fact[], load: LoadFact): Fact[] {
  const commands = new Set(facts.filter(commandIn).map(commandIn));
  if (commands.size === 0) return facts;
  const isGoal = (command: string | undefined): boolean => commands.has(preview(`/goal ${command}`));
  const checks = new Set(factsOf(facts, "request").flatMap(({ ids, goal }) => (goal && ids.link) || []));
  const related = facts.flatMap((fact): Fact | Fact[] => {
    if (fact.type === "request" && checks.has(fact.ids.link ?? "")) return { ...fact, purpose: GOAL_CHECK };
    if (fact.type === "aftermath" && fact.overruledBy && isGoal(fact.overruledBy.source?.hook)) {
      const { certainty, detail } = fact.overruledBy;
      return { ...fact, overruledBy: decided("mixed", "goal", certainty, detail) };
    }
    if (fact.type !== "hook" || fact.event !== "Stop") return fact;
    // Telemetry has one result for all the Stop hooks, so it does not tell the goal's objection from a hook's.
    if (fact.count !== undefined && fact.outcome === "blocked") return { ...fact, outcome: "unknown" };
    return isGoal(fact.command) ? [] : fact;
  });
  return [...related, ...answeredVerdicts(facts, load)];
}
