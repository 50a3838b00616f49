import type { JsonObject } from "../../util/json";
import type { Action } from "../actions";
import type { Outcome, ToolCall } from "../calls";
import type { Claim, ClaimOf, Prompt, Signals } from "../claims";
import type { Piece } from "../context";
import type { Decision } from "../decisions";
import type { ExchangeMeta, HarnessFile, TelemetryRecord } from "../evidence";
import type { Fact, LoadFact, Origin, Reading } from "../facts";
import type { Part } from "../health";
import type { HookRun } from "../hook-runs";
import type { RoundKind } from "../rounds";
import type { Session, TurnOrigin } from "../session";
import type { HarnessUse, SessionUse } from "../session-use";
import type { Moment, Setting } from "../snapshots";
import type { Certainty, Source } from "../sources";
import type { Check, Subject } from "./check";
import type { Contexts } from "./contexts";
import type { LessonHome } from "./lesson-home";

/** Whose request this is, and what for. */
export interface Caller extends Pick<Origin, "promptId"> {
  /** Left out where the request does not say. */
  session?: string;
  /** The client's telemetry may not know that name. */
  isNamedOnWireOnly?: boolean;
  thread: string;
  kind: RoundKind;
  purpose?: string;
  /** The goal that it asks a model to judge. */
  goal?: string;
  start?: Decision;
  claims: Claim[];
}

/** All that the channels say about one tool call. */
export interface CallRecord {
  id?: string;
  tool: string;
  hasResult: boolean;
  isError: boolean;
  errorHead: string;
  signals: Signals;
  /** Of the input that the rules were applied to. */
  checked?: JsonObject;
  /** The subagent that made it. */
  agent?: string;
  invoked?: Invoked[];
}

/** A skill or command that was invoked before a call. */
export interface Invoked {
  name: string;
  isThisTurn: boolean;
}

export interface Verdict extends Pick<ToolCall, "madeBy" | "inputBy" | "resultBy"> {
  outcome?: Outcome;
  decision: Decision;
}

export type TextPiece = Pick<Piece, "text" | "source" | "label" | "reason"> & { certainty?: Certainty };

/** The label of a piece that holds what a subagent reported. */
export const SUBAGENT_REPORT = "subagent report";
/** The label of a piece that a mod wrote. */
export const FROM_MOD = "mod";
/** The label of what a command printed that a person ran. */
export const OWN_COMMAND = "your command";

/** What a hook's run gave the client for the model, or why what it printed is not for the model. */
export type HookOffer = { text: string } | { withheld: string };

export interface Unsent {
  reason: string;
  hook?: string;
  /** It holds for this place in the file even where the rest of the file was sent. */
  isOfLine?: boolean;
  /** It holds for the file in any session, so no record of the requests is needed to show it. */
  isOfFile?: boolean;
}

/** How the client loads instruction files, where its older logs do not have them. */
export interface Unlogged {
  /** This hook's run shows that the client read them again. So it does at its start and after a compaction. */
  reloads(run: HookRun): boolean;
  /** Those that a thread starts with. `agent` is a subagent's type. */
  atStart(setting: Setting, agent: string | undefined): HarnessFile[];
  /** Those that come with a file that the model reads. */
  onReading(path: string, setting: Setting): HarnessFile[];
}

/** How a harness's files and hooks reach the model. */
export interface Provenance {
  /** Gives pieces their files, and says why those were loaded. It may split a piece. */
  trace(pieces: Piece[], setting: Setting): Piece[];
  /** Whether `trace` may make something else of the pieces before this one, once it is there. Exports rely on it. */
  revisesEarlier?(piece: Piece): boolean;
  /** Why the text at this offset of a file did not reach the model. Undefined where the file does not tell. */
  explainUnsent(file: HarnessFile, offset: number, setting: Setting, session: Session): Unsent | undefined;
  /** The globs of a file that is loaded only for some paths. */
  scopeOf?(file: HarnessFile): string[];
  offerOf?(run: Pick<HookRun, "event" | "outcome">, output: { stdout: string; stderr: string }): HookOffer;
  /** A hook's output without the client's words before it. */
  withoutHeading(text: string): string;
  /** Where the hook with this command is defined. */
  locateHook(command: string, moment: Moment): Source | undefined;
  /** How to change a built-in text, by its label. */
  advice: Record<string, string>;
  unlogged?: Unlogged;
}

/** A hook event whose answer the model will see. */
export interface GuardPoint {
  session: string;
  /** The calls that have just ended. */
  calls: string[];
  reply(text: string): JsonObject;
}

export interface WireReader {
  /** Undefined where the request is another harness's. `body` is in the Messages shape, and `sent` as on the wire. */
  identifyCaller(exchange: ExchangeMeta, body: JsonObject, sent: JsonObject): Caller | undefined;
}

export interface TelemetryReader {
  /** `body` is the text of the file that the record pointed to. */
  read(record: TelemetryRecord, part: number, body?: string): Reading[];
  /** Whether the record is its own even where it makes nothing of it, so that no other harness reads it. */
  owns?(record: TelemetryRecord): boolean;
  /** The file that a record points to, if any. */
  fileOf?(record: TelemetryRecord): string | undefined;
}

