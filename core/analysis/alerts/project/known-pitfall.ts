import type { Detector } from "../../../model/interfaces/detector";
import { relativeTo } from "../../../util/format";
import { preview } from "../../../util/text";
import { ruleAdvice } from "./lint-rule";
import { detectionOf, inCalls, recurrencesIn, sentence } from "./recurrences";

export const knownPitfall: Detector = {
  family: "pitfall",
  kind: "known-pitfall",
  title: "Known pitfall",
  description:
    "A call set off the trigger of an entry in the project's pitfalls.md, or broke a lint rule that it names.",
  thresholds: {},
  detect: (activity) =>
    recurrencesIn(activity).flatMap((recurrence) => {
      const { rule, pitfall } = recurrence;
      if (!pitfall) return [];
      const rightWay = preview(pitfall.fields.rightWay?.text ?? "", 500);
      const place = `${relativeTo(activity.session.project, pitfall.source.path)}:${pitfall.line}`;
      const advice = [rightWay && rightWay !== rule?.fix && sentence(rightWay), rule && ruleAdvice(rule)];
      const broken = rule ? ` It breaks the lint rule ${preview(rule.id)}.` : "";
      return {
        ...detectionOf(activity, recurrence),
        message: `The known pitfall "${pitfall.title}" came back${inCalls(recurrence)}.${broken}`,
        advice: [...advice.filter(Boolean), `The entry is at ${place}.`].join(" "),
      };
    }),
};
