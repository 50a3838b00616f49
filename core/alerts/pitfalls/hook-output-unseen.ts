import { factsOf } from "../../facts";
import { harnessNamed } from "../../harnesses";
import { hookOutput } from "../../inspect/detail";
import { isObject, parseJson } from "../../json";
import { preview } from "../../text";
import type { Detector } from "../detector";
import { EXCERPT } from "../loops/report";
import { extentOfRuns, hookName, runsByHook } from "./hook-runs";

/** A formatter's "done" is for nobody. These words are for whoever does the work. */
const ADVISES =
  /\b(?<!\b(?:no|0) )(warnings?|errors?|violations?|reminder|remember|must|should|please|never|do not|don't|consider|make sure)\b|⚠|❌|警告|错误|请|必须|禁止|不要/i;
/** Texts are costly to read, and a hook says much the same each time. */
const RUNS_READ = 20;

export const hookOutputUnseen: Detector<never> = {
  family: "pitfall",
  kind: "hook-output-unseen",
  title: "Hook output unseen",
  description: "A hook printed plain text that the model never got. It is an alert where the text reads like advice.",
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
      const plain = runs
        .slice(0, RUNS_READ)
        .map((placed) => ({ ...placed, ...hookOutput(placed.run, activity.load) }))
        .filter(({ stdout }) => stdout.trim() !== "" && !isObject(parseJson(stdout)));
      // What is printed as the agent stops can only be for the user.
      const advising = plain.find(({ stdout, run }) => run.call !== undefined && ADVISES.test(stdout));
      const first = advising ?? plain[0];
      const offer = first && provenance?.offerOf(first.run, first);
      if (!first || !offer || "text" in offer) return [];
      return {
        key,
        level: advising ? "alert" : "note",
        message: `${hookName(runs)} printed text that the model never got.`,
        advice: offer.withheld,
        ...extentOfRuns(first, runs),
        evidence: [{ label: "It printed", text: preview(first.stdout, EXCERPT) }],
      };
    });
  },
};
