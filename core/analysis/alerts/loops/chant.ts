import { loadAs } from "../../../model/facts";
import type { Detector } from "../../../model/interfaces/detector";
import { firstOf } from "../../../util/collections";
import { preview } from "../../../util/text";
import { EXCERPT, loopAlert } from "./report";
import { segmentsOf } from "./segments";

export const chant: Detector<"atLimit" | "characters"> = {
  family: "loop",
  kind: "chant",
  title: "Answer that repeats itself",
  description: "One answer or thought says the same thing over and over.",
  thresholds: {
    atLimit: { standard: 1500, meaning: "Repeated characters at the end of an output that reached its limit." },
    characters: { standard: 8000, meaning: "Repeated characters at the end of any other output." },
  },
  detect(activity, { atLimit, characters }) {
    const repeating = new Map(
      activity.facts.flatMap((fact) =>
        (fact.type === "output" || fact.type === "answer") && fact.fingerprint ? [[fact.ref.join(), fact]] : [],
      ),
    );
    if (repeating.size === 0) return [];
    return segmentsOf(activity).flatMap((segment) =>
      segment.positions.flatMap((position) => {
        const { refs, stopReason } = position.round;
        const isAtLimit = stopReason === "max_tokens";
        const fact = firstOf(refs.output, (ref) => repeating.get(ref.join()));
        if (!fact?.fingerprint || fact.fingerprint.length < (isAtLimit ? atLimit : characters)) return [];
        const { block, from, length } = fact.fingerprint;
        const { type, text = "" } = loadAs(activity.load, fact.type, fact.ref)?.content?.[block] ?? {};
        const repeated = text.slice(from).replace(/^\S{0,200}\s/, "");
        const until = isAtLimit ? ", until it reached the limit of tokens" : "";
        return loopAlert(
          segment,
          { members: [position], raisedAt: position },
          {
            message: `One ${type === "thinking" ? "thought" : "answer"} repeated itself for ${length.toLocaleString("en")} characters${until}: “${preview(repeated, 60)}”.`,
            advice:
              "Rewind to before it, or start a fresh session: a model that sees this in its window tends to go on with it.",
            evidence: [{ label: "Repeated", text: preview(repeated, EXCERPT) }],
          },
        );
      }),
    );
  },
};
