// Works out what one session did with its harness.

import { succeeded } from "../../../../model/describe";
import type { HarnessFile } from "../../../../model/evidence";
import { type Fact, factsOf } from "../../../../model/facts";
import { isUntouchedSince, type Mask } from "../../../../model/interfaces/check";
import type { Contexts } from "../../../../model/interfaces/contexts";
import type { SessionUse } from "../../../../model/session-use";
import { MAIN_THREAD, type Session } from "../../../../model/vocabulary";
import { maxBy } from "../../../../util/collections";
import { text } from "../../../../util/json";
import { isWithin, withSlashes } from "../../../../util/recorded-paths";
import { breachesOf } from "./breaches";
import { callsOf, type MadeCall } from "./calls";
import { capabilitiesCalled, capabilitiesListed, projectServers } from "./capability-use";
import { hooksUsed, occasionsOf } from "./hook-use";
import { entryFingerprint, ownHooks } from "./hook-versions";
import { judgedRules, ruleFingerprint, rulesMatched } from "./permission-use";
import { answersOf } from "./prompt-use";
import { globsFingerprint } from "./rule-never-loaded";

const MAX_EDITED = 200;

function lastTimes(times: [path: string | undefined, at: number][]): Record<string, number> {
  return Object.fromEntries(
    times.sort((a, b) => a[1] - b[1]).flatMap(([path, at]) => (path ? [[withSlashes(path), at]] : [])),
  );
}

/** The client does not load a file that the agent has already opened. */
function textsLoaded(contexts: Contexts, facts: readonly Fact[], calls: MadeCall[]): SessionUse["loaded"] {
  const [first] = contexts.lane(MAIN_THREAD);
  const sent = first ? contexts.of(first).pieces.filter(({ source }) => source.kind !== "tool_result") : [];
  const { startedAt } = contexts.session;
  return lastTimes([
    ...sent.flatMap(({ source: { kind, path } }): [string | undefined, number][] =>
      ["instructions", "memory", "output_style"].includes(kind) ? [[path, startedAt]] : [],
    ),
    ...factsOf(facts, "session").map(({ loaded, at }): [string | undefined, number] => [loaded, at ?? startedAt]),
    ...calls.filter(succeeded).map(({ input, round }): [string | undefined, number] => {
      const path = text(input?.file_path);
      return [path?.endsWith(".md") ? path : undefined, round.startedAt];
    }),
  ]);
}

function filesEdited(project: string, calls: MadeCall[]): SessionUse["edited"] {
  const edits = calls.flatMap((call) => {
    const { tool, input, round } = call;
    const path = withSlashes(text(input?.file_path) ?? "");
    const isEdit = /^(Write|Edit|MultiEdit)$/.test(tool) && succeeded(call) && round.thread === MAIN_THREAD;
    return isEdit && isWithin(project, path)
      ? [{ path: path.slice(project.length + 1), at: round.startedAt, round: round.id }]
      : [];
  });
  return [...new Map(edits.map((edit) => [edit.path, edit])).values()].slice(-MAX_EDITED);
}

function fingerprintsOf(files: HarnessFile[]): string[] {
  return [
    ...ownHooks(files).map(entryFingerprint),
    ...judgedRules(files).rules.map(ruleFingerprint),
    ...files.filter(({ role }) => role === "rule").map(globsFingerprint),
  ];
}

/** A fork copies the rows before it, ids and all. */
function rootOf({ id }: Session, facts: readonly Fact[]): string {
  const rows = factsOf(facts, "entry").filter(({ role, thread }) => role === "assistant" && thread === MAIN_THREAD);
  return maxBy(rows, ({ at = 0, part = 0 }) => -at - part / 1e6)?.entry ?? id;
}

export function useOf(contexts: Contexts, facts: readonly Fact[], mask: Mask): Omit<SessionUse, "pitfalls"> {
  const { session, setting } = contexts;
  const { startedAt, endedAt } = session;
  const project = withSlashes(session.project ?? "");
  const place = { project, home: factsOf(facts, "snapshot")[0]?.home };
  const calls = callsOf(session, facts);
  const [first] = contexts.lane(MAIN_THREAD);
  return {
    session: session.id,
    root: rootOf(session, facts),
    project,
    startedAt,
    endedAt,
    rounds: session.counts.rounds,
    calls: calls.length,
    tools: [...new Set(calls.map(({ tool }) => tool))],
    hasTranscript: session.channels.includes("transcript"),
    hasAllInputs: calls.every(({ input, outcome }) => input || outcome !== "ran"),
    logsLoads: facts.some((fact) => (fact.type === "session" ? fact.loaded : fact.type === "request" && fact.listing)),
    listsServers: first !== undefined && contexts.of(first).tools.length > 0,
    inPlace: [...new Set(fingerprintsOf(setting.files.filter((file) => isUntouchedSince(startedAt, file))))],
    loaded: textsLoaded(contexts, facts, calls),
    ruledAt: lastTimes(
      calls.flatMap(({ decision, round }) =>
        (decision.rules ?? []).map(({ source }) => [source.path, round.startedAt]),
      ),
    ),
    edited: filesEdited(project, calls),
    listed: capabilitiesListed(contexts, facts),
    called: capabilitiesCalled(session, calls),
    projectServers: projectServers(contexts),
    hooks: hooksUsed(contexts, facts, mask),
    occasions: occasionsOf(session),
    matchedRules: rulesMatched(calls, judgedRules(setting.files), place),
    answers: answersOf(calls, mask),
    breaches: breachesOf(contexts, calls, place, mask),
  };
}
