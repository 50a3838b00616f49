// Several agents at work: their lanes over time, and the sessions of one team.

import { formatCost } from "../util/format";

/** The first two are work. In the others it waited: for a person's answer, or for agents that it had started. */
export const OCCUPATIONS = ["model", "tools", "person", "agents"] as const;
export type Occupation = (typeof OCCUPATIONS)[number];

export interface Interval {
  from: number;
  to: number;
}

export interface Stretch extends Interval {
  doing: Occupation;
  round: string;
}

export interface Lane {
  session: string;
  thread: string;
  name: string;
  description?: string;
  rounds: number;
  cost: number | null;
  isLowerBound: boolean;
  /** In order of time. */
  stretches: Stretch[];
}

export interface TeamMember {
  session: string;
  /** Left out for the lead. */
  name?: string;
  /** The lead's call that started it. */
  call?: string;
  cost: number | null;
}

/** A lead, and its teammates that ran as sessions of their own. */
export interface Team {
  /** The lead first. */
  members: TeamMember[];
  cost: number | null;
  /** Those of the other sessions, in the lead's. */
  lanes: Lane[];
  /** Sessions are still being read, and some of them may be members. */
  isPartial?: true;
}

/** A session's place in its team, and what the team cost. */
export function describeTeam(session: string, { members, cost, isPartial }: Team): string {
  const own = members.find((member) => member.session === session)?.name;
  const place = own ? `This is the teammate ${own} in` : "This session leads";
  const spent = formatCost(cost, members.filter((member) => member.cost === null).length);
  const size = `${place} a team of ${isPartial ? "at least " : ""}${members.length} sessions`;
  return cost === null ? `${size}.` : `${size}, which cost ${spent} ${isPartial ? "so far" : "in all"}.`;
}
