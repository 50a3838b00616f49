// What each rule and hook did in a round, so that all that one of them ever did can be looked up.

import type { Decision } from "../../model/decisions";
import { callStatus } from "../../model/describe";
import { HOOK_OUTCOME_NAMES } from "../../model/hook-runs";
import type { Provenance } from "../../model/interfaces/harness";
import type { Round } from "../../model/rounds";
import type { Turn } from "../../model/session";
import type { Moment } from "../../model/snapshots";
import type { Source } from "../../model/sources";

export interface Ruling {
  kind: "rule" | "hook";
  /** The rule as written, or the hook's command. */
  name: string;
  /** The file that defines it, where that is known. */
  path?: string;
  line?: number;
  /** That file is the user's or an organisation's, and so serves every project. */
  isShared?: true;
  /** What it did, as a past participle or a short phrase. */
  effect: string;
  tool?: string;
  target: string;
}

const EFFECTS = { allow: "allowed", ask: "asked", deny: "denied" };
/** Of a hook that ran and changed nothing. */
export const IDLE_EFFECTS = [HOOK_OUTCOME_NAMES.passed, HOOK_OUTCOME_NAMES.unknown];
/** Starts the effect of a hook that is only a candidate. */
export const PERHAPS = "perhaps ";

function ofHook(source: Source | undefined, effect: string, about: Pick<Ruling, "tool" | "target">): Ruling[] {
  return source?.hook
    ? [{ kind: "hook", name: source.hook, path: source.path, line: source.line, effect, ...about }]
    : [];
}

function ofEnd(end: Decision | undefined): Ruling[] {
  return [
    ...ofHook(end?.source, "ended the turn", { target: end?.detail ?? "" }),
    ...ofHook(end?.overruledBy?.source, "sent the model back", { target: end?.overruledBy?.detail ?? "" }),
  ];
}

export function rulingsOf(step: Round | Turn): Ruling[] {
  const calls = "toolCalls" in step ? step.toolCalls : [];
  const ofCalls = calls.flatMap((call): Ruling[] => {
    const { decision, tool, target } = call;
    const cited = [...(decision.rules ?? []), ...(decision.overrode ?? [])].map(
      ({ rule, behavior, source }, index): Ruling => {
        const lost = decision.rules || decision.mechanism === "mod" ? "overridden" : "ignored";
        const effect = index < (decision.rules?.length ?? 0) ? EFFECTS[behavior] : lost;
        return { kind: "rule", name: rule, path: source.path, line: source.line, effect, tool, target };
      },
    );
    const effect = call.outcome === "ran" ? "allowed" : call.resultBy ? "answered" : (callStatus(call) ?? "");
    return [
      ...new Map(cited.map((ruling) => [`${ruling.name}\0${ruling.path}`, ruling])).values(),
      ...ofHook(decision.source, effect, { tool, target }),
      ...(decision.candidates ?? []).flatMap((source) => ofHook(source, PERHAPS + effect, { tool, target })),
    ];
  });
  const decided = [...ofCalls, ...ofEnd(step.end)];
  const ofRuns = step.hooks.flatMap(({ command, call: id, event, outcome, verdict, rewrites }) => {
    const call = calls.find((other) => other.id === id);
    const isTold = call ? call.decision.source?.hook === command : decided.some(({ name }) => name === command);
    const said = verdict === "allow" && call?.outcome === "denied" ? "overridden" : verdict && EFFECTS[verdict];
    const effect = rewrites ? `rewrote the ${rewrites}` : (said ?? HOOK_OUTCOME_NAMES[outcome]);
    return isTold
      ? []
      : ofHook({ kind: "hook", hook: command }, effect, { tool: call?.tool, target: call?.target ?? event });
  });
  return [...decided, ...ofRuns];
}

/** With what only the settings can say: where a hook that merely ran is defined, and whose that file is. */
export function placed(ruling: Ruling, moment: Moment, provenance?: Provenance): Ruling {
  const { path, line } =
    (ruling.kind === "hook" && !ruling.path && provenance?.locateHook(ruling.name, moment)) || ruling;
  const scope = moment.files.find((file) => file.path === path)?.scope;
  return { ...ruling, path, line, isShared: scope === "user" || scope === "managed" || undefined };
}

/** One rule or hook. Others may be written alike, in another project or another file. */
export interface Definition extends Pick<Ruling, "kind" | "path" | "line" | "isShared"> {
  /** Where it last acted. */
  project: string | null;
  repository: string | null;
  times: number;
}

export interface TrackRecord {
  definition: Definition;
  /** How often it had each effect, the most frequent first. */
  effects: { effect: string; times: number }[];
  sessions: number;
  /** The latest first. Idle runs are listed only where there is nothing else. */
  latest: PastRuling[];
  hasOlder: boolean;
}

export interface PastRuling extends Ruling {
  session: string;
  title: string;
  project: string | null;
  repository: string | null;
  step: { round: string } | { turn: string };
  at: number;
}
