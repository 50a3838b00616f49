// What an exported page holds: the session, and what its tabs would ask the dashboard for.

import type { TracedContext } from "../../model/context";
import type { SessionOutcome } from "../../model/outcome";
import type { Session } from "../../model/session";
import type { CacheMiss } from "../../session/context/cache-miss";
import type { Entry } from "./text-pool";
import type { Masked } from "./vocabulary";

export const DATA_ELEMENT = "session-data";

/** Each view is the number of its JSON in the text pool. */
export interface PageRound {
  detail: number;
  /** It has the first `count` of these `pieces`, which the rounds of a run share, and may have a `system` of its own. */
  request: Pick<TracedContext, "fidelity" | "missing" | "isWhole"> & { pieces: number; count: number; system?: number };
  ways: number;
  hooks: number;
  /** The body of a request or a response is a number in the pool too. */
  raw: number;
  /** By call, and under "" for the answer: the words that candidates are found by. */
  deeds: number;
  /** The round that it is compared with at first, and what that shows of the cache. */
  previous?: string;
  cacheMiss?: CacheMiss;
}

export interface PageData {
  session: Session;
  outcome: SessionOutcome;
  masked: Masked[] | null;
  version: string;
  rounds: [id: string, PageRound][];
  turns: [id: string, detail: number][];
  /** What the harness would say of these texts, for comparing any two rounds. */
  volatile: string[];
  withoutHeadings: [text: string, without: string][];
  pool: Entry[];
}
