import type { Detector } from "../../../model/interfaces/detector";
import { preview } from "../../../util/text";
import type { LintRule } from "../../lessons/lint-rules";
import { detectionOf, inCalls, recurrencesIn, sentence } from "./recurrences";

export function ruleAdvice({ fix, ref }: LintRule): string {
  const advice = sentence(preview(fix ?? "Change the line, or waive it with a `lint-ok: reason` comment", 500));
  return ref ? `${advice} See ${sentence(preview(ref))}` : advice;
}

export const lintRule: Detector = {
  family: "pitfall",
  kind: "lint-rule",
  title: "Lint rule broken",
  description: "The agent added a line that breaks a rule in the project's rules.json.",
  thresholds: {},
  detect: (activity) =>
    recurrencesIn(activity).flatMap((recurrence) => {
      const { rule, pitfall, first } = recurrence;
      if (!rule || pitfall) return [];
      return {
        ...detectionOf(activity, recurrence),
        message: `The agent broke the lint rule ${preview(rule.id)}${inCalls(recurrence)}: ${first.label}: ${first.excerpts[0]}`,
        advice: ruleAdvice(rule),
      };
    }),
};
