import type { JsonObject } from "../../util/json";
import type { ExchangeMeta, HarnessFile, TelemetryRecord } from "../evidence";
import type { Claim, ClaimOf, Fact, LoadFact, Origin, Prompt, Reading, Signals } from "../facts";
import type {
  Action,
  Certainty,
  Decision,
  HookRun,
  Outcome,
  Piece,
  RoundKind,
  Session,
  Source,
  TurnOrigin,
} from "../vocabulary";

/** Whose request this is, and what for. */
export interface Caller extends Pick<Origin, "promptId"> {
  /** Left out where the request does not say. */
  session?: string;
  /** The client's telemetry may not know that name. */
  isNamedOnWireOnly?: boolean;
  thread: string;
  kind: RoundKind;
  purpose?: string;
  start?: Decision;
  claims: Claim[];
}

/** All that the channels say about one tool call. */
export interface CallRecord {
  tool: string;
  hasResult: boolean;
  isError: boolean;
  errorHead: string;
  signals: Signals;
  /** Of the input that the rules were applied to. */
  checked?: JsonObject;
}

export interface Verdict {
  outcome?: Outcome;
  decision: Decision;
}

/** The settings and hook scripts as they were when a call was made. One marked `isLater` is from after that. */
export interface Moment extends Setting {
  home?: string;
}

export type TextPiece = Pick<Piece, "text" | "source" | "label" | "reason"> & { certainty?: Certainty };

/** What a hook's run gave the client for the model, or why what it printed is not for the model. */
export type HookOffer = { text: string } | { withheld: string };

/** What is known of a session when its pieces are traced to files. */
export interface Setting {
  project: string | null;
  /** Every recorded version of its harness files, the earliest first. */
  files: HarnessFile[];
}

export interface Unsent {
  reason: string;
  hook?: string;
  /** It holds for this place in the file even where the rest of the file was sent. */
  isOfLine?: boolean;
}

/** How a harness's files and hooks reach the model. */
export interface Provenance {
  /** Gives pieces their files, and says why those were loaded. It may split a piece. */
  trace(pieces: Piece[], setting: Setting): Piece[];
  /** Why the text at this offset of a file did not reach the model. Undefined where the file does not tell. */
  explainUnsent(file: HarnessFile, offset: number, setting: Setting, session: Session): Unsent | undefined;
  offerOf(run: Pick<HookRun, "event" | "outcome">, output: { stdout: string; stderr: string }): HookOffer;
  /** A hook's output without the client's words before it. */
  withoutHeading(text: string): string;
  /** Where the hook with this command is defined. */
  locateHook(command: string, moment: Moment): Source | undefined;
  /** How to change a built-in text, by its label. */
  advice: Record<string, string>;
}

/** An action that a rule could deny. A path is from the project's folder. */
export type Forbidden =
  { kind: "shell"; tool: string; command: string } | { kind: "read" | "edit" | "write"; path: string };

/** A harness's deny rules. `rules` is one or more of them as one text. */
export interface Denials {
  file: string;
  /** Leaves out an action that no rule can name exactly. */
  spell(actions: Forbidden[]): string;
  /** The file's text with those of the rules that it lacks. Throws where either is malformed. */
  add(text: string, rules: string): string;
  matcher(rules: string, project: string): (tool: string, input: () => unknown) => boolean;
}

/** Where a harness's projects keep what they have learned. Paths are from the project's folder. */
export interface LessonHome {
  newLintRules: string;
  newPitfalls: string;
  /** Where such files usually are. */
  folders: string[];
  denials?: Denials;
  memory?: {
    /** A whole path. `home` is the user's folder. */
    folder(project: string, env: Record<string, string | undefined>, home: string): string;
    file: string;
    /** Later lines are not sent. */
    maxLines: number;
  };
}

/** A hook event whose answer the model will see. */
export interface GuardPoint {
  session: string;
  /** The calls that have just ended. */
  calls: string[];
  reply(text: string): JsonObject;
}

/** What Reins must know to read one kind of agent. Only its own folder knows its field names. */
export interface Harness {
  name: string;
  /** As it is called in a sentence. */
  title: string;
  provenance?: Provenance;
  lessons?: LessonHome;
  /** Undefined where the request is another harness's. `body` is in the Messages shape, and `sent` as on the wire. */
  identifyCaller(exchange: ExchangeMeta, body: JsonObject, sent: JsonObject): Caller | undefined;
  /** Splits the text of a message by where each part came from. `label` is what the client called it. */
  splitText(text: string, role: string, label?: string): TextPiece[];
  /**
   * Completes a session's facts from one another, for records that say little by themselves. They come in order, each
   * once. A fact that is changed or made keeps the `ref` of one that has its content.
   */
  relate?(facts: Fact[], load: LoadFact): Fact[];
  /** Set where a failed call's result is not the tool's, but a hook's refusal. */
  refusingHook?(errorText: string): Pick<TextPiece, "source" | "label"> | undefined;
  /** Where reminders that were appended to a tool's result seem to begin. */
  appendedAt?(result: string): number | undefined;
  /** Whether a part of the system prompt is bookkeeping that changes from request to request. */
  isVolatile?(systemText: string): boolean;
  /** The prompt among the texts that follow the model's last message. */
  findPrompt(texts: string[]): (Prompt & { text: string }) | undefined;
  /** What else those texts, and the tool results beside them, reveal. */
  readResult(call: string, text: string, isError: boolean): Claim[];
  /** What else a call in a response says, such as the calls that its script makes. */
  readCall?(call: Pick<ClaimOf<"call">, "call" | "tool" | "ids" | "quality">, input: unknown): Claim[];
  describeCall(tool: string, input: unknown): Action;
  /** The fields of a call's input that its permission rules look at. */
  checkedInput?(input: unknown): JsonObject | undefined;
  decideCall(call: CallRecord, moment: Moment): Verdict;
  decideStart?(origin: TurnOrigin, signals: Signals): Decision;
  /** The text of the file in the result of a `read`. */
  fileShown?(input: unknown, result: string): { text: string; isWhole: boolean } | undefined;
  /** Whether the record is its own even where it makes nothing of it, so that no other harness reads it. */
  ownsTelemetry?(record: TelemetryRecord): boolean;
  /** `body` is the text of the file that the record pointed to. */
  readTelemetry?(record: TelemetryRecord, part: number, body?: string): Reading[];
  /** The file that a record points to, if any. */
  telemetryFile?(record: TelemetryRecord): string | undefined;
  readHook?(payload: JsonObject, at: number): Reading[];
  guardPoint?(payload: JsonObject): GuardPoint | undefined;
  /** Undefined where the row is not from this harness's transcripts. */
  readTranscriptRow?(row: JsonObject, path: string, line: number): Reading[] | undefined;
  readSideFile?(path: string, text: string): Reading[];
}
