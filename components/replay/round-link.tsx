import type { ReactNode } from "react";
import { type ReplayQuery, useReplay } from "./replay-context";

export function RoundLink({ id, also }: { id: string; also?: ReplayQuery }): ReactNode {
  const { labels, change } = useReplay();
  return (
    <button
      type="button"
      onClick={() => change({ round: id, turn: undefined, thread: undefined, ...also })}
      className="text-accent hover:underline"
    >
      {labels.get(id) ? `round ${labels.get(id)}` : "a side request"}
    </button>
  );
}
