import { CircleSlash } from "lucide-react";
import type { ReactNode } from "react";
import { useReplay } from "./replay-context";
import { RoundLink } from "./round-link";

/** What the replay lacks. Unlike an alert, this cannot be dismissed. */
export function SessionGaps(): ReactNode {
  const { gaps } = useReplay().session;
  if (!gaps) return null;
  return (
    <ul aria-label="Gaps in the recording" className="max-h-16 overflow-y-auto">
      {gaps.map(({ message, after }, index) => (
        <li key={index} className="flex items-center gap-2">
          <CircleSlash size={14} className="shrink-0 text-warn" />
          <span>
            <span className="font-medium text-warn">Gap</span>
            {after && " after "}
            {after && <RoundLink id={after} />}: {message}
          </span>
        </li>
      ))}
    </ul>
  );
}
