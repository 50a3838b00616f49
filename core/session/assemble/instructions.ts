// When the client read the instructions that an older transcript lacks, and how much of each window they filled.

import { type Fact, factsOf } from "../../model/facts";
import type { Unlogged } from "../../model/interfaces/harness";
import { inAgentLoop, type Round } from "../../model/rounds";
import { MAIN_THREAD } from "../../model/session";
import { extended, indexAtTime, sum } from "../../util/collections";
import { digest } from "../../util/digest";
import { estimateTokens } from "../../util/text";
import type { UnloggedInstructions } from "../context/unlogged";
import type { Draft } from "./drafts";

/** A file's tokens are only estimated. */
const LEEWAY = 1.5;

function lacksInstructions({ round, request }: Draft): boolean {
  const facts = request?.facts ?? [];
  const isLogged = facts.some(({ channel }) => channel === "transcript");
  return inAgentLoop(round) && isLogged && !facts.some((fact) => fact.listing || fact.rebuilt || fact.lineage);
}

interface Loaded {
  at: number;
  /** Of the files' texts. */
  digest: string;
  /** Null where the request was too small to have held them, as when the client was told to load none. */
  tokens: number | null;
}

/** Where the main thread stands before a round. */
export interface InstructionState {
  /** A client that logs the instructions of its first request logs all that it sends. */
  areLogged: boolean;
  /** When they were last read, and when the last round started. */
  readAt: number;
  lastAt: number;
  isDue: boolean;
  loaded?: Loaded;
}

function load(round: Round, at: number, instructions: UnloggedInstructions): Loaded {
  const files = instructions.atStart(at, round.thread);
  const tokens = sum(files, ({ text }) => estimateTokens(text));
  const isAbsent = (round.usage && tokens > (round.window.unknown ?? 0) * LEEWAY) || (tokens === 0 && files.length > 0);
  return { at, digest: digest(files.map(({ text }) => text).join("\0")), tokens: isAbsent ? null : tokens };
}

/** When the client was started: it says so, or is of another version than before. The earliest first. */
function startsIn(facts: readonly Fact[]): number[] {
  const own = factsOf(facts, "session")
    .filter(({ channel, thread }) => channel === "transcript" && thread === MAIN_THREAD)
    .sort((a, b) => (a.at ?? 0) - (b.at ?? 0));
  const versioned = own.filter(({ version }) => version);
  const updated = new Set(versioned.filter(({ version }, index) => version !== versioned[index - 1]?.version));
  return own.flatMap((fact) => (fact.started || updated.has(fact) ? (fact.at ?? []) : []));
}

/** Returns the state before each round of the main thread. */
export function placeInstructions(
  facts: readonly Fact[],
  drafts: Draft[],
  rules: Unlogged,
  instructions: UnloggedInstructions,
  earlier?: InstructionState,
): (draft: Draft) => InstructionState | undefined {
  const areLogged = Boolean(drafts.find(({ round }) => round.kind === "main")?.round.window.instructions);
  const first = earlier ?? { areLogged, readAt: 0, lastAt: 0, isDue: true };
  if (first.areLogged) return () => first;
  const states = new Map<Draft, InstructionState>();
  const latest = new Map([[MAIN_THREAD, first.loaded]]);
  const starts = startsIn(facts);
  let { readAt, lastAt, isDue } = first;
  for (const draft of drafts) {
    const { round } = draft;
    const before = latest.get(round.thread);
    if (round.thread === MAIN_THREAD) {
      states.set(draft, { areLogged: false, readAt, lastAt, isDue, loaded: before });
      const reloads = round.hooks.filter(rules.reloads);
      const wasStarted = (starts[indexAtTime(starts, round.startedAt, Number)] ?? 0) > lastAt;
      if (isDue || wasStarted || reloads.some(({ leads }) => leads)) readAt = round.startedAt;
      isDue = reloads.some(({ leads }) => !leads) || round.marks.some(({ kind }) => kind === "compaction");
      lastAt = Math.max(lastAt, round.startedAt);
    }
    if (!lacksInstructions(draft)) continue;
    const loaded =
      before && (before.at === readAt || round.thread !== MAIN_THREAD)
        ? before
        : load(round, readAt || round.startedAt, instructions);
    latest.set(round.thread, loaded);
    if (before && round.history && before.digest !== loaded.digest) round.history.extends = false;
    if (loaded.tokens === null) continue;
    const { unknown = 0, instructions: logged = 0 } = round.window;
    const moved = Math.min(unknown, loaded.tokens);
    round.instructionsAt = loaded.at;
    if (moved > 0) round.window = extended(round.window, { unknown: unknown - moved, instructions: logged + moved });
  }
  return (draft) => states.get(draft);
}
