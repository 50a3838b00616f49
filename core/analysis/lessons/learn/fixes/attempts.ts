// Tries a fix on history: the calls that it bears on, and which of them worked.

import type { LoadFact } from "../../../../model/facts";
import type { Finding, Habit } from "../../../../model/health";
import type { Session, ToolCall } from "../../../../model/vocabulary";
import { callDetail } from "../../../../session/details";
import { plainText } from "../../../../session/fingerprints/steady-text";
import { runsCommand } from "../../../../util/command-start";
import { plural } from "../../../../util/format";
import { withSlashes } from "../../../../util/recorded-paths";
import { actionOf } from "../../calls";
import type { Trial } from "../lesson";
import type { Probe } from "../trial";

const MAX_COMPLAINT_CHARS = 20_000;
const MAX_HITS = 8;

export function fitsHabit({ kind, did, tool }: Habit, call: ToolCall, load: LoadFact): boolean {
  if (kind === "tool") return call.tool === did;
  if (kind === "skill") return call.tool === tool && call.target === did;
  const action = actionOf(call, load);
  if (kind === "agent") return action?.kind === "delegate" && action.agent === did;
  if (kind === "command") return action?.kind === "shell" && runsCommand(action.command, did);
  const target = withSlashes(action?.kind === "shell" ? action.command : call.target);
  return (
    kind === "path" && target.split(/[\s"'=;]/).some((word) => `/${word}/`.includes(`/${did.replace(/\/$/, "")}/`))
  );
}

export function habitProbe(habit: Habit, load: LoadFact): Probe {
  return ({ rounds }) =>
    rounds.flatMap(({ id: round, toolCalls }) =>
      toolCalls
        .filter((call) => fitsHabit(habit, call, load))
        .map(({ id, target, outcome }) => ({ id, round, excerpt: target, ran: outcome === "ran" })),
    );
}

/** For a habit that fails, not one that is refused. It expects the earliest session first. */
export function withFailures(probe: Probe, load: LoadFact): Probe {
  // The first words of each failure. A pipe hides an exit code, but not these.
  const complaints = new Set<string>();
  const linesOf = (call: ToolCall): string[] =>
    plainText((callDetail(call, load).result ?? "").slice(0, MAX_COMPLAINT_CHARS))
      .split("\n")
      .filter((line) => line.trim().split(/\s+/).length > 3);
  let hasFailed = false;
  return (session: Session) => {
    const calls = new Map(session.rounds.flatMap(({ toolCalls }) => toolCalls.map((call) => [call.id, call])));
    return probe(session).flatMap((firing) => {
      const call = calls.get(firing.id);
      if (!call) return [];
      // A test that runs and fails is a command that works.
      const fails = (call.failed && call.check !== "failed") || call.outcome === "invalid";
      const [first] = fails ? linesOf(call) : [];
      if (first) complaints.add(first);
      hasFailed ||= fails || call.outcome === "denied";
      const ran = firing.ran && !fails && !linesOf(call).some((line) => complaints.has(line));
      // What worked only before the first failure has since stopped working.
      return ran && !hasFailed ? [] : { ...firing, ran };
    });
  };
}

export function workedIn({ hits }: Trial): number {
  return hits.filter(({ ran }) => ran).length;
}

/** `effect` completes "It would have …". The hits are a few of the latest, those that worked first. */
export function summedUp(trial: Trial, effect: string, isRefused: boolean): Trial {
  const { times, sessions, sessionsTried, hits } = trial;
  const worked = workedIn(trial);
  const outcome = isRefused ? `${worked === 1 ? "was" : "were"} allowed` : "worked";
  const share =
    worked === 0 ? `None of them ${isRefused ? "was allowed" : "worked"}.` : `${worked} of them ${outcome}.`;
  const summary =
    times > 0
      ? `It would have ${effect} ${plural(times, "call")} in ${plural(sessions, "session")}, of ${sessionsTried} recorded. ${share}`
      : `It fits no call in the ${plural(sessionsTried, "recorded session")}.`;
  const latest = hits.toReversed();
  const ran = latest.filter((hit) => hit.ran).slice(0, MAX_HITS / 2);
  return { ...trial, summary, worked, hits: [...ran, ...latest.filter((hit) => !hit.ran)].slice(0, MAX_HITS) };
}

export function untried({ times = 0, sessions = 0, examples = [] }: Finding): Trial {
  const seen = times > 0 ? ` The finding was seen ${plural(times, "time")} in ${plural(sessions, "session")}.` : "";
  const hits = examples.map(({ session, round, text }) => ({ session, round, label: "", excerpt: text }));
  return {
    summary: `It has no pattern to try.${seen}`,
    basis: "examples",
    times,
    sessions,
    sessionsTried: sessions,
    hits,
  };
}
