// Reins' own words as flat `reins.*` attributes. Whatever may quote the session passes through `Quote`.

import type { Alert } from "../../model/alerts";
import type { ToolCall } from "../../model/calls";
import type { Piece } from "../../model/context";
import type { CitedRule, Decision } from "../../model/decisions";
import type { HookRun } from "../../model/hook-runs";
import type { Mark, Retry } from "../../model/rounds";
import type { Breach } from "../../model/rules";
import { isStanding, type Source } from "../../model/sources";
import type { Usage } from "../../model/usage";
import { windowTokens } from "../../model/usage";
import { digest } from "../../util/digest";

export type Attributes = Record<string, string | number | boolean | string[] | undefined>;

export interface SpanEvent {
  name: string;
  at: number;
  attributes: Attributes;
}

/** Gives a recorded text back only where content was asked for. */
export type Quote = (text: string | undefined) => string | undefined;

export function under(prefix: string, attributes: Attributes | undefined): Attributes {
  return Object.fromEntries(Object.entries(attributes ?? {}).map(([name, value]) => [`${prefix}.${name}`, value]));
}

/** An attribute cannot hold objects. */
const listed = (items: Attributes[] | undefined): string | undefined =>
  items?.length ? JSON.stringify(items) : undefined;

/** A hook may be a prompt, or print a text that is written into its command. It is then named by its script, if any. */
function hookName(command: string | undefined, quote: Quote): string | undefined {
  if (!command) return undefined;
  const words = command.trim().split(/\s+/);
  const isPlain = words.length <= 3 && !/^(echo|printf)$/.test(words[0] ?? "");
  const script = words.slice(0, 4).find((word) => /\.(sh|py|[cm]?[jt]s|rb|ps1|cmd|bat)["']?$/.test(word));
  return quote(command) ?? (isPlain ? command : (script ?? `inline ${digest(command)}`));
}

export function sourceAttributes({ kind, path, line, lineIn, hook, plugin }: Source, quote: Quote): Attributes {
  return { kind, path, line, line_in: lineIn, hook: hookName(hook, quote), plugin };
}

/** The files and hooks whose text was in the window. */
export function standingSources(pieces: Piece[], quote: Quote): string | undefined {
  const sources = pieces
    .map(({ source }) => source)
    .filter(({ kind, path, hook }) => isStanding(kind) && (path ?? hook));
  const once = new Map(sources.map(({ kind, path, hook }) => [`${kind}:${path}:${hook}`, { kind, path, hook }]));
  return listed([...once.values()].map((source) => sourceAttributes(source, quote)));
}

export function decisionAttributes(decision: Decision | undefined, quote: Quote): Attributes {
  if (!decision) return {};
  const { by, mechanism, certainty, rule, source, mode, overruledBy } = decision;
  const cited = (own: CitedRule): Attributes => ({
    rule: own.rule,
    behavior: own.behavior,
    part: quote(own.part),
    ...under("source", sourceAttributes(own.source, quote)),
  });
  return {
    by,
    mechanism,
    certainty,
    rule,
    mode,
    ...under("source", source && sourceAttributes(source, quote)),
    rules: listed(decision.rules?.map(cited)),
    overrode: listed(decision.overrode?.map(cited)),
    candidates: listed(decision.candidates?.map((own) => sourceAttributes(own, quote))),
    detail: quote(decision.detail),
    reported: quote(decision.reported),
    doubt: quote(decision.doubt),
    said: quote(decision.said),
    asked: quote(decision.asked),
    sandbox: quote(decision.sandbox),
    ...under("overruled", decisionAttributes(overruledBy, quote)),
  };
}

const PROVIDERS: [RegExp, string][] = [
  [/claude/i, "anthropic"],
  [/gpt|codex|^o\d/i, "openai"],
  [/deepseek/i, "deepseek"],
  [/gemini/i, "gcp.gemini"],
];

export const providerOf = (model: string | null | undefined): string =>
  PROVIDERS.find(([pattern]) => pattern.test(model ?? ""))?.[1] ?? "unknown";

/** The conventions count cached tokens as input. They have had two names for what is written to the cache. */
export function usageAttributes(usage: Usage | undefined): Attributes {
  return under(
    "gen_ai.usage",
    usage && {
      input_tokens: windowTokens(usage),
      output_tokens: usage.output,
      "cache_read.input_tokens": usage.cacheRead,
      "cache_creation.input_tokens": usage.cacheWrite,
      "cache_write.input_tokens": usage.cacheWrite,
    },
  );
}

function event(name: string, at: number, attributes: Attributes): SpanEvent {
  return { name: `reins.${name}`, at, attributes };
}

export function hookEvent(run: HookRun, at: number, quote: Quote): SpanEvent {
  const { call, outcome, count, verdict, rewrites, halts, leads } = run;
  const timing = { exit_code: run.exitCode, duration_ms: run.durationMs };
  const command = hookName(run.command, quote);
  return event("hook", at, {
    event: run.event,
    occasion: run.occasion,
    follows_call: run.followsCall,
    command,
    call,
    outcome,
    count,
    verdict,
    rewrites,
    halts,
    leads,
    ...timing,
  });
}

export function markEvent({ kind, text, start, from, goal }: Mark, at: number, quote: Quote): SpanEvent {
  return event("mark", at, {
    kind,
    text: quote(text),
    from: quote(from),
    condition: quote(goal?.condition),
    met: goal?.met,
    ...under("start", decisionAttributes(start, quote)),
  });
}

export function retryEvent({ id, status, error, usage }: Retry, at: number, quote: Quote): SpanEvent {
  return event("retry", at, { id, status, error: quote(error), ...usageAttributes(usage) });
}

/** An exception is what backends point out in a trace. */
export function refusalEvent({ outcome, decision }: ToolCall, at: number): SpanEvent {
  const message = `Decided by: ${decision.by} (${decision.mechanism}) ${decision.rule ?? ""}`.trim();
  return { name: "exception", at, attributes: { "exception.type": outcome, "exception.message": message } };
}

export function breachEvent({ rule, call, text, wasInWindow, unsent }: Breach, at: number, quote: Quote): SpanEvent {
  return event("breach", at, {
    ...under("rule", { ...rule, text: quote(rule.text) }),
    ...{ call, unsent, in_window: wasInWindow },
    message: quote(text),
  });
}

export function alertEvent(alert: Alert, quote: Quote): SpanEvent {
  const { id, family, kind, level, rounds, calls, source, spent, ended, silenced } = alert;
  return event("alert", alert.at, {
    ...{ id, family, kind, level, rounds, calls, ended, silenced },
    ...under("source", source && sourceAttributes(source, quote)),
    ...under(
      "spent",
      spent && { tokens: spent.tokens, cost_usd: spent.cost ?? undefined, cost_estimated: spent.estimated },
    ),
    message: quote(alert.message),
    advice: quote(alert.advice),
    evidence: quote(listed(alert.evidence)),
  });
}
