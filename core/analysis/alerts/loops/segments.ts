// A segment is what one thread does between two messages from a person. A stretch also reaches over a bare “continue”.

import type { ToolCall } from "../../../model/calls";
import type { Ref } from "../../../model/evidence";
import type { Fact, FactOf } from "../../../model/facts";
import type { CallFingerprint, ResultFingerprint } from "../../../model/fingerprints";
import type { Activity } from "../../../model/interfaces/detector";
import type { Round } from "../../../model/rounds";
import { isAutomatic, MAIN_THREAD, type Session } from "../../../model/session";
import { groupBy } from "../../../util/collections";
import { remembered } from "../../../util/memo";
import { nudgesIn } from "./nudges";

export interface FinishedCall {
  call: ToolCall;
  round: Round;
  input: CallFingerprint;
  /** Left out where no channel recorded what came back. */
  result?: ResultFingerprint;
  /** Equal for the same call with the same result. */
  exchange?: string;
  /** The file that it reads or changes, else its target. */
  subject: string;
  failed: boolean;
  denied: boolean;
  /** It changed a file. */
  edited: boolean;
  /** It is a check that passed, or that shows no sign of failure. */
  passed: boolean;
  /** The model was given the result as it is recorded. */
  asSent: boolean;
  errorHead?: string;
}

/** A file or a subagent's report may say anything, and so may the lines that the result of an edit quotes. */
function verdictOf(
  { kind, change }: CallFingerprint,
  result: ResultFingerprint | undefined,
): ResultFingerprint["verdict"] {
  if (change) return result?.opensWithError ? "error" : undefined;
  return kind === "shell" || kind === "other" ? result?.verdict : undefined;
}

function toStep(
  call: ToolCall,
  round: Round,
  input: CallFingerprint,
  answer: FactOf<"result"> | undefined,
): FinishedCall {
  // Telemetry names the class of an error, which is alike for quite different failures.
  const result = answer?.channel === "otel" && answer.isError && !answer.asSent ? undefined : answer?.fingerprint;
  const verdict = call.check ?? verdictOf(input, result);
  const failed = call.failed || call.outcome !== "ran" || verdict === "failed" || verdict === "error";
  return {
    call,
    round,
    input,
    result,
    exchange: result && `${input.digest}:${result.digest}`,
    subject: input.path ?? call.target,
    failed,
    denied: call.outcome === "denied" || (failed && result?.refused === true),
    edited: input.change !== undefined && !failed,
    passed: !call.failed && call.outcome === "ran" && (verdict === "passed" || (input.checks === true && !failed)),
    asSent: answer?.asSent ?? false,
    errorHead: answer?.errorHead,
  };
}

export function stepReader(facts: readonly Fact[]): (round: Round) => FinishedCall[] {
  const keyOf = (ref: Ref): string => `${ref[0]}:${ref[1]}`;
  const byRef = new Map(
    facts.filter((fact) => fact.type === "call" || fact.type === "result").map((fact) => [keyOf(fact.ref), fact]),
  );
  const find = (ref: Ref | undefined): Fact | undefined => ref && byRef.get(keyOf(ref));
  return (round) =>
    round.toolCalls.flatMap((call) => {
      const [asked, answer] = [find(call.refs.input), find(call.refs.result)];
      if (call.outcome === "pending" || call.outcome === "never_ran") return [];
      // A script that went well is judged by the calls that it made.
      if (call.outcome === "ran" && !call.failed && round.toolCalls.some(({ parent }) => parent === call.id)) return [];
      if (asked?.type !== "call" || !asked.fingerprint) return [];
      return toStep(call, round, asked.fingerprint, answer?.type === "result" ? answer : undefined);
    });
}

/** A place in a segment. */
export interface Position {
  round: Round;
  /** Of the round, in the segment. */
  index: number;
  /** How many steps had brought news by then, this one included. */
  news: number;
  /** Likewise, how many had brought news, changed a file, polled or done something for the first time. */
  moves: number;
}

export interface SegmentCall extends FinishedCall, Position {
  /** It told the agent something that it had not seen in this segment. */
  isNews: boolean;
  /** It looks again at something that is expected to change by itself. */
  polls: boolean;
  /** It wrote a file that the segment had not touched. */
  isNewFile: boolean;
}

export interface SegmentRound extends Position {
  /** The conversation was compacted after it. */
  compacted: boolean;
}

export interface Segment {
  session: string;
  thread: string;
  positions: SegmentRound[];
  steps: SegmentCall[];
  isLatest: boolean;
}

/** What is waited for may fail for a while, but not for ever. */
const MAX_FAILED_POLLS = 8;

/** What the agent has seen and done so far. */
class Memory {
  news = 0;
  moves = 0;
  private edits = 0;
  private previous?: FinishedCall;
  private readonly results = new Set<string>();
  private readonly editedFiles = new Set<string>();
  private readonly subjects = new Set<string>();
  private readonly failures = new Map<string | undefined, number>();
  private readonly editsAtCall = new Map<string, number>();

