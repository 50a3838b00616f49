// Tries a fix on history: the calls that it bears on, and which of them worked.

import type { ToolCall } from "../../../../model/calls";
import type { LoadFact } from "../../../../model/facts";
import type { Finding, Habit } from "../../../../model/health";
import { commandPattern, runsCommand } from "../../../../util/command-start";
import { plural } from "../../../../util/format";
import { withSlashes } from "../../../../util/recorded-paths";
import { fitsPieces } from "../../../../util/text";
import { actionOf } from "../../calls";
import type { Trial } from "../lesson";
import type { Probe } from "../trial";

const MAX_HITS = 8;

/** By session and round, the calls that the scan found to have failed, whatever their exit codes. */
export type HasFailed = (session: string, round: string) => boolean;

function matcherFor({ kind, did, tool, isRefused }: Habit, load: LoadFact): (call: ToolCall) => boolean {
  if (kind === "tool") return (call) => call.tool === did;
  if (kind === "skill") return (call) => call.tool === tool && call.target.replace(/^\//, "") === did;
  const command = commandPattern(did);
  const pieces = `*/${did.replace(/^\*\*\/|\/$/g, "")}/*`.split("*");
  const words = did.split(/[\s*/]/).filter(Boolean);
  return (call) => {
    // Most calls can be told by their target, with no need to load them.
    const isUnclear = call.tool === tool && (kind === "agent" || call.target.endsWith("…"));
    const mayFit = isUnclear || words.every((word) => call.target.includes(word));
    const action = mayFit ? actionOf(call, load) : undefined;
    if (!action) return false;
    if (kind === "agent") return action.kind === "delegate" && action.agent === did;
    if (kind === "command") return action.kind === "shell" && runsCommand(action.command, command);
    if (isRefused && action.kind !== "edit" && action.kind !== "write") return false;
    const paths = action.kind === "shell" ? action.command.split(/[\s"'=;]/) : [call.target];
    return paths.some((path) => fitsPieces(pieces, `/${withSlashes(path)}/`));
  };
}

export function habitProbe(habit: Habit, load: LoadFact): Probe {
  const fits = matcherFor(habit, load);
  return ({ rounds }) =>
    rounds.flatMap(({ id: round, toolCalls }) =>
      toolCalls.filter(fits).map(({ id, target, outcome }) => ({ id, round, excerpt: target, ran: outcome === "ran" })),
    );
}

/** For a habit that fails, not one that is refused. It expects the earliest session first. */
export function withFailures(probe: Probe, hasFailed: HasFailed): Probe {
  let hasBegun = false;
  return (session) =>
    probe(session).flatMap((firing) => {
      const fails = hasFailed(session.id, firing.round);
      hasBegun ||= fails;
      const call = session.rounds.find(({ id }) => id === firing.round)?.toolCalls.find(({ id }) => id === firing.id);
      // A test that runs and fails is a command that works.
      const ran = firing.ran && !fails && (!call?.failed || call.check === "failed");
      // What worked only before the first failure has since stopped working.
      return ran && !hasBegun ? [] : { ...firing, ran };
    });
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
