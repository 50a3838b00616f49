// Works out what one session did with its harness.

import { succeeded } from "../../../../model/calls";
import type { HarnessFile } from "../../../../model/evidence";
import { type Fact, factsOf } from "../../../../model/facts";
import { isUntouchedSince, type Mask } from "../../../../model/interfaces/check";
import type { Contexts } from "../../../../model/interfaces/contexts";
import { MAIN_THREAD } from "../../../../model/session";
import type { HarnessUse, SessionUse } from "../../../../model/session-use";
import { text } from "../../../../util/json";
import { isWithin, withSlashes } from "../../../../util/recorded-paths";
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
function textsLoaded(startedAt: number, facts: readonly Fact[], calls: MadeCall[]): SessionUse["loaded"] {
  return lastTimes([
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

export function useOf(contexts: Contexts, facts: readonly Fact[], mask: Mask): HarnessUse {
  const { session, setting } = contexts;
  const { startedAt } = session;
  const project = withSlashes(session.project ?? "");
  const place = { project, home: factsOf(facts, "snapshot")[0]?.home };
  const calls = callsOf(session, facts);
  const [first] = contexts.lane(MAIN_THREAD);
  return {
    hasTranscript: session.channels.includes("transcript"),
    hasAllInputs: calls.every(({ input, outcome }) => input || outcome !== "ran"),
    logsLoads: facts.some((fact) => (fact.type === "session" ? fact.loaded : fact.type === "request" && fact.listing)),
    listsServers: first !== undefined && contexts.of(first).tools.length > 0,
    inPlace: [...new Set(fingerprintsOf(setting.files.filter((file) => isUntouchedSince(startedAt, file))))],
    loaded: textsLoaded(startedAt, facts, calls),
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
  };
}
