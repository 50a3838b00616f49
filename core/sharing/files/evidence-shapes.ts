// The shapes of core/model/evidence.ts, to hold evidence from elsewhere against. Fields that are not named are dropped.

import { z } from "zod";
import { CHANNELS } from "../../model/channels";
import type { EvidenceMeta, HarnessFile } from "../../model/evidence";

const [text, maybeText] = [z.string(), z.string().optional()];
/** Within what a date can be. */
const time = z.number().min(-8e15).max(8e15);
const headers = z.array(z.tuple([text, text]));
const attributes = z.record(text, z.unknown());

/** With no optional field at any depth, so that two types differ if either lacks one. */
type Filled<Type> = Type extends object ? { [Key in keyof Type]-?: Filled<Type[Key]> } : Type;

/** Takes only a shape that has just the fields and values of `Stored`. One that lacked any would lose or refuse evidence. */
function shapeOf<Stored>() {
  return <Given extends Stored>(
    shape: z.ZodType<Given> &
      ([Filled<Stored>, Filled<Given>] extends [Filled<Given>, Filled<Stored>]
        ? unknown
        : "It differs from evidence.ts"),
  ): z.ZodType<Stored> => shape;
}

type Without<Type, Key extends string> = Type extends unknown ? Omit<Type, Key> : never;

const RECORD = z.object({
  type: z.enum(["log", "span"]),
  name: text,
  service: maybeText,
  version: maybeText,
  at: time,
  endedAt: time.optional(),
  run: maybeText,
  traceId: maybeText,
  spanId: maybeText,
  parentSpanId: maybeText,
  error: maybeText,
  body: z.unknown().optional(),
  attributes,
  events: z.array(z.object({ name: text, attributes })),
});

const ANY_KIND = z.object({ startedIn: maybeText });

/** What was pruned and what was imported are each store's own to say. */
export const META = shapeOf<Without<EvidenceMeta, "erased" | "imported">>()(
  z.discriminatedUnion("kind", [
    ANY_KIND.extend({
      kind: z.literal("exchange"),
      method: text,
      path: text,
      requestHeaders: headers,
      status: z.int().optional(),
      responseHeaders: headers,
      startedAt: time,
      firstByteAt: time.optional(),
      endedAt: time,
      end: z.enum(["complete", "client_closed", "upstream_closed", "unreachable", "unfinished"]),
      error: maybeText,
      oversized: z.boolean().optional(),
      upstream: z.object({ origin: text, digest: text }).optional(),
    }),
    ANY_KIND.extend({
      kind: z.literal("otlp"),
      signal: z.enum(["logs", "traces", "metrics"]),
      encoding: z.enum(["json", "protobuf"]),
      echoOf: maybeText,
    }),
    ANY_KIND.extend({ kind: z.literal("otlp_file"), path: text, record: RECORD }),
    ANY_KIND.extend({ kind: z.literal("hook"), harness: text, at: time }),
    ANY_KIND.extend({ kind: z.literal("transcript"), path: text, firstLine: z.int(), harness: maybeText }),
    ANY_KIND.extend({ kind: z.literal("side_file"), path: text }),
    ANY_KIND.extend({
      kind: z.literal("snapshot"),
      harness: text,
      session: text,
      at: time,
      home: maybeText,
      commit: maybeText,
    }),
    ANY_KIND.extend({
      kind: z.literal("gap"),
      cause: z.enum(["too_large", "dropped", "crashed", "unsaved", "killed", "unreadable"]),
      channel: z.enum(CHANNELS),
      count: z.int(),
      at: time.optional(),
      place: maybeText,
      sessions: z.array(text),
      isInferred: z.boolean().optional(),
    }),
  ]),
);

export const HARNESS_FILES = z.array(
  shapeOf<Omit<HarnessFile, "isLater" | "isReplaced">>()(
    z.object({
      path: text,
      role: z.enum([
        "instructions",
        "rule",
        "memory",
        "skill",
        "command",
        "agent",
        "output_style",
        "settings",
        "plugin",
        "servers",
        "hook_script",
        "workflow",
        "lint_rules",
        "pitfalls",
        "misplaced_skill",
        "unloaded",
      ]),
      scope: z.enum(["managed", "user", "project", "flag"]),
      text,
      plugin: maybeText,
      listedAs: maybeText,
      modifiedAt: time.optional(),
      commit: maybeText,
      isTrusted: z.boolean().optional(),
      realPath: maybeText,
    }),
  ),
);
