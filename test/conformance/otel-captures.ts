// Captures of agents that send OpenTelemetry, as evidence.

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { otlpEvidence } from "../support/spans";
import { exchangeMeta } from "./exchange";

function rowsOf(path) {
  return existsSync(path)
    ? readFileSync(path, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line))
    : [];
}

/** One export for each span, as a simple span processor sends them. */
function spanBySpan({ resourceSpans }) {
  return resourceSpans.flatMap(({ resource, scopeSpans }) =>
    scopeSpans.flatMap(({ scope, spans }) =>
      spans.map((span) => ({ resourceSpans: [{ resource, scopeSpans: [{ scope, spans: [span] }] }] })),
    ),
  );
}

/** `skew` moves the proxy's clock. */
export function loadOtelCapture(folder, skew = 0) {
  const wire = rowsOf(join(folder, "api.jsonl")).map(({ at, request, response }) => ({
    meta: exchangeMeta(request, response, Date.parse(at) + skew, 1),
    body: Buffer.from(JSON.stringify(request.body ?? "")),
    reply: Buffer.from(response.body ?? ""),
  }));
  const bodies = (signal) => rowsOf(join(folder, `otlp-${signal}.jsonl`)).map(({ body }) => body);
  const exports = (signal) => bodies(signal).map((body) => otlpEvidence(signal, body));
  return {
    wire,
    traces: exports("traces"),
    logs: exports("logs"),
    spans: () =>
      bodies("traces")
        .flatMap(spanBySpan)
        .map((body) => otlpEvidence("traces", body)),
  };
}
