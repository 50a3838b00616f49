import { type ReactNode, useMemo } from "react";
import { DECIDER_NAMES } from "@/core/model/describe";
import { sharesOf } from "@/core/session/deciders/tally";
import { DeciderTag } from "../ui/decider";
import { useReplay } from "./replay-context";

/** Sums up who decided what. Each part filters the timeline. */
export function DeciderFilter(): ReactNode {
  const { session, query, change } = useReplay();
  const shares = useMemo(() => sharesOf(session), [session]);
  return (
    <fieldset aria-label="Who decided" className="-ml-1.5 flex flex-wrap gap-x-1.5">
      {shares.map(({ by, phrase }) => (
        <button
          key={by}
          type="button"
          aria-pressed={query.by === by}
          title={query.by === by ? "Show every step again" : "Show only these steps"}
          onClick={() => change({ by: query.by === by ? undefined : by })}
          className="flex items-center gap-1.5 rounded-md border border-transparent px-1.5 py-0.5 text-soft text-xs hover:bg-hover aria-pressed:border-accent aria-pressed:bg-selected"
        >
          <DeciderTag by={by}>{DECIDER_NAMES[by]}</DeciderTag> {phrase}
        </button>
      ))}
    </fieldset>
  );
}
