// The way that a tool call took, station by station. It is drawn from the vocabulary, so it is the same for every harness.

import { inputText } from "../../model/actions";
import type { ToolCall } from "../../model/calls";
import type { CitedRule, Decider } from "../../model/decisions";
import { hookOutput, type LoadFact, loadAs } from "../../model/facts";
import type { HookRun } from "../../model/hook-runs";
import type { Round } from "../../model/rounds";
import type { Source } from "../../model/sources";
import { formatDuration } from "../../util/format";
import { callDetail } from "../details";

const STATIONS = [
  "proposed",
  "validation",
  "hooks",
  "rules",
  "mode",
  "approval",
  "sandbox",
  "result",
  "after",
] as const;
export type StationName = (typeof STATIONS)[number];

export interface Station {
  name: StationName;
  /** `quiet`: it played no part, or none is on record. `unreached`: the call was stopped before it. */
  state: "passed" | "settled" | "quiet" | "unreached";
  by?: Decider;
  summary: string;
  rules?: CitedRule[];
  overrode?: CitedRule[];
  /** Something stronger decided, where otherwise they were merely ignored. */
  wereOverridden?: boolean;
  /** The hook that decided, or those that may have. */
  sources?: Source[];
  /** Nothing shows that it was any one of `sources`. */
  areCandidates?: boolean;
  hooks?: (HookRun & { said: string })[];
  rewrite?: { before?: string; after: string };
  /** The reason that the model was given. */
  told?: string;
}

const SETTLED_AT: Record<string, StationName> = {
  input_validation: "validation",
  hook: "hooks",
  prompt_hook: "hooks",
  intervention: "hooks",
  graph_node: "rules",
  plugin: "hooks",
  mod: "hooks",
  setting: "rules",
  permission_rule: "rules",
  builtin_default: "rules",
  permission_mode: "mode",
  permission_prompt: "approval",
  can_use_tool: "approval",
  classifier: "approval",
  classifier_unavailable: "approval",
  reviewer: "approval",
  no_approver: "approval",
  sandbox: "sandbox",
};

const RESULTS: Record<ToolCall["outcome"], string> = {
  ran: "It ran.",
  denied: "It did not run.",
  invalid: "It did not run.",
  never_ran: "It never ran.",
  pending: "No result is on record yet.",
};

function rewrites(
  { refs, resultBy }: ToolCall,
  hooks: HookRun[],
  load: LoadFact,
): Record<"input" | "output", Station["rewrite"]> {
  const input = (ref: typeof refs.input): string => inputText(loadAs(load, "call", ref)?.content);
  const output = (ref: typeof refs.result): string | undefined => loadAs(load, "result", ref)?.content;
  const after = resultBy || hooks.some((run) => run.rewrites === "output") ? output(refs.result) : undefined;
  return {
    input: refs.rewrittenInput && { before: input(refs.input), after: input(refs.rewrittenInput) },
    output: after === undefined ? undefined : { before: output(refs.ownOutput), after },
  };
}

function hookSummary(hooks: HookRun[], rewrite: Station["rewrite"], what: string): string | undefined {
  const broken = hooks.filter(({ outcome }) => outcome === "failed" || outcome === "timed_out");
  const sentences = [
    broken.length > 0 && what === "input" && "A hook broke, and so did not stop the call.",
    hooks.some((run) => run.verdict === "ask") && "A hook demanded approval.",
    what === "output" && hooks.some((run) => run.outcome === "blocked") && "A hook objected, but the call had run.",
    hooks.some((run) => run.halts) && "A hook ended the turn.",
    rewrite && `Its ${what} was rewritten.`,
  ].filter(Boolean);
  return sentences.join(" ") || (hooks.length > 0 ? "No hook changed anything." : undefined);
}

function byMod(deed: string, source: Source): Pick<Station, "summary" | "sources"> {
  return { summary: `A mod ${deed}.`, sources: source.hook ? [source] : undefined };
}

