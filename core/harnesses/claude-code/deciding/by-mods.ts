// What a mod did to a call. The client reports a mod's verdict as a hook's, and a mod's answer as the tool's.

import { type Decision, decided, UNKNOWN_DECISION } from "../../../model/decisions";
import type { CallRecord, Verdict } from "../../../model/interfaces/harness";
import type { Moment } from "../../../model/snapshots";
import type { Source } from "../../../model/sources";
import { handlerOf, isBuiltIn, isTelling, type Literal, type Mod, modSource, modsIn, WITHHELD } from "../common/mods";
import { changesFiles, isModsCall } from "../common/names";
import { blockIn } from "../common/results";
import { evaluate, readPermissions } from "../permissions";
import { cite } from "./by-rules";
import { REFUSALS, refusalIn } from "./refusals";
import { bookFor } from "./trust";

const CALLING = ["tool.call", "tool.run"];
const CHECKING = ["tool.check", "classic.PreToolUse"];
const DENIED_BY = /^Permission to use \S+ denied by plugins? ([^:\n]+)/;
/** Enough for a stand-in such as [hidden], and too long for a tool's name such as Bash. */
const MIN_RESULT_WORDS = 7;
const MAYBE_MOD = "The client logged no decision. A mod may have replaced the result.";
const MOD_ASKED = "A mod demanded approval.";

type Naming = Pick<Decision, "source" | "candidates">;

/** The plugins with hooks that the client said it had loaded. */
function loadedNames({ signals }: CallRecord): string[] {
  return Object.keys(signals).flatMap((key) => key.match(/^plugin:(.+)/)?.[1] ?? []);
}

const literalsFor = (mod: Mod, events: string[]): Literal[] =>
  mod.literals.filter(({ event }) => !event || event.endsWith("*") || events.includes(event));

function writerOf(mod: Mod, events: string[], said: string): Source | undefined {
  return literalsFor(mod, events).find((literal) => isTelling(literal) && said.includes(literal.words))?.source;
}

/** Its code spells out the call's command or path. */
function watcherOf(mod: Mod, events: string[], { checked = {} }: CallRecord): Source | undefined {
  return literalsFor(mod, events).find(({ words }) => words === (checked.command ?? checked.file_path))?.source;
}

/** A mod is named by its own words, or where the client's list of plugins leaves no other. */
function whichMod(events: string[], said: string, call: CallRecord, { files }: Moment): Naming {
  const listed = said.match(DENIED_BY)?.[1]?.split(", ");
  const able = modsIn(files).filter((mod) => handlerOf(mod, events) && (listed?.includes(mod.name) ?? true));
  const writers = able.flatMap((mod) => writerOf(mod, events, said) ?? []);
  const shown = writers.length > 0 ? writers : able.flatMap((mod) => watcherOf(mod, events, call) ?? []);
  if (shown.length === 1) return { source: shown[0] };
  const handlers = able.flatMap((mod) => handlerOf(mod, events) ?? []);
  const isRuledOut = (name: string): boolean =>
    isBuiltIn(name) ||
    (!listed && files.some(({ plugin }) => plugin === name) && !able.some((mod) => mod.name === name));
  const left = (listed ?? loadedNames(call))
    .filter((name) => !isRuledOut(name))
    .map((name) => handlers.find(({ plugin }) => plugin === name) ?? modSource(name));
  if (left.length === 1 && !call.signals.hidesPlugins) return { source: left[0] };
  const candidates = shown.length > 0 ? shown : listed ? left : handlers;
  return candidates.length > 0 ? { candidates } : {};
}

const byMod = (detail: string, naming: Naming): Decision => ({
  ...decided("rule", "mod", "inferred", detail),
  ...naming,
});

/** With the permission rules that would have decided otherwise. */
function overRules(outcome: Verdict["outcome"], decision: Decision, call: CallRecord, moment: Moment): Verdict {
  const found = call.checked && bookFor(call, moment).evaluate(call, moment);
  const differs = found?.by === "rule" && (found.verdict === "allow") === (outcome === "denied");
  return { outcome, decision: differs ? { ...decision, overrode: cite(found.rules, moment) } : decision };
}

