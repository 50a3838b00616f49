// What passes between `reins run` and its server.

import type { Background, Needs, RunAddresses } from "../clients/launch";

export interface RunSetup {
  home: string;
  run: string;
  startedAt: number;
  /** Its temporary folder. */
  folder: string;
  needs: Needs;
  isGuarded: boolean;
  /** Those of an earlier server of this run. */
  addresses?: Addresses;
}

export type Addresses = Pick<RunAddresses, "proxies" | "receiver">;

/** Of an agent that is being started, or has been. */
export interface AgentState {
  pid?: number;
  background?: Background;
}

export type ToServer =
  { type: "open"; setup: RunSetup; agent?: AgentState } | { type: "agent"; agent: AgentState } | { type: "finish" };

export type FromServer =
  | { type: "opened"; addresses: Addresses }
  | { type: "failed" | "warning"; message: string }
  /** The sessions that were recorded, the latest first. */
  | { type: "finished"; sessions: string[] };