export function wayOf(round: Round, call: ToolCall, load: LoadFact): Station[] {
  const { decision, outcome, failed, waitedMs, heldMs, durationMs, madeBy, inputBy, resultBy } = call;
  const own = round.hooks
    .filter((run) => run.call === call.id)
    .map((run) => {
      const { stdout, stderr } = hookOutput(run, load);
      return { ...run, said: run.verdict || run.rewrites || run.halts ? "" : stderr || stdout };
    });
  const [before, after] = [own.filter((run) => !run.followsCall), own.filter((run) => run.followsCall)];
  const { input, output } = rewrites(call, own, load);
  const wasStopped = outcome === "denied" || outcome === "invalid";
  const waited =
    waitedMs === undefined || decision.by !== "human" ? "" : ` It waited ${formatDuration(waitedMs)} for the answer.`;
  const heldUp =
    waitedMs !== undefined && decision.by !== "human"
      ? `It was held up for ${formatDuration(waitedMs)} and no rule is known to allow it, so most likely it waited for a person.`
      : heldMs === undefined
        ? undefined
        : `It was held up for ${formatDuration(heldMs)}, at a prompt or in a hook. No record says which.`;
  const took = outcome === "ran" && durationMs !== undefined ? ` That took ${formatDuration(durationMs)}.` : "";
  const isCutShort = outcome === "denied" && decision.mechanism === "sandbox";
  const result = isCutShort ? "It started, but could not finish." : RESULTS[outcome];
  const isMods = decision.mechanism === "mod";
  const overruled = isMods && decision.overrode ? "The mod's verdict took the place of the rules'." : undefined;
  const known: Record<StationName, Omit<Station, "name" | "state" | "summary"> & { summary?: string }> = {
    proposed: madeBy
      ? byMod("made this call, not the model", madeBy)
      : { by: "model", summary: "The model asked for it." },
    validation: { summary: outcome === "ran" || outcome === "denied" ? "The input was valid." : undefined },
    hooks: {
      summary: hookSummary(before, input, "input"),
      hooks: before,
      rewrite: input,
      ...(inputBy &&
        byMod(input ? "rewrote its input" : "rewrote its input. What it ran with is not on record", inputBy)),
    },
    rules: {
      summary: before.some(({ verdict }) => verdict === "ask") ? undefined : (decision.asked ?? overruled),
      rules: decision.rules,
      overrode: decision.overrode,
      wereOverridden: decision.rules !== undefined || overruled !== undefined,
    },
    mode: { summary: decision.mode && `The mode was ${decision.mode}.` },
    approval: { summary: heldUp },
    sandbox: { summary: decision.sandbox },
    result: { summary: `${failed ? "It ran, and reported an error." : result}${took}` },
    after: {
      summary: hookSummary(after, output, "output"),
      hooks: after,
      rewrite: output,
      ...(resultBy && byMod("gave the result that the model got", resultBy)),
    },
  };
  const settler =
    outcome === "never_ran" && decision.by !== "unknown" && !isMods ? "result" : SETTLED_AT[decision.mechanism];
  const told = wasStopped || (outcome === "never_ran" && resultBy) ? callDetail(call, load).result : undefined;

  return STATIONS.map((name, index): Station => {
    const { summary, ...rest } = known[name];
    if (name === settler) {
      const sources =
        name === "hooks" || decision.mechanism === "setting"
          ? (decision.candidates ?? (decision.source && [decision.source]))
          : undefined;
      const context = name === "rules" || name === "hooks" ? "" : (summary ?? "");
      return {
        ...rest,
        name,
        state: "settled",
        by: decision.by,
        summary: `${context} ${decision.detail ?? ""}${waited}`.trim(),
        sources,
        areCandidates: decision.candidates !== undefined,
        told,
      };
    }
    const isPast =
      outcome !== "ran" && outcome !== "pending" && name !== "result" && index > STATIONS.indexOf(settler ?? "result");
    if (isPast) return { name, state: "unreached", summary: "" };
    return {
      ...rest,
      name,
      state: summary ? "passed" : "quiet",
      summary: summary ?? "",
      told: name === "result" && !settler ? told : undefined,
    };
  });
}
