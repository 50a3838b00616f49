import { harnessNamed } from "../../../harnesses";
import { HOOK_OUTPUT_UNSEEN } from "../../../model/alerts";
import { factsOf, type HookOutput, hookOutput } from "../../../model/facts";
import type { Detector } from "../../../model/interfaces/detector";
import { isObject, parseJson } from "../../../util/json";
import { preview } from "../../../util/text";
import { EXCERPT } from "../loops/report";
import { extentOfRuns, hookName, runsByHook } from "./hook-runs";

/** A formatter's "done" is for nobody. These words are for whoever does the work. */
const ADVISES =
  /\b(?<!\b(?:no|0) )(warnings?|errors?|violations?|reminder|remember|must|should|please|never|do not|don't|consider|make sure)\b|⚠|❌|警告|错误|请|必须|禁止|不要/i;
/** Texts are costly to read, and a hook says much the same each time. */
const RUNS_READ = 20;

/** JSON is for the client, unless it has a text for the model in the wrong place. Progress goes to the error stream. */
function unseenIn({ stdout, stderr }: HookOutput): { unseen: string; isAdvice: boolean } {
  const json = parseJson(stdout);
  if (isObject(json)) {
    const misplaced = Object.keys(json).some((key) => /context/i.test(key));
    return { unseen: misplaced ? stdout : "", isAdvice: misplaced };
  }
  const unseen = stdout.trim() || (ADVISES.test(stderr) ? stderr : "");
  return { unseen, isAdvice: ADVISES.test(unseen) };
}

export const hookOutputUnseen: Detector<never> = {
  family: "pitfall",
  kind: HOOK_OUTPUT_UNSEEN,
  title: "Hook output unseen",
  description: "A hook printed text that the model never got. It is an alert where the text reads like advice.",
  thresholds: {},
  detect(activity) {
    const { provenance } = harnessNamed(activity.session.harness);
    const unsent = factsOf(activity.facts, "hook").filter(({ silent, offered }) => !silent && !offered);
    const refs = new Set(unsent.map(({ ref }) => ref.join()));
    const hooks = runsByHook(
      activity,
      ({ run }) => run.outcome === "passed" && !!run.command && refs.has(run.ref.join()),
    );
    return [...hooks].flatMap(([key, runs]) => {
      const outputs = runs.slice(0, RUNS_READ).map((placed) => {
        const output = hookOutput(placed.run, activity.load);
        return { ...placed, ...output, ...unseenIn(output) };
      });
      // What is printed as the agent stops can only be for the user.
      const advising = outputs.find(({ isAdvice, run }) => isAdvice && run.call !== undefined);
      const first = advising ?? outputs.find(({ unseen }) => unseen !== "");
      const offer = first && provenance?.offerOf?.(first.run, first);
      if (!first || !offer || "text" in offer) return [];
      return {
        key,
        level: advising ? "alert" : "note",
        message: `${hookName(runs)} printed text that the model never got.`,
        advice: offer.withheld,
        ...extentOfRuns(first, runs),
        evidence: [{ label: "It printed", text: preview(first.unseen, EXCERPT) }],
      };
    });
  },
};
