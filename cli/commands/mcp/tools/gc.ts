import { z } from "zod";
import { headlineOf, reportOf } from "../../../../core/analysis/health/report";
import { leadOf } from "../../../../core/analysis/health/wording";
import { reportLines } from "../../../output/gc-text";
import { defineTool } from "./tool";

export const gc = defineTool({
  name: "gc",
  title: "Check the harness",
  description:
    "Checks this project's harness (instruction files, rules, skills, hooks, permissions) for what is broken, dead or unused, and its past sessions for what keeps going wrong, with the line at cause and what worked instead. It gives a fix for each finding, and changes nothing. Use it after editing those files, when a rule or hook seems to have no effect, or when a command fails that the instructions ask for.",
  input: z.object({}),
  answer(_input, scope) {
    const report = reportOf(scope.scan(), undefined, { points: [], changes: [] });
    return {
      lines: [
        ...(report.findings.length > 0 && !leadOf(report) ? [headlineOf(report), ""] : []),
        ...reportLines(report, true),
        ...report.gaps,
      ],
      hint: "Nothing was changed, and this scan was not kept. The context tool opens an example's round. Flags such as --fix are those of the command reins gc.",
    };
  },
});