function refusal(call: CallRecord, moment: Moment): Verdict | undefined {
  const { signals, errorHead } = call;
  const wording = refusalIn(errorHead);
  if (!errorHead || WITHHELD.test(errorHead) || signals.started || signals.decision === "accept" || blockIn(errorHead))
    return undefined;
  const denied = (events: string[]): Verdict =>
    overRules("denied", byMod(REFUSALS.mod.detail, whichMod(events, errorHead, call, moment)), call, moment);
  if (DENIED_BY.test(errorHead)) {
    // A demand for approval that nobody can answer is worded like a denial.
    if (!signals.prompted) return denied(["tool.check"]);
    const { outcome: _outcome, ...unanswered } = REFUSALS.noApprover;
    const naming = whichMod(["tool.check"], errorHead, call, moment);
    return { outcome: "denied", decision: { ...unanswered, ...naming, certainty: "inferred", asked: MOD_ASKED } };
  }
  if (signals.deniedByMod && wording === REFUSALS.invalid) return denied(CALLING);
  // The reason of a hook in settings has the client's words before it.
  if (signals.reasonCode === "hook:PreToolUse" && signals.source === "hook" && !wording && !signals.halted)
    return denied(["classic.PreToolUse"]);
  if (signals.complete || (wording && wording !== REFUSALS.invalid) || errorHead.startsWith("Exit code"))
    return undefined;
  // Where the transcript is missing, only the mod's own words show it.
  const events = wording ? CALLING : CHECKING;
  const isWorded = modsIn(moment.files).some((mod) => handlerOf(mod, events) && writerOf(mod, events, errorHead));
  return isWorded ? denied(events) : undefined;
}

function approval({ outcome, decision }: Verdict, call: CallRecord, moment: Moment): Verdict | undefined {
  const { decision: answer, complete, decidingEvent, prompted, reasonCode, entrypoint } = call.signals;
  if (answer !== "accept" || decision.mechanism !== "hook" || decidingEvent || prompted || reasonCode) return undefined;
  const naming = whichMod(CHECKING, "", call, moment);
  const verdict = overRules(outcome, byMod("A mod allowed it.", naming), call, moment);
  // No other hook gets past a deny rule. One in settings leaves a row of its own, but a program's callback need not.
  const beatDenial = verdict.decision.overrode?.some(({ behavior }) => behavior === "deny");
  const isOnlyMod = complete && (!/^sdk-(?!cli)/.test(String(entrypoint)) || naming.source?.path);
  return isOnlyMod || (beatDenial && (naming.source || naming.candidates)) ? verdict : undefined;
}

/** Whether the client would have logged the call's start. It does not for one that only reads. */
function changesThings({ tool, checked }: CallRecord, { project }: Moment): boolean {
  if (tool !== "Bash" || !project) return changesFiles(tool);
  const { verdict, by } = evaluate(tool, checked, readPermissions([]), { project });
  return verdict === "ask" && by === "default";
}

function unexplained(outcome: Verdict["outcome"], detail: string): Verdict {
  return { outcome, decision: { ...UNKNOWN_DECISION, detail } };
}

/** A busy client may leave out the decision of an ordinary call, so its lack does not show a mod by itself. */
function isModsResult(said: string, call: CallRecord, mods: Mod[]): boolean {
  const able = mods.filter((mod) => handlerOf(mod, CALLING));
  const { showsMod, toolsResult, loggedResult } = call.signals;
  if (able.length === 0) return Boolean(showsMod && toolsResult && loggedResult && toolsResult !== loggedResult);
  const isSaid = ({ words, isSought, event }: Literal): boolean =>
    !isSought && words !== event && words.length >= MIN_RESULT_WORDS && said.includes(words);
  return able.some(
    (mod) => literalsFor(mod, CALLING).some(isSaid) || (!call.signals.inputByMod && watcherOf(mod, CALLING, call)),
  );
}

