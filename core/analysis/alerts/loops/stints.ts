// A stint is what one thread does between two words from a person. No loop reaches beyond its stint.

import type { Activity } from "../../../model/interfaces/detector";
import { MAIN_THREAD, type Round, type Session } from "../../../model/vocabulary";
import { groupBy } from "../../../util/collections";
import { remembered } from "../../../util/memo";
import { type Step, stepReader } from "./steps";

/** A place in a stint. */
export interface Position {
  round: Round;
  /** Of the round, in the stint. */
  index: number;
  /** How many steps had brought news by then, this one included. */
  news: number;
}

export interface Move extends Step, Position {
  /** It told the agent something that it had not seen in this stint. */
  isNews: boolean;
  /** It looks again at something that is expected to change by itself. */
  polls: boolean;
  /** It wrote a file that the stint had not touched. */
  isNewFile: boolean;
}

export interface Beat extends Position {
  /** The conversation was compacted after it. */
  compacted: boolean;
}

export interface Stint {
  session: string;
  thread: string;
  beats: Beat[];
  moves: Move[];
  isLatest: boolean;
}

/** What is waited for may fail for a while, but not for ever. */
const MAX_FAILED_POLLS = 8;

/** What the agent has seen and done so far. */
class Memory {
  news = 0;
  private edits = 0;
  private previous?: Step;
  private readonly results = new Set<string>();
  private readonly editedFiles = new Set<string>();
  private readonly subjects = new Set<string>();
  private readonly failures = new Map<string | undefined, number>();
  private readonly editsAtCall = new Map<string, number>();

  /** The step itself becomes the move. */
  note(step: Step, index: number): Move {
    const { input, result, subject } = step;
    const waits =
      input.waits || this.previous?.input.sleeps || (input.kind !== "read" && !input.change && result?.pending);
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
    if (result) this.results.add(result.digest);
    if (step.edited) this.editedFiles.add(subject);
    if (step.edited || (input.edits && !step.failed)) this.edits++;
    this.editsAtCall.set(input.digest, this.edits);
    this.previous = step;
    return Object.assign(step, { index, news: this.news, isNews, polls, isNewFile });
  }

  /** The agent's own edits, its plans and a second look at what it changed only give it back its own words. */
  private tellsSomething({ input, result, subject, denied, failed }: Step): boolean {
    const readsBack = input.showsEdits
      ? this.edits > 0
      : this.editedFiles.has(subject) && this.editsAtCall.has(input.digest);
    if (denied || input.change || input.kind === "checklist" || readsBack) return false;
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

function readStints({ session, facts }: Activity): Stint[] {
  const stepsOf = stepReader(facts);
  const compacted = compactedAfter(session);
  let prompts = 0;
  const promptsBy = new Map(session.turns.map(({ id, origin }) => [id, origin === "task" ? prompts : ++prompts]));
  const threads = groupBy(session.rounds, ({ kind, thread }) =>
    kind === "main" || kind === "subagent" ? thread : undefined,
  );
  return [...threads].flatMap(([thread, all]) =>
    splitAtPrompts(all, promptsBy).map((rounds, position, parts) => {
      const memory = new Memory();
      const stint: Stint = {
        session: session.id,
        thread,
        beats: [],
        moves: [],
        isLatest: position === parts.length - 1,
      };
      for (const [index, round] of rounds.entries()) {
        for (const step of stepsOf(round)) stint.moves.push(memory.note(step, index));
        stint.beats.push({ round, index, news: memory.news, compacted: compacted.has(round) });
      }
      return stint;
    }),
  );
}

const known = new WeakMap<Activity, Stint[]>();

/** Worked out once for all the detectors. */
export function stintsOf(activity: Activity): Stint[] {
  return remembered(known, activity, () => readStints(activity));
}
