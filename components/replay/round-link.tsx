import type { ReactNode } from "react";
import { Button } from "../ui/button";
import { type ReplayQuery, useReplay } from "./replay-context";

export function RoundLink({ id, also }: { id: string; also?: ReplayQuery }): ReactNode {
  const { labels, change } = useReplay();
  return (
    <Button
      onClick={() => change({ round: id, turn: undefined, thread: undefined, ...also })}
      className="text-accent hover:underline"
    >
      {labels.get(id) ? `round ${labels.get(id)}` : "a side request"}
    </Button>
  );
}
