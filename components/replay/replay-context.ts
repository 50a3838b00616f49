import { createContext, useContext } from "react";
import type { Session } from "@/core/model/session";

/**
 * What the page's address says is on screen. `find` is text to show in the Saw tab, `base` the round to compare with,
 * `by` the decider whose steps alone are listed.
 */
export type ReplayQuery = Partial<
  Record<"view" | "round" | "turn" | "thread" | "tab" | "find" | "base" | "lanes" | "by", string>
>;

export interface Replay {
  session: Session;
  labels: Map<string, string>;
  query: ReplayQuery;
  change(query: ReplayQuery): void;
}

export const ReplayContext = createContext<Replay | undefined>(undefined);

export function useReplay(): Replay {
  const replay = useContext(ReplayContext);
  if (!replay) throw new Error("This belongs inside a replay.");
  return replay;
}