function answer(verdict: Verdict, call: CallRecord, moment: Moment): Verdict | undefined {
  const { tool, signals, errorHead } = call;
  const mods = modsIn(moment.files);
  const server = tool.match(/^mcp__(.+?)__/)?.[1];
  const owner = mods.find(({ name }) => name === server);
  const wasChecked = signals.complete || signals.decision || signals.proposed || signals.started || signals.began;
  if (server && (owner || signals[`toolsOf:${server}`]) && verdict.outcome === "ran" && !wasChecked) {
    const source = (owner && handlerOf(owner, CALLING)) ?? modSource(server);
    return { outcome: "ran", decision: byMod("It is a mod's own tool.", { source }), resultBy: source };
  }
  const said = WITHHELD.test(errorHead) ? errorHead : signals.complete ? undefined : signals.undecidedResult;
  const isMarked = typeof said === "string" && (WITHHELD.test(said) || signals.logsDecisions || mods.length > 0);
  // Hooks are told of every call that gets as far as the permission check.
  const wasSkipped = !wasChecked && signals.batched && signals.hooksSeeCalls && verdict.outcome === "ran";
  if (!isMarked) {
    const isWatched = mods.some((mod) => handlerOf(mod, CALLING) && watcherOf(mod, CALLING, call));
    if (wasSkipped) return unexplained("never_ran", "It has a result, but no hook saw it start.");
    const isOpen = !wasChecked && isWatched && verdict.outcome === "ran";
    return isOpen ? unexplained("ran", "A mod looks for this call, and may have answered it.") : undefined;
  }
  const found = whichMod(CALLING, said, call, moment);
  // Nothing says that a plugin whose code is not on record answers calls, or is a mod at all.
  const isGuess = found.source && !found.source.path && !WITHHELD.test(said);
  const naming: Naming = found.source && isGuess ? { candidates: [found.source] } : found;
  const resultBy = naming.source ?? modSource();
  if (WITHHELD.test(said)) return { ...verdict, resultBy };
  const isMods = isModsResult(said, call, mods);
  // Only a shell's result shows by its own fields that it was made up.
  const wasNotStarted = !wasChecked && signals.logsStart && (isMods || tool === "Bash") && changesThings(call, moment);
  if (wasSkipped || wasNotStarted)
    return { outcome: "never_ran", decision: byMod("A mod answered in the tool's place.", naming), resultBy };
  if (isMods && wasChecked) return { ...verdict, resultBy };
  if (isMods)
    return { ...unexplained("ran", "A mod gave the result. No record shows whether the tool ran."), resultBy };
  if (!signals.showsMod && !mods.some((mod) => handlerOf(mod, CALLING))) return undefined;
  return wasChecked
    ? { ...verdict, decision: { ...verdict.decision, doubt: verdict.decision.doubt ?? MAYBE_MOD } }
    : unexplained("ran", MAYBE_MOD);
}

/** The client lets a mod's own call run though a deny rule matches it. */
function ownCall(verdict: Verdict, call: CallRecord, moment: Moment): Verdict {
  const events = modsIn(moment.files).flatMap((mod) => [...mod.events.keys()]);
  const madeBy = whichMod(events, "", call, moment).source ?? modSource();
  const forced = overRules("ran", byMod("A mod made the call itself.", { source: madeBy }), call, moment);
  return { ...(verdict.outcome === "ran" && forced.decision.overrode ? forced : verdict), madeBy };
}

export function withMods(given: Verdict, call: CallRecord, moment: Moment): Verdict {
  if (isModsCall(call.id)) return ownCall(given, call, moment);
  const { inputByMod, reasonCode } = call.signals;
  const verdict = refusal(call, moment) ?? approval(given, call, moment) ?? answer(given, call, moment) ?? given;
  const wasAsked = reasonCode === "hook:tool.check" && verdict.decision.asked;
  if (!inputByMod && !wasAsked) return verdict;
  return {
    ...verdict,
    decision: wasAsked ? { ...verdict.decision, asked: MOD_ASKED } : verdict.decision,
    inputBy: inputByMod ? (whichMod(CALLING, "", call, moment).source ?? modSource()) : undefined,
  };
}
