import type { ReactNode } from "react";
import { describeEnd } from "@/core/model/decision-words";
import type { Decision } from "@/core/model/decisions";
import { Citation } from "../decided/citation";
import { DeciderTag } from "../ui/decider";
import { SaidLine } from "../ui/status";

const CERTAINTY_NOTES = {
  reported: "The client or the provider said so.",
  inferred: "Worked out from what was recorded.",
};

function howKnown({ by, mechanism, certainty, reported, rule, detail }: Decision): string {
  if (by === "unknown" || mechanism === "unknown") return detail ?? "No recorded channel says who decided.";
  if (!reported) return `${certainty === "reported" ? "Reported" : "Inferred"}. ${CERTAINTY_NOTES[certainty]}`;
  return `The client reported: ${reported} Which ${rule ? "rule" : "hook"} is inferred from the settings.`;
}

/** How a decision is known, in full. */
export function CertaintyNote({ decision }: { decision: Decision }): ReactNode {
  return (
    <>
      {howKnown(decision)} {decision.doubt && <span className="text-warn">{decision.doubt}</span>}
    </>
  );
}

export function DecisionLine({ decision, label }: { decision: Decision; label: string }): ReactNode {
  const { by, certainty, detail, rule, source, doubt } = decision;
  return (
    <>
      <div className="flex items-baseline gap-2 text-xs leading-5">
        <DeciderTag by={by}>{label}</DeciderTag>
        <span className="flex min-w-0 flex-wrap gap-x-2 text-soft wrap-anywhere">
          {!(rule && decision.mechanism === "permission_rule") && detail}
          {source && <Citation rule={rule} source={source} />}
        </span>
        <span title={doubt ?? CERTAINTY_NOTES[certainty]} className="ml-auto shrink-0 text-faint">
          {by !== "unknown" && certainty}
        </span>
      </div>
      <SaidLine said={decision.said} inFull />
    </>
  );
}

export function EndLines({ end }: { end: Decision }): ReactNode {
  return (
    <>
      <DecisionLine decision={end} label={describeEnd({ ...end, overruledBy: undefined })} />
      {end.overruledBy && (
        <DecisionLine
          decision={end.overruledBy}
          label={`${end.overruledBy.mechanism === "goal" ? "The goal's judge" : "A hook"} sent it back`}
        />
      )}
    </>
  );
}
