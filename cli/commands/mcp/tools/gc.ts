import { z } from "zod";
import { headlineOf, reportOf } from "../../../../core/analysis/health/report";
import { reportLines } from "../../../output/gc-text";
import { defineTool } from "./tool";

export const gc = defineTool({
  name: "gc",
  title: "Check the harness",
  description:
    "Checks this project's harness (instruction files, rules, skills, hooks, permissions) for what is broken, dead or unused, and gives a fix for each finding. It changes nothing. Use it after editing those files, or when a rule or hook seems to have no effect.",
  input: z.object({}),
  answer(_input, scope) {
    const report = reportOf(scope.scan(), undefined, { points: [], changes: [] });
    return {
      lines: [
        ...(report.findings.length > 0 ? [headlineOf(report), ""] : []),
        ...reportLines(report, true),
        ...report.gaps,
      ],
      hint: "Nothing was changed, and this scan was not kept. Flags such as --fix are those of the command reins gc.",
    };
  },
});
