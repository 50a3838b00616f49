// What the demo gives a scripted client to play on.

import type { JsonObject } from "../../core/util/json";

export type Block = { type: "text"; text: string } | { type: "tool_use"; id: string; name: string; input: JsonObject };

export interface ModelMessage {
  id: string;
  type: "message";
  role: "assistant";
  model: string;
  content: Block[];
  stop_reason: "tool_use" | "end_turn";
  usage: Record<`${"input" | "output" | "cache_creation_input" | "cache_read_input"}_tokens`, number>;
}

export interface Cue {
  requestId: string;
  message: ModelMessage;
  takesMs: number;
  /** Asked again without these words, the model does not give this answer. */
  because?: string;
}

export interface Stage {
  /** When the demo was started. */
  present: number;
  /** What `Date.now()` says. */
  clock: number;
  /** Sends a request through the proxy, for the model to answer as cued. */
  askModel(headers: Record<string, string>, body: JsonObject, cue: Cue): Promise<void>;
  tellReceiver(path: string, body: JsonObject): Promise<void>;
  readTranscript(path: string): void;
  snapshots: { takeFirst(harness: string, session: string, project: string): void };
  /** As `reins gc` does. */
  scan(project: string): void;
}
