import { hookOutput } from "../../../model/facts";
import type { HookRun } from "../../../model/hook-runs";
import { hookBroke } from "../../../model/hook-runs";
import type { Detector } from "../../../model/interfaces/detector";
import { preview } from "../../../util/text";
import { EXCERPT } from "../loops/report";
import { extentOfRuns, hookName, runsByHook } from "./hook-runs";

const NOT_FOUND = 127;
const MISSING = /Cannot find module|can't open file|No such file or directory/;
const NOT_EXECUTABLE = 126;

function faultOf({ outcome, exitCode }: HookRun, said: string): [fault: string, advice: string] {
  if (outcome === "timed_out") return ["timed out", "Make it faster, or raise its timeout."];
  if (exitCode === NOT_FOUND || MISSING.test(said))
    return ["could not find its script or a program", "Fix its path. A hook runs in whatever folder the agent is in."];
  if (exitCode === NOT_EXECUTABLE) return ["could not be started", "Make its script executable."];
  if (exitCode === 1) return ["exited with 1", "If it meant to block, it must exit with 2. Otherwise fix the error."];
  return ["failed", "Fix the error, or take the hook out."];
}

export const hookFailedOpen: Detector<never> = {
  family: "pitfall",
  kind: "hook-failed-open",
  title: "Hook failed open",
  description: "A hook crashed, was missing, exited with 1 or timed out, and the agent went on as if it had passed.",
  thresholds: {},
  detect(activity) {
    const broken = runsByHook(activity, ({ run, round }) => hookBroke(run, round.end) && run.verdict !== "deny");
    return [...broken].flatMap(([key, runs]) => {
      const [first] = runs;
      if (!first) return [];
      const { stdout, stderr } = hookOutput(first.run, activity.load);
      const [fault, advice] = faultOf(first.run, stderr);
      const said = preview(stderr || stdout, EXCERPT);
      const times = runs.length > 1 ? ` in ${runs.length} runs` : "";
      return {
        key,
        level: "alert",
        message: `${hookName(runs)} ${fault}${times}, and the agent went on without it.`,
        advice,
        ...extentOfRuns(first, runs),
        evidence: said ? [{ label: "It printed", text: said }] : [],
      };
    });
  },
};
