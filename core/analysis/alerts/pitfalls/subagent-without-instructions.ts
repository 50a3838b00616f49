import type { Detector } from "../../../model/interfaces/detector";
import { MAIN_THREAD } from "../../../model/session";
import { groupBy } from "../../../util/collections";
import { plural } from "../../../util/format";
import { callEvidence } from "../loops/report";
import { segmentsOf } from "../loops/segments";
import { lanesOf } from "./requests";

export const subagentWithoutInstructions: Detector<never> = {
  family: "pitfall",
  kind: "subagent-without-instructions",
  title: "Subagent without instructions",
  description: "A subagent lacked the instructions that the main thread had. It is an alert where it changed a file.",
  thresholds: {},
  detect(activity) {
    const openings = lanesOf(activity).flatMap((lane) => lane.slice(0, 1));
    if (!openings.find(({ thread }) => thread === MAIN_THREAD)?.window.instructions) return [];
    const agents = new Map(activity.session.threads.map(({ id, agent }) => [id, agent]));
    const bare = openings.filter(
      ({ kind, fidelity, window }) => kind === "subagent" && fidelity !== "partial" && !window.instructions,
    );
    return [...groupBy(bare, ({ thread }) => agents.get(thread) ?? "")].flatMap(([agent, rounds]) => {
      const [first] = rounds;
      if (!first) return [];
      const threads = new Set(rounds.map(({ thread }) => thread));
      const edits = segmentsOf(activity).flatMap(({ thread, steps }) =>
        threads.has(thread) ? steps.filter(({ edited }) => edited) : [],
      );
      const files = new Set(edits.map(({ subject }) => subject)).size;
      return {
        key: agent,
        level: files > 0 ? "alert" : "note",
        message: `${agent ? `The ${agent}` : "A"} subagent ${files > 0 ? `changed ${plural(files, "file")}` : "worked"} without the project's instructions.`,
        advice: "Put the rules that it needs into its prompt, or use an agent that is given them.",
        round: (edits[0]?.round ?? first).id,
        rounds: [...new Set([...rounds, ...edits.map(({ round }) => round)].map(({ id }) => id))],
        evidence: edits.slice(0, 1).map((edit) => callEvidence(activity, edit)),
      };
    });
  },
};
