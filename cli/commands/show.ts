import { sessionBreaches } from "../../collector/actions/rules/breaches";
import { hookOutput, type LoadFact } from "../../core/model/facts";
import type { HookRun } from "../../core/model/hook-runs";
import type { Session } from "../../core/model/session";
import { withBreaches, withCorrections } from "../../core/model/timeline";
import { callDetail, turnDetail } from "../../core/session/details";
import { parallelLanes, timeIn } from "../../core/views/lanes";
import { outcomeOf } from "../../core/views/outcome";
import { factLoader } from "../../db/evidence/facts";
import { loadSession } from "../../db/sessions";
import { loadContexts } from "../../db/sessions/contexts";
import { sessionCorrections } from "../../db/sessions/health";
import type { Store } from "../../db/store/connection";
import { onlySession, openCaughtUp } from "../input/reading";
import { outcomeLines, USUAL_SCREEN } from "../output/outcome-text";
import { replayLines } from "../output/replay-text";
import { type JsonOption, print, printJson } from "../output/terminal";

const LEAST_COLUMNS = 40;

/** With whole prompts, each call's input and each hook's output, and without references, which mean nothing outside this database. */
function publicForm(session: Session, load: LoadFact): object {
  const withOutput = (run: HookRun): object => ({ ...run, ref: undefined, ...hookOutput(run, load) });
  const lanes = parallelLanes(session).map((lane) => ({
    ...lane,
    workedMs: timeIn(lane, "model", "tools"),
    waitedMs: timeIn(lane, "person", "agents"),
  }));
  return {
    ...session,
    team: session.team && { ...session.team, lanes: undefined },
    lanes: lanes.length > 0 ? lanes : undefined,
    turns: session.turns.map((turn) => ({
      ...turn,
      ref: undefined,
      prompt: turn.origin === "task" ? turn.prompt : turnDetail(turn, load).prompt,
      hooks: turn.hooks.map(withOutput),
    })),
    rounds: session.rounds.map(({ refs: _refs, ...round }) => ({
      ...round,
      toolCalls: round.toolCalls.map((call) => ({
        ...call,
        refs: undefined,
        input: callDetail({ ...call, refs: { input: call.refs.input } }, load).input,
      })),
      hooks: round.hooks.map(withOutput),
      retries: round.retries.map(({ refs: _attempt, ...retry }) => retry),
    })),
  };
}

interface ShowOptions extends JsonOption {
  summary?: boolean;
  all?: boolean;
}

function showSummary(store: Store, id: string, { json, all }: ShowOptions): void {
  const contexts = loadContexts(store, id);
  if (!contexts) throw new Error(`Session ${id} is gone.`);
  const outcome = outcomeOf(contexts, sessionBreaches(store, id));
  const { rows, columns } = process.stdout.columns ? process.stdout : USUAL_SCREEN;
  // The command and the next prompt take a row each.
  const screen = { rows: all ? Infinity : rows - 2, columns: Math.max(columns, LEAST_COLUMNS) };
  if (json) printJson(outcome);
  else print(outcomeLines(contexts.session, outcome, screen));
}

export async function show(prefix: string, options: ShowOptions): Promise<void> {
  printSession(await openCaughtUp(), prefix, options);
}

export function printSession(store: Store, prefix: string, options: ShowOptions): void {
  const id = onlySession(store, prefix);
  if (options.summary) showSummary(store, id, options);
  else showReplay(store, id, options);
}

function showReplay(store: Store, id: string, { json }: JsonOption): void {
  const stored = loadSession(store, id);
  if (!stored) throw new Error(`Session ${id} is gone.`);
  const session = withCorrections(withBreaches(stored, sessionBreaches(store, id)), sessionCorrections(store, id));
  if (json) printJson(publicForm(session, factLoader(store)));
  else print(replayLines(session, factLoader(store)));
}
