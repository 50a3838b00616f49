import type { ReactNode } from "react";
import type { Decision } from "@/core/vocabulary";
import { DeciderTag } from "../ui/decider";

const CERTAINTY_NOTES = {
  reported: "The client or the provider said so.",
  inferred: "Worked out from what was recorded.",
};

export function DecisionLine({
  decision: { by, certainty, detail },
  label,
}: {
  decision: Decision;
  label: string;
}): ReactNode {
  return (
    <div className="flex items-start gap-2 text-xs">
      <DeciderTag by={by}>{label}</DeciderTag>
      <span className="min-w-0 text-soft wrap-anywhere">{detail}</span>
      <span title={CERTAINTY_NOTES[certainty]} className="ml-auto shrink-0 text-faint">
        {certainty}
      </span>
    </div>
  );
}
