// When the client read the instructions that an older transcript lacks, and how much of each window they filled.

import type { HarnessFile } from "../../model/evidence";
import { type Fact, factsOf } from "../../model/facts";
import type { Unlogged } from "../../model/interfaces/harness";
import { inAgentLoop, MAIN_THREAD, type Round } from "../../model/vocabulary";
import { indexAtTime, sum } from "../../util/collections";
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
  files: HarnessFile[];
  /** Zero where the request was too small to have held them, as when the client was told to load none. */
  tokens: number;
}

function load(round: Round, at: number, instructions: UnloggedInstructions): Loaded {
  const files = instructions.atStart(at, round.thread);
  const tokens = sum(files, ({ text }) => estimateTokens(text));
  return { at, files, tokens: round.usage && tokens > (round.window.unknown ?? 0) * LEEWAY ? 0 : tokens };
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

export function placeInstructions(
  facts: readonly Fact[],
  drafts: Draft[],
  rules: Unlogged,
  instructions: UnloggedInstructions,
): void {
  // A client that logs the instructions of its first request logs all that it sends.
  if (drafts.find(({ round }) => round.kind === "main")?.round.window.instructions) return;
  const latest = new Map<string, Loaded>();
  const starts = startsIn(facts);
  let [at, isDue] = [0, true];
  for (const draft of drafts) {
    const { round } = draft;
    const reloads = round.hooks.filter(rules.reloads);
    isDue ||= round.thread === MAIN_THREAD && (starts[indexAtTime(starts, round.startedAt, Number)] ?? 0) > at;
    if (round.thread === MAIN_THREAD && (isDue || reloads.some(({ leads }) => leads)))
      [at, isDue] = [round.startedAt, false];
    isDue ||=
      round.thread === MAIN_THREAD &&
      (reloads.some(({ leads }) => !leads) || round.marks.some(({ kind }) => kind === "compaction"));
    if (!lacksInstructions(draft)) continue;
    const before = latest.get(round.thread);
    const loaded =
      before && (before.at === at || round.thread !== MAIN_THREAD)
        ? before
        : load(round, at || round.startedAt, instructions);
    latest.set(round.thread, loaded);
    const textsOf = ({ files }: Loaded): string => files.map(({ text }) => text).join("\0");
    if (before && before !== loaded && round.history && textsOf(before) !== textsOf(loaded))
      round.history.extends = false;
    if (loaded.tokens === 0 && loaded.files.length > 0) continue;
    const { unknown = 0, instructions: logged = 0 } = round.window;
    const moved = Math.min(unknown, loaded.tokens);
    round.instructionsAt = loaded.at;
    if (moved > 0) round.window = { ...round.window, unknown: unknown - moved, instructions: logged + moved };
  }
}
