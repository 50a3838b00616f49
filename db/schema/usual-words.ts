// A short text is mostly words that others have too, so it is deflated against those.
// They are part of the storage format of evidence, which cannot be derived again: they must never change.

import { deflateRawSync, inflateRawSync } from "node:zlib";

const limits = (prefix: string, kinds: string[]): string[] =>
  kinds.flatMap((kind) => ["limit", "remaining", "reset"].map((figure) => `${prefix}${kind}-${figure}","`));

const HEADERS = [
  'openai-organization","openai-processing-ms","openai-project","openai-version","x-ratelimit-remaining-tokens","',
  'x-request-id","req_0',
  'anthropic-ratelimit-unified-status","allowed"],["anthropic-ratelimit-unified-5h-utilization","-7d-reset","',
  ...limits("anthropic-ratelimit-", ["input-tokens", "output-tokens", "requests", "tokens"]),
  'anthropic-organization-id","',
  'strict-transport-security","max-age=31536000; includeSubDomains; preload',
  'server","cloudflare"],["cf-cache-status","DYNAMIC"],["x-robots-tag","none"],["via","1.1 google"],["cf-ray","',
  'x-envoy-upstream-service-time","',
  'cache-control","no-cache"],["content-encoding","gzip"],["vary","Accept-Encoding"],["authorization","',
  'Accept","application/json"],["Content-Type","application/json"],["User-Agent","claude-cli/2.1. (external, cli)',
  'X-Claude-Code-Session-Id","',
  'X-Stainless-Arch","x64"],["X-Stainless-Lang","js"],["X-Stainless-OS","Linux"],["X-Stainless-Package-Version","0.',
  'X-Stainless-Retry-Count","0"],["X-Stainless-Runtime","node"],["X-Stainless-Runtime-Version","v2',
  'X-Stainless-Timeout","600"],["anthropic-beta","claude-code-20250219,interleaved-thinking-2025-05-14,context-management-',
  'anthropic-dangerous-direct-browser-access","true"],["anthropic-version","2023-06-01"],["traceparent","00-',
  'x-api-key","x-app","cli"],["x-claude-code-prompt-id","x-claude-code-request-class","main"],["x-client-request-id","',
  'Connection","keep-alive"],["Host","127.0.0.1:"],["Accept-Encoding","gzip, deflate, br, zstd"],["Content-Length","',
  'content-type","text/event-stream; charset=utf-8"],["request-id","req_011"],["Date"," GMT"],["Transfer-Encoding","chunked',
].join('"],["');

const EXCHANGE = [
  '{"kind":"exchange","upstream":{"origin":"https://api.anthropic.com","digest":"},"method":"POST","path":',
  '"/v1/messages?beta=true","requestHeaders":[["]],"status":200,"responseHeaders":[["]],"startedAt":17,"firstByteAt":17',
  ',"endedAt":17,"end":"complete"}',
].join("");

const event = (name: string, fields: string): string => `event: ${name}\ndata: {"type":"${name}"${fields}}\n\n`;

const STREAM = [
  event(
    "message_start",
    ',"message":{"id":"msg_01","type":"message","role":"assistant","model":"claude-sonnet-4-5","content":[],' +
      '"stop_reason":null,"stop_sequence":null,"usage":{"input_tokens":,"cache_creation_input_tokens":,' +
      '"cache_read_input_tokens":,"cache_creation":{"ephemeral_5m_input_tokens":0,"ephemeral_1h_input_tokens":0},' +
      '"output_tokens":1,"service_tier":"standard"}}',
  ),
  event("content_block_start", ',"index":0,"content_block":{"type":"text","text":""}'),
  event("ping", ""),
  event("content_block_delta", ',"index":0,"delta":{"type":"text_delta","text":""}'),
  '"thinking_delta","thinking":"signature_delta","signature":"input_json_delta","partial_json":"',
  event("content_block_stop", ',"index":0'),
  event("message_delta", ',"delta":{"stop_reason":"end_turn","stop_sequence":null},"usage":{"output_tokens":}'),
  event("message_stop", ""),
].join("");

const MESSAGES = [
  ',"cache_control":{"type":"ephemeral"}}]}],"system":"}]},{"role":"assistant","content":[{"type":"tool_use","id":"toolu_01',
  '","name":"Read","input":{"file_path":"/src/","name":"Bash","input":{"command":"","description":"}}]},{"role":"user",',
  '"content":[{"type":"tool_result","tool_use_id":"toolu_01","content":"',
].join("");

const FACTS = [
  '[{"key":"req_01:msg_01#0","harness":"claude-code","session":"","thread":"main","channel":"wire","at":17,"promptId":"',
  '"type":"request","ids":{"request":"req_01","message":"msg_01","link":"wire:req_01"},"facet":"exchange","kind":"main",',
  '"model":"claude-","history":"","lineage":{"whole":"","before":""},"sizes":{"system_prompt":,"tool_definition":,"user":',
  ',"model":,"tool_result":},"usage":{"input":,"output":,"cacheRead":,"cacheWrite":},"stopReason":"tool_use","startedAt":17',
  ',"endedAt":17,"answered":true,"status":200,"span":"","body":"exact","ref":[,0]},{"type":"output","whole":true,"preview":"',
  '"},{"type":"call","call":"toolu_01","tool":"","quality":3,"position":,"target":"},{"type":"result","call":"toolu_01',
  '","isError":false,"asSent":true,"extent":{"length":,"digest":""},"fingerprint":{"digest":"","lines":,"lastLine":""}},',
  '{"type":"session","version":"2.1.","signals":{"entrypoint":"cli"}}]',
].join("");

const dictionary = Buffer.from(HEADERS + EXCHANGE + STREAM + MESSAGES + FACTS);
/** Small buffers, as setting them up is most of the cost. */
const OPTIONS = { dictionary, level: 4, memLevel: 6, chunkSize: 4096 };

export const deflateShort = (bytes: Uint8Array | string): Buffer => deflateRawSync(bytes, OPTIONS);
export const inflateShort = (packed: Uint8Array): Buffer => inflateRawSync(packed, OPTIONS);
