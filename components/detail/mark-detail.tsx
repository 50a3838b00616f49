import type { ReactNode } from "react";
import { markLabel } from "@/core/model/describe";
import type { Mark } from "@/core/model/rounds";
import { LongText } from "../text/long-text";
import { MarkLine } from "../ui/status";

/** A mark with all its text. */
export function MarkDetail({ mark }: { mark: Mark }): ReactNode {
  if (mark.goal) return <MarkLine mark={mark} label={`Goal “${mark.goal.condition}”`} inFull />;
  if (mark.kind !== "stdout" && mark.kind !== "stderr") return <MarkLine mark={mark} inFull />;
  return (
    <section aria-label={markLabel(mark)} className="divide-y overflow-hidden rounded-lg border">
      <h3 className="bg-panel px-3 py-1.5 font-medium">{markLabel(mark)}</h3>
      <div className={`px-3 py-1.5 ${mark.kind === "stderr" ? "bg-warn/5" : "text-soft"}`}>
        <LongText text={mark.text} lines={30} />
      </div>
    </section>
  );
}
