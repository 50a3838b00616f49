// The shapes of core/model/evidence.ts, to hold evidence from elsewhere against. Fields that are not named are dropped.

import { z } from "zod";
import type { EvidenceMeta } from "../../model/evidence";
import { CHANNELS } from "../../model/vocabulary";

const [text, maybeText] = [z.string(), z.string().optional()];
/** Within what a date can be. */
const time = z.number().min(-8e15).max(8e15);
const headers = z.array(z.tuple([text, text]));
const attributes = z.record(text, z.unknown());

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

export const META: z.ZodType<EvidenceMeta> = z.discriminatedUnion("kind", [
  z.object({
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
    startedIn: maybeText,
  }),
  z.object({
    kind: z.literal("otlp"),
    signal: z.enum(["logs", "traces", "metrics"]),
    encoding: z.enum(["json", "protobuf"]),
    echoOf: maybeText,
    startedIn: maybeText,
  }),
  z.object({ kind: z.literal("otlp_file"), path: text, record: RECORD }),
  z.object({ kind: z.literal("hook"), harness: text, at: time }),
  z.object({ kind: z.literal("transcript"), path: text, firstLine: z.int(), harness: maybeText }),
  z.object({ kind: z.literal("side_file"), path: text }),
  z.object({ kind: z.literal("snapshot"), harness: text, session: text, at: time, home: maybeText }),
  z.object({
    kind: z.literal("gap"),
    cause: z.enum(["too_large", "dropped", "crashed", "unsaved", "killed"]),
    channel: z.enum(CHANNELS),
    count: z.int(),
    at: time.optional(),
    place: maybeText,
    sessions: z.array(text),
    isInferred: z.boolean().optional(),
  }),
]);

export const HARNESS_FILES = z.array(
  z.object({
    path: text,
    role: text,
    scope: text,
    text,
    modifiedAt: time.optional(),
    commit: text.optional(),
    isTrusted: z.boolean().optional(),
  }),
);
