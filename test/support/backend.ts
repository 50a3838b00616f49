// A tracing backend that keeps the spans that it acknowledges.

import { decodeTelemetry } from "../../core/protocols/otlp/decode";
import { closedAfter } from "./fixtures";
import { recordingServer } from "./http";

/** `refuse` may give a `[status, body]` for a request's spans. */
export async function tracingBackend(refuse = (_spans, _request) => undefined) {
  const backend = { spans: [], refuse };
  const server = await closedAfter(
    recordingServer((request, response) => {
      const encoding = request.headers["content-type"] === "application/json" ? "json" : "protobuf";
      const spans = decodeTelemetry({ kind: "otlp", signal: "traces", encoding }, request.body);
      const [status, body] = backend.refuse(spans, request) ?? [200];
      if (status === 200) backend.spans.push(...spans);
      // This long a wait is left to the caller by the exporter.
      response.writeHead(status, { "retry-after": "60" }).end(body);
    }),
  );
  return Object.assign(backend, server);
}
