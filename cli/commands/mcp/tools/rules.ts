import { z } from "zod";
import { CHECK_GUIDE } from "../../../../core/rules/forms";
import { plural } from "../../../../core/util/format";
import { preview } from "../../../../core/util/text";
import { trialLines } from "../../../output/rules-text";
import { defineTool } from "./tool";

export const uncheckedRules = defineTool({
  name: "unchecked_rules",
  title: "List the rules that have no check",
  description:
    "Lists the rules in this project's instruction files of which Reins cannot yet tell whether they are kept, each with its id and line. Use it before drafting checks.",
  input: z.object({ path: z.string().optional().describe("Only this file, from the repository's root") }),
  answer({ path }, scope) {
    const { rules, problems } = scope.rules();
    const own = rules.filter((rule) => (path || rule.path) === rule.path);
    if (path && own.length === 0)
      throw new Error("No rule is in a file of that name. Leave out path to list them all.");
    const unchecked = own.filter(({ check }) => !check);
    return {
      lines: [
        `No check yet: ${unchecked.length} of ${plural(own.length, "rule")}.`,
        ...problems.map((problem) => `${problem.path}:${problem.line}: ${problem.message}`),
        ...unchecked.map((rule) => `${rule.id} ${rule.path}:${rule.line} ${preview(rule.text, 300)}`),
      ],
      hint: "The try_check tool tries a draft on past sessions.",
    };
  },
});

export const tryCheck = defineTool({
  name: "try_check",
  title: "Try a check on past sessions",
  description: `Counts how often this project's sessions kept and broke the draft of a check, with examples. It saves nothing. ${CHECK_GUIDE}`,
  input: z.object({
    check: z.record(z.string(), z.unknown()).describe("The draft"),
    rule: z.string().optional().describe("The rule's id, or some of its words. Without it, all history counts"),
  }),
  answer({ check, rule }, scope) {
    const trial = scope.tryCheck(check, rule);
    if (trial.problems.length > 0) return { lines: ["The draft cannot be used.", ...trial.problems] };
    return {
      lines: trialLines(trial),
      hint: "Nothing was saved. The context tool opens an example's round. The command reins rules --rule ID --check JSON --yes saves a check.",
    };
  },
});