  /** The object is extended in place. */
  note(step: FinishedCall, index: number, isOnTimer: boolean): SegmentCall {
    const { input, result, subject } = step;
    const waits =
      isOnTimer ||
      input.waits ||
      this.previous?.input.sleeps ||
      (input.kind !== "read" && !input.change && result?.pending);
    // Looking again after an edit of one's own is testing that edit.
    const failures = step.failed ? (this.failures.get(step.exchange) ?? 0) + 1 : 0;
    const polls =
      waits === true &&
      failures <= MAX_FAILED_POLLS &&
      (this.editsAtCall.get(input.digest) ?? this.edits) === this.edits;
    const isNews = this.tellsSomething(step);
    const isNewFile = input.kind === "write" && step.edited && !this.subjects.has(subject);
    this.failures.set(step.exchange, failures);
    this.subjects.add(subject);
    if (isNews) this.news++;
    if (isNews || step.edited || polls || !(step.failed || input.idles || this.editsAtCall.has(input.digest)))
      this.moves++;
    if (result) this.results.add(result.digest);
    if (step.edited) this.editedFiles.add(subject);
    if (step.edited || (input.edits && !step.failed)) this.edits++;
    this.editsAtCall.set(input.digest, this.edits);
    this.previous = step;
    return Object.assign(step, { index, news: this.news, moves: this.moves, isNews, polls, isNewFile });
  }

  /** The agent's own edits, its plans and a second look at what it changed only give it back its own words. */
  private tellsSomething({ input, result, subject, denied, failed }: FinishedCall): boolean {
    const readsBack = input.showsEdits
      ? this.edits > 0
      : this.editedFiles.has(subject) && this.editsAtCall.has(input.digest);
    if (denied || input.change || input.idles || input.kind === "checklist" || readsBack) return false;
    return result ? !result.blank && !this.results.has(result.digest) : !failed;
  }
}

function splitAtPrompts(rounds: Round[], promptsBy: Map<string | undefined, number>): Round[][] {
  let steers = 0;
  const parts = groupBy(rounds, ({ thread, turn, marks }) => {
    const part = `${thread === MAIN_THREAD ? promptsBy.get(turn) : 0}:${steers}`;
    if (marks.some((mark) => mark.kind === "steer")) steers++;
    return part;
  });
  return [...parts.values()];
}

/** Some channels show a compaction as a mark, and others only as the request that made the summary. */
function compactedAfter({ rounds }: Session): Set<Round | undefined> {
  const latest = new Map<string, Round>();
  const found = new Set<Round | undefined>();
  for (const round of rounds) {
    if (round.kind === "main" || round.kind === "subagent") latest.set(round.thread, round);
    const isSummary = round.kind === "compaction" && round.state === "answered";
    if (isSummary || round.marks.some((mark) => mark.kind === "compaction")) found.add(latest.get(round.thread));
  }
  return found;
}

/** The turns in `carryOn` start no segment. */
function readSegments({ session, facts }: Activity, carryOn: Set<string>): Segment[] {
  const stepsOf = stepReader(facts);
  const compacted = compactedAfter(session);
  const timed = new Set(session.turns.flatMap(({ id, origin }) => (origin === "timer" ? id : [])));
  let prompts = 0;
  const promptsBy = new Map(
    session.turns.map((turn) => [turn.id, isAutomatic(turn) || carryOn.has(turn.id) ? prompts : ++prompts]),
  );
  const threads = groupBy(session.rounds, ({ kind, thread }) =>
    kind === "main" || kind === "subagent" ? thread : undefined,
  );
  return [...threads].flatMap(([thread, all]) =>
    splitAtPrompts(all, promptsBy).map((rounds, position, parts) => {
      const memory = new Memory();
      const segment: Segment = {
        session: session.id,
        thread,
        positions: [],
        steps: [],
        isLatest: position === parts.length - 1,
      };
      for (const [index, round] of rounds.entries()) {
        for (const step of stepsOf(round)) segment.steps.push(memory.note(step, index, timed.has(round.turn ?? "")));
        segment.positions.push({
          round,
          index,
          news: memory.news,
          moves: memory.moves,
          compacted: compacted.has(round),
        });
      }
      return segment;
    }),
  );
}

const segments = new WeakMap<Activity, Segment[]>();
const stretches = new WeakMap<Activity, Segment[]>();

/** Worked out once for all the detectors. */
export function segmentsOf(activity: Activity): Segment[] {
  return remembered(segments, activity, () => readSegments(activity, new Set()));
}

/** Segments that are joined where a prompt only said to go on. */
export function stretchesOf(activity: Activity): Segment[] {
  return remembered(stretches, activity, () => {
    const nudges = nudgesIn(activity.session);
    return nudges.size > 0 ? readSegments(activity, nudges) : segmentsOf(activity);
  });
}
