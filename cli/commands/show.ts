import { sessionBreaches } from "../../collector/actions/rules/breaches";
import { hookOutput, type LoadFact } from "../../core/model/facts";
import { withBreaches } from "../../core/model/timeline";
import type { HookRun, Session } from "../../core/model/vocabulary";
import { callDetail, turnDetail } from "../../core/session/details";
import { parallelLanes, timeIn } from "../../core/views/lanes";
import { factLoader } from "../../db/evidence/facts";
import { loadSession } from "../../db/sessions";
import { onlySession, openCaughtUp } from "../input/reading";
import { replayLines } from "../output/replay-text";
import { type JsonOption, print, printJson } from "../output/terminal";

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

export function show(prefix: string, { json }: JsonOption, store = openCaughtUp()): void {
  const id = onlySession(store, prefix);
  const stored = loadSession(store, id);
  if (!stored) throw new Error(`Session ${id} is gone.`);
  const session = withBreaches(stored, sessionBreaches(store, id));
  if (json) printJson(publicForm(session, factLoader(store)));
  else print(replayLines(session, factLoader(store)));
}
