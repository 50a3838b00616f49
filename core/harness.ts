import type { ExchangeMeta, TelemetryRecord } from "./evidence";
import type { Claim, Origin, Prompt, Reading, Signals } from "./facts";
import type { JsonObject } from "./json";
import type { Action, Decision, Outcome, Piece, RoundKind } from "./vocabulary";

/** Whose request this is, and what for. */
export interface Caller extends Pick<Origin, "session" | "promptId"> {
  thread: string;
  kind: RoundKind;
  purpose?: string;
  claims: Claim[];
}

/** All that the channels say about one tool call. */
export interface CallRecord {
  tool: string;
  hasResult: boolean;
  isError: boolean;
  errorHead: string;
  signals: Signals;
}

export type TextPiece = Pick<Piece, "text" | "source" | "label">;

/** What Reins must know to read one kind of agent. Only its own folder knows its field names. */
export interface Harness {
  name: string;
  /** Undefined where the request is another harness's. */
  identifyCaller(exchange: ExchangeMeta, body: JsonObject): Caller | undefined;
  /** Splits the text of a message by where each part came from. */
  splitText(text: string, role: string): TextPiece[];
  /** The prompt among the texts that follow the model's last message. */
  findPrompt(texts: string[]): (Prompt & { text: string }) | undefined;
  /** What else those texts, and the tool results beside them, reveal. */
  readResult(call: string, text: string, isError: boolean): Claim[];
  describeCall(tool: string, input: unknown): Action;
  /** An undefined outcome means that nothing shows how the call ended. */
  decideCall(call: CallRecord): { outcome?: Outcome; decision: Decision };
  /** `body` is the text of the file that the record pointed to. */
  readTelemetry?(record: TelemetryRecord, part: number, body?: string): Reading[];
  /** The file that a record points to, if any. */
  telemetryFile?(record: TelemetryRecord): string | undefined;
  readHook?(payload: JsonObject, at: number): Reading[];
  /** Undefined where the row is not from this harness's transcripts. */
  readTranscriptRow?(row: JsonObject, path: string, line: number): Reading[] | undefined;
  readSideFile?(path: string, text: string): Reading[];
}
