import type { Days, Spending } from "./spending";

export const CONCERN_KINDS = ["alert", "denial", "hook", "gap", "health"] as const;
export type ConcernKind = (typeof CONCERN_KINDS)[number];

export interface Concern {
  kind: ConcernKind;
  message: string;
  project: string | null;
  /** The title of its session, or its file and line. */
  place: string;
  at: number;
  times: number;
  /** Its address in the dashboard. */
  path: string;
}

/** What the start page shows beside its list. */
export interface Overview {
  /** The dates of the 24 hours up to the last session, which the concerns are of unless dates were chosen. */
  lastDay: Days;
  /** How often each kind occurred, and the latest concerns of each. */
  counts: Record<ConcernKind, number>;
  concerns: Concern[];
  /** How many sessions of that time are yet to be read, and may add to them. */
  unread: number;
  /** Left out where no session that matches made a request. */
  spending?: Spending;
}
