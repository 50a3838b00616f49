// What a span or an event did, whichever convention it follows.

import type { Usage } from "../../model/usage";
import type { JsonObject } from "../../util/json";

export interface ModelCall {
  role: "model";
  model?: string;
  response?: string;
  finish?: string;
  usage?: Usage;
  /** In the Messages shape. Left out where the content is not recorded. */
  body?: JsonObject;
  output?: JsonObject[];
}

export interface ToolRun {
  role: "tool";
  tool: string;
  call?: string;
  input?: unknown;
  result?: string;
  isError?: boolean;
}

/** Its usage is never read: it is the sum of its model calls, and in some SDKs of all earlier ones too. */
export interface AgentRun {
  role: "agent";
  agent?: string;
  input?: JsonObject[];
}

/** An `other` matters only as a link between its parent and its children. */
export type Operation = ModelCall | ToolRun | AgentRun | { role: "other" };

/** What an SDK does in a way of its own. */
export interface Habits {
  /** Whether its count of input tokens leaves out the cached ones. */
  leavesOutCache?(model: string): boolean;
}
