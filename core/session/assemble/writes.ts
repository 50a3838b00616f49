// The files and commits that a session's calls wrote.

import type { ToolCall } from "../../model/calls";
import { factsOf } from "../../model/facts";
import type { Round } from "../../model/rounds";
import { isAutomatic, type Session } from "../../model/session";
import type { Write } from "../../model/writes";
import { firstOf } from "../../util/collections";
import { resolveFrom } from "../../util/recorded-paths";
import { preview } from "../../util/text";
import type { Placed } from "../order";
import { changedNothing } from "./effects";

/** How long a commit's hooks may go on in the background. */
const BACKGROUND_MS = 10 * 60_000;

type Step = Pick<Write, "round" | "turn" | "steer" | "at">;

function filesOf(call: ToolCall, facts: Placed[], step: Step, folder: string): Write[] {
  const input = call.refs.rewrittenInput ?? call.refs.input;
  const asked = factsOf(facts, "call").find(({ ref }) => ref === input)?.fingerprint;
  const patch = factsOf(facts, "patch")[0]?.fingerprint;
  if (changedNothing(call, asked, facts)) return [];
  return (asked?.writes ?? []).map((own) => ({
    kind: "file",
    ...step,
    ...(patch?.file === "changed" ? patch.lines : { ...own, isWhole: patch ? undefined : own.isWhole }),
    path: resolveFrom(folder, own.path),
    input: !patch && asked?.kind === "edit" ? input : undefined,
  }));
}

function commitsOf({ commits, failed }: ToolCall, facts: Placed[], step: Step): Write[] {
  const asked = firstOf(factsOf(facts, "call"), ({ fingerprint }) => fingerprint);
  if (!commits && asked?.commits !== "surely") return [];
  const results = factsOf(facts, "result");
  const isRunning = results.some(({ fingerprint }) => fingerprint?.running);
  const endedAt = Math.max(step.at, results[0]?.at ?? 0) + (isRunning ? BACKGROUND_MS : 0);
  const common = { kind: "commit", ...step, endedAt } as const;
  if (commits) return commits.map(({ hash, subject }) => ({ ...common, hash, subject }));
  return (asked?.subjects ?? [undefined]).map((subject) => ({ ...common, subject, failed: failed || undefined }));
}

/** The turn in which a person last asked for something, and what they last typed since. */
export type Asked = Pick<Step, "turn" | "steer">;

/** For each round, and then for what follows them. A turn that nobody asked for goes on with what was asked before it. */
export function askedIn({ rounds, turns }: Pick<Session, "rounds" | "turns">, earlier: Asked = {}): Asked[] {
  let last = earlier.turn;
  const asking = new Map<string, string>();
  for (const turn of turns) {
    if (!isAutomatic(turn) || last === undefined) last = turn.id;
    asking.set(turn.id, last);
  }
  const steers = new Map([[earlier.turn, earlier.steer]]);
  const own = rounds.map((round) => {
    const turn = round.turn === undefined ? undefined : (asking.get(round.turn) ?? earlier.turn);
    const steer = steers.get(turn);
    const typed = round.marks.findLast(({ kind }) => kind === "steer");
    if (typed) steers.set(turn, preview(typed.text));
    return { turn, steer };
  });
  return [...own, { turn: last, steer: steers.get(last) }];
}

export function writesOf(
  session: Session,
  factsOfCall: (round: Round, index: number) => Placed[],
  earlier?: Asked,
): Write[] {
  const asked = askedIn(session, earlier);
  return session.rounds.flatMap((round, position) =>
    round.toolCalls.flatMap((call, index) => {
      if (call.outcome !== "ran") return [];
      const facts = factsOfCall(round, index);
      const at = firstOf(factsOf(facts, "call"), (fact) => fact.at) ?? round.startedAt;
      const step = { round: round.id, ...asked[position], at };
      return [...filesOf(call, facts, step, session.project ?? "."), ...commitsOf(call, facts, step)];
    }),
  );
}