export interface HookReader {
  read(payload: JsonObject, at: number): Reading[];
  guardPoint?(payload: JsonObject): GuardPoint | undefined;
}

export interface LogReader {
  /** Whether this row shows that its file is one of the harness's logs. The first such row settles it for the file. */
  recognises(row: JsonObject): boolean;
  /** Undefined where the row does not belong in such a log. */
  readRow(row: JsonObject, path: string, line: number): Reading[] | undefined;
  /** Faster than `readRow`, for the list. It gives at least the facts that a session's title, times, rounds and cost depend on. */
  skimRow?(row: JsonObject, path: string, line: number): Reading[] | undefined;
  readSideFile?(path: string, text: string): Reading[];
}

/** Tells apart what the user wrote and what the client added, whichever channel brought the messages. */
export interface MessageReader {
  /** Splits the text of a message by where each part came from. `label` is what the client called it. */
  splitText(text: string, role: string, label?: string): TextPiece[];
  /** The prompt among the texts that follow the model's last message. */
  findPrompt(texts: string[]): (Prompt & { text: string }) | undefined;
  /** Set where a failed call's result is not the tool's, but a hook's refusal. */
  refusingHook?(errorText: string): Pick<TextPiece, "source" | "label"> | undefined;
  /** The stretches of a call's result that a person typed, in order. */
  typedIn?(result: string, isError: boolean): [start: number, end: number][];
  /** Where reminders that were appended to a tool's result seem to begin. */
  appendedAt?(result: string): number | undefined;
  /** Whether a part of the system prompt is bookkeeping that changes from request to request. */
  isVolatile?(systemText: string): boolean;
}

export interface ToolReader {
  describeCall(tool: string, input: unknown): Action;
  readResult(call: string, text: string, isError: boolean): Claim[];
  /** The tools by which the model puts a question or a plan to the person. */
  questions?: string[];
  /** The tool that invokes a skill, which is its target. */
  skillTool?: string;
  /** A command that fails may not be flagged as an error. */
  hidesExitCodes?: boolean;
  /** What else a call in a response says, such as the calls that its script makes. */
  readCall?(call: Pick<ClaimOf<"call">, "call" | "tool" | "ids" | "quality">, input: unknown): Claim[];
  /** The text of the file in the result of a `read`. */
  fileShown?(input: unknown, result: string): { text: string; isWhole: boolean } | undefined;
}

export interface Deciding {
  decideCall(call: CallRecord, moment: Moment): Verdict;
  decideStart?(origin: TurnOrigin, signals: Signals): Decision;
  /** The fields of a call's input that its permission rules look at. */
  checkedInput?(input: unknown, tool: string): JsonObject | undefined;
}

/** What the time between a call and its result can have been, where the client does not say. */
export interface Timing {
  /** The longest that the tool itself can have run, where it has a limit. Such a call waits for those before it. */
  longestRunMs(call: CallRecord): number | undefined;
  /** Whether a call that was held up for so long, before it ran, can only have waited for a person. */
  waitedForPerson(call: CallRecord, decision: Decision, heldMs: number): boolean;
}

/** The client's settings that save money or time, each as a sentence that says what to do. */
export interface Economies {
  compactAt(tokens: number): string;
  /** Left out where the cache's life cannot be chosen. */
  longCache?(isSubagent: boolean): string;
  acceptEdits?: string;
  askLess: string;
  /** Where to put text that only some tasks need. */
  loadOnDemand: string;
}

/** What `reins gc` needs. */
export interface HealthChecks {
  /** They see only the sessions of this harness. */
  checks: readonly Check[];
  partsOf(place: Omit<Subject, "parts" | "unreadable" | "history">): Part[];
  /** `mask` is for whatever is quoted from the session. */
  useOf(contexts: Contexts, facts: readonly Fact[], mask: (text: string) => string): HarnessUse;
  /** The parts with their last use, and with their measured cost where the files do not tell it. */
  withUse(parts: Part[], sessions: SessionUse[], files: HarnessFile[]): Part[];
}

/** What Reins must know to read one kind of agent. Only its own folder knows its field names. */
export interface Harness {
  name: string;
  /** As it is called in a sentence. */
  title: string;
  /** The version that test/clients pins. A session of a later one says so. */
  testedVersion?: string;
  wire?: WireReader;
  telemetry?: TelemetryReader;
  hooks?: HookReader;
  logs?: LogReader;
  messages: MessageReader;
  tools: ToolReader;
  deciding: Deciding;
  /**
   * Completes a session's facts from one another, for records that say little by themselves. They come in order, each
   * once. A fact that is changed or made keeps the `ref` of one that has its content.
   */
  relate?(facts: Fact[], load: LoadFact): Fact[];
  /** What `relate` still needs of these facts, which are in order of time, when it is given only the later ones. */
  lasting?(earlier: Fact[]): Fact[];
  provenance?: Provenance;
  lessons?: LessonHome;
  health?: HealthChecks;
  timing?: Timing;
  economies?: Economies;
}
