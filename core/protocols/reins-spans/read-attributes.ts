// The reverse of attributes.ts. Anyone can send a span, so a value that is out of place is an absent one.

import type { Alert } from "../../model/alerts";
import type { CitedRule, Decision } from "../../model/decisions";
import type { HookRun } from "../../model/hook-runs";
import { MARK_KINDS, type Mark, type Retry } from "../../model/rounds";
import { SOURCE_KINDS, type Source } from "../../model/sources";
import type { Usage } from "../../model/usage";
import { flag, type JsonObject, list, number, objects, parseJson, text } from "../../util/json";

const BEHAVIORS = ["allow", "ask", "deny"] as const;

/** The attributes under a prefix, without it. */
export function within(attributes: JsonObject, prefix: string): JsonObject {
  const own = Object.entries(attributes).filter(([name]) => name.startsWith(`${prefix}.`));
  return Object.fromEntries(own.map(([name, value]) => [name.slice(prefix.length + 1), value]));
}

export function oneOf<const Word>(value: unknown, words: readonly Word[]): Word | undefined {
  return words.find((word) => word === value);
}

export const texts = (value: unknown): string[] => list(value).flatMap((item) => text(item) ?? []);
export const unlisted = (value: unknown): JsonObject[] => objects(parseJson(text(value)));

function readSource(fields: JsonObject): Source {
  return {
    kind: oneOf(fields.kind, SOURCE_KINDS) ?? "unknown",
    path: text(fields.path),
    line: number(fields.line),
    lineIn: oneOf(fields.line_in, ["git", "later_copy", "sent_text"]),
    hook: text(fields.hook),
    plugin: text(fields.plugin),
  };
}

const sourceIn = (fields: JsonObject): Source | undefined =>
  fields["source.kind"] ? readSource(within(fields, "source")) : undefined;

function readRule(fields: JsonObject): CitedRule {
  return {
    rule: text(fields.rule) ?? "",
    behavior: oneOf(fields.behavior, BEHAVIORS) ?? "ask",
    source: readSource(within(fields, "source")),
    part: text(fields.part),
  };
}

export function readDecision(attributes: JsonObject, prefix: string): Decision | undefined {
  const fields = within(attributes, prefix);
  const by = oneOf(fields.by, ["model", "rule", "human", "mixed", "host", "api", "unknown"]);
  const each = <Item>(value: unknown, read: (item: JsonObject) => Item): Item[] | undefined =>
    value ? unlisted(value).map(read) : undefined;
  return (
    by && {
      by,
      mechanism: text(fields.mechanism) ?? "unknown",
      certainty: fields.certainty === "reported" ? "reported" : "inferred",
      rule: text(fields.rule),
      source: sourceIn(fields),
      mode: text(fields.mode),
      rules: each(fields.rules, readRule),
      overrode: each(fields.overrode, readRule),
      candidates: each(fields.candidates, readSource),
      detail: text(fields.detail),
      reported: text(fields.reported),
      doubt: text(fields.doubt),
      said: text(fields.said),
      asked: text(fields.asked),
      sandbox: text(fields.sandbox),
      overruledBy: readDecision(fields, "overruled"),
    }
  );
}

/** `less` is what the span's usage includes of failed attempts. */
export function readUsage(attributes: JsonObject, less?: Usage): Usage | undefined {
  const fields = within(attributes, "gen_ai.usage");
  if (fields.input_tokens === undefined) return undefined;
  const [cacheRead, cacheWrite] = [fields["cache_read.input_tokens"], fields["cache_creation.input_tokens"]].map(
    number,
  );
  const own = (kind: keyof Usage, tokens = 0): number => Math.max(0, tokens - (less?.[kind] ?? 0));
  return {
    input: own("input", (number(fields.input_tokens) ?? 0) - (cacheRead ?? 0) - (cacheWrite ?? 0)),
    output: own("output", number(fields.output_tokens)),
    cacheRead: own("cacheRead", cacheRead),
    cacheWrite: own("cacheWrite", cacheWrite),
  };
}

export function readHook(fields: JsonObject): Omit<HookRun, "ref"> {
  return {
    event: text(fields.event) ?? "",
    occasion: text(fields.occasion),
    followsCall: oneOf(fields.follows_call, [true, false]),
    command: text(fields.command),
    call: text(fields.call),
    outcome: oneOf(fields.outcome, ["passed", "blocked", "failed", "timed_out"]) ?? "unknown",
    exitCode: number(fields.exit_code),
    durationMs: number(fields.duration_ms),
    count: number(fields.count),
    verdict: oneOf(fields.verdict, BEHAVIORS),
    rewrites: oneOf(fields.rewrites, ["input", "output"]),
    halts: oneOf(fields.halts, [true, false]),
    leads: flag(fields.leads),
  };
}

export function readMark(fields: JsonObject): Mark {
  const kind = oneOf(fields.kind, MARK_KINDS) ?? "notice";
  const goal = kind === "goal" ? { condition: text(fields.condition) ?? "", met: flag(fields.met) } : undefined;
  const said = text(fields.text) ?? "Its text was not exported.";
  return { kind, text: said, start: readDecision(fields, "start"), from: text(fields.from), goal };
}

export function readRetry(fields: JsonObject): Retry {
  const { id, status, error } = fields;
  return { id: text(id) ?? "", status: number(status), error: text(error), usage: readUsage(fields), refs: {} };
}

export function readAlert(fields: JsonObject, round: string, at: number): Alert {
  const kind = text(fields.kind) ?? "unknown";
  const tokens = number(fields["spent.tokens"]);
  return {
    id: text(fields.id) ?? `${round}:${kind}`,
    family: fields.family === "loop" ? "loop" : "pitfall",
    kind,
    level: fields.level === "alert" ? "alert" : "note",
    message: text(fields.message) ?? `The Reins that recorded this session raised "${kind}" here.`,
    advice: text(fields.advice) ?? "Export the session with --content to see the details.",
    round,
    at,
    rounds: texts(fields.rounds),
    calls: fields.calls ? texts(fields.calls) : undefined,
    evidence: unlisted(fields.evidence).map((item) => ({ label: text(item.label) ?? "", text: text(item.text) ?? "" })),
    source: sourceIn(fields),
    spent:
      tokens === undefined
        ? undefined
        : {
            tokens,
            cost: number(fields["spent.cost_usd"]) ?? null,
            estimated: flag(fields["spent.cost_estimated"]) || undefined,
          },
    ended: oneOf(fields.ended, [true, false]),
  };
}
