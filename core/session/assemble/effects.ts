// What one call left behind it. A call that was stopped, or that failed, changed no file.

import type { ToolCall } from "../../model/calls";
import type { Effects } from "../../model/effects";
import { factsOf } from "../../model/facts";
import type { CallFingerprint } from "../../model/fingerprints";
import { firstOf } from "../../util/collections";
import type { Placed } from "../order";

/** Some tools tell of a failure only in their text. */
export function changedNothing({ failed }: ToolCall, asked: CallFingerprint | undefined, facts: Placed[]): boolean {
  const result = firstOf(factsOf(facts, "result"), ({ fingerprint }) => fingerprint);
  const patch = factsOf(facts, "patch")[0]?.fingerprint;
  const isRefused = !patch && (asked?.kind === "shell" ? result?.exitCode : result?.opensWithError);
  return Boolean(failed || isRefused || patch?.file === "unchanged");
}

export function effectsOf(call: ToolCall, asked: CallFingerprint | undefined, facts: Placed[]): Effects | undefined {
  if (call.outcome !== "ran" || !asked) return undefined;
  const results = factsOf(facts, "result").flatMap(({ fingerprint }) => fingerprint?.ending ?? fingerprint ?? []);
  const own = changedNothing(call, asked, facts) ? undefined : asked;
  const wentWell = results.every(({ verdict, running }) => !running && verdict !== "failed" && verdict !== "error");
  const url = asked.pull && firstOf(results, ({ pull }) => pull);
  const effects: Effects = {
    wrote: own?.writes?.map(({ path }) => path),
    removed: own?.removes,
    checks: asked.runs,
    quietCommits: !call.commits && wentWell ? own?.subjects : undefined,
    pull: url && !call.failed ? { url, ...asked.pull } : undefined,
  };
  return Object.values(effects).some(Boolean) ? effects : undefined;
}
