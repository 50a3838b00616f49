import { Info, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { driftHeadline, signEffect, signFound } from "@/core/model/drift";
import { useReplay } from "./replay-context";
import { RoundLink } from "./round-link";

/** What may be off in this replay. A newer client is usual, so that alone is said quietly. */
export function SessionDrift(): ReactNode {
  const { drift } = useReplay().session;
  if (!drift) return null;
  const hasSigns = drift.signs.length > 0;
  return (
    <section aria-label="What may be off" className="flex gap-2">
      {hasSigns ? (
        <TriangleAlert size={14} className="mt-0.5 shrink-0 text-warn" />
      ) : (
        <Info size={14} className="mt-px shrink-0 text-faint" />
      )}
      <div className="min-w-0 flex-1 wrap-anywhere">
        <p className={hasSigns ? "font-medium text-warn" : "text-faint text-xs"}>{driftHeadline(drift)}</p>
        {hasSigns && (
          <ul className="max-h-16 overflow-y-auto">
            {drift.signs.map((sign, index) => (
              <li key={index}>
                {signFound(sign)}
                {sign.round && ", from "}
                {sign.round && <RoundLink id={sign.round} />}. <span className="text-soft">{signEffect(sign)}</span>
              </li>
            ))}
          </ul>
        )}
      </div>
    </section>
  );
}
