// A round is too short to compress well by itself, so it is deflated against the words that most rounds have.

import { deflateRawSync, inflateRawSync } from "node:zlib";
import { customType } from "drizzle-orm/sqlite-core";
import type { Round } from "../../core/model/rounds";

/** Part of the storage format: after changing it, raise `DERIVATION`. */
const dictionary = Buffer.from(
  [
    '"end":{"by":"model","mechanism":"end_turn","certainty":"reported"},"system_prompt":"tool_definition":',
    '"instructions":"summary":"wire","otel","hooks","exact","verified","subagent","request":["doubt":"asked":',
    '{"event":"PreToolUse","occasion":"PostToolUse","followsCall":true,"command":"call":"outcome":"passed",',
    '"exitCode":0,"leads":false,"ref":["decision":{"by":"unknown","mechanism":"unknown","certainty":"inferred"',
    '{"id":"req_011","kind":"main","fidelity":"partial","thread":"main","startedAt":17,"state":"answered","cost":0.0',
    ',"window":{"unknown":,"mcp":,"skill":,"harness":,"user":,"model":,"tool_result":},"text":"","toolCalls":[{"id":',
    '"toolu_01","tool":"Bash","target":"","outcome":"ran","failed":false,"decision":{"by":"rule","mechanism":',
    '"builtin_default","certainty":"inferred","detail":"This needs no permission.","mode":"default"},"durationMs":',
    ',"refs":{"input":[],"result":[]}}],"hooks":[],"retries":[],"marks":[],"channels":["transcript"],"refs":{"logged":',
    '[[]],"output":[[]],"evidence":[[]]},"model":"claude-","durationMs":,"stopReason":"tool_use","usage":{"input":',
    ',"output":,"cacheRead":,"cacheWrite":},"longCacheWrite":,"turn":"","history":{"length":,"extends":true}}',
  ].join(""),
);
/** Small buffers, as setting them up is most of the cost. */
const OPTIONS = { dictionary, windowBits: 12, memLevel: 4, chunkSize: 2048 };

export function packRound(json: string): Buffer {
  return deflateRawSync(json, OPTIONS);
}

export function roundJson(packed: Buffer): string {
  return inflateRawSync(packed, OPTIONS).toString();
}

export const packedRound = customType<{ data: Round; driverData: Buffer }>({
  dataType: () => "text",
  toDriver: (round) => packRound(JSON.stringify(round)),
  fromDriver: (packed) => JSON.parse(roundJson(packed)),
});
