import type { LoadFact } from "../../core/model/facts";
import type { Session } from "../../core/model/vocabulary";
import { callDetail } from "../../core/session/details";
import { factLoader } from "../../db/evidence/facts";
import { loadSession } from "../../db/sessions";
import { onlySession, openCaughtUp } from "../input/reading";
import { replayLines } from "../output/replay-text";
import { type JsonOption, print, printJson } from "../output/terminal";

/** With each call's input, and without references, which mean nothing outside this database. */
function publicForm(session: Session, load: LoadFact): object {
  const withoutRef = ({ ref: _ref, ...rest }: { ref?: unknown }): object => rest;
  return {
    ...session,
    turns: session.turns.map(({ ref: _ref, ...turn }) => ({ ...turn, hooks: turn.hooks.map(withoutRef) })),
    rounds: session.rounds.map(({ refs: _refs, ...round }) => ({
      ...round,
      toolCalls: round.toolCalls.map((call) => ({
        ...call,
        refs: undefined,
        input: callDetail({ ...call, refs: { input: call.refs.input } }, load).input,
      })),
      hooks: round.hooks.map(withoutRef),
      retries: round.retries.map(({ refs: _attempt, ...retry }) => retry),
    })),
  };
}

export function show(prefix: string, { json }: JsonOption, store = openCaughtUp()): void {
  const id = onlySession(store, prefix);
  const session = loadSession(store, id);
  if (!session) throw new Error(`Session ${id} is gone.`);
  if (json) printJson(publicForm(session, factLoader(store)));
  else print(replayLines(session));
}
