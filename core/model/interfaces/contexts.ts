import type { TracedContext } from "../context";
import type { Ref } from "../evidence";
import type { LoadFact } from "../facts";
import type { Round } from "../rounds";
import type { Session } from "../session";
import type { Setting } from "../snapshots";
import type { Harness } from "./harness";

/** What the model saw in each round of a session, with the source of every piece. */
export interface Contexts {
  readonly session: Session;
  readonly load: LoadFact;
  readonly harness: Harness;
  readonly setting: Setting;
  /** The rounds of the agent loop in a thread. */
  lane(thread: string): Round[];
  /** The rounds of the loop on either side of any round, in its thread. */
  neighbours(round: Round): { previous?: Round; next?: Round };
  of(round: Round, attempt?: Ref): TracedContext;
}
