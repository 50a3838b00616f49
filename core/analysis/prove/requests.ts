// What the dashboard's pages ask its process about experiments. Each answer is a line of JSON.

import type { Experiment, Plan, Question } from "./vocabulary";

export const PROVE_ROUTE = "/api/prove";

/** Only with the digest of a plan is anything sent. */
export type ProveRequest = Question & { digest?: string; stop?: boolean };

export interface ProveAnswer {
  problem?: string;
  /** The rounds of the same thread, any of which may be tested, each with an expression for what it did. */
  rounds?: { id: string; title: string; expect: string }[];
  earlier?: Pick<Experiment, "id" | "at" | "answer" | "question">[];
  /** `command` asks the same in a terminal. */
  plan?: Plan & { digest: string; command: string };
  /** Without its responses. */
  soFar?: Experiment;
  result?: Experiment;
}
