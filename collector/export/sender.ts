// Sends spans with OpenTelemetry's SDK. That is slow to load, so this file is loaded only for an export.

import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { api, resources, tracing } from "@opentelemetry/sdk-node";
import type { Span } from "../../core/sharing/otlp/spans";
import type { PlannedSpan } from "../../core/sharing/otlp/traces";
import { number, object, text } from "../../core/util/json";
import { MASK } from "../../core/util/masked-text";
import { errorMessage, preview } from "../../core/util/text";
import type { Exportable } from "../../db/queries/export";
import { version } from "../../package.json";
import { agentFor } from "../http/upstream";
import type { Backend } from "./backend";

export interface Failure {
  /** The backend will never take these spans, though it may take others. */
  isRefusal: boolean;
  message: string;
}

/** Collectors take 4 MiB by default, and web servers before them often 1 MiB. */
const BATCH = { bytes: 900_000, spans: 500 };
const TOO_LARGE = 413;
/** Any other status, such as that of a wrong key, says nothing about the spans. */
const REFUSALS = [400, TOO_LARGE, 422];
/** Set so that the variables meant for the user's own programs cut nothing. */
const UNLIMITED = Object.fromEntries(
  ["attributeValueLength", "attributeCount", "eventCount", "attributePerEventCount"].map((name) => [
    `${name}Limit`,
    Number.POSITIVE_INFINITY,
  ]),
);

/** A plain number may be taken for the time since the process started. */
const timeOf = (at: number): Date => new Date(at);

/** Each span is played through a tracer, which is handed its ids. */
function recordSpans(spans: Span[], traceId: string, service: string): tracing.ReadableSpan[] {
  const ended = new tracing.InMemorySpanExporter();
  let spanId = "";
  const tracer = new tracing.BasicTracerProvider({
    resource: resources.resourceFromAttributes({ "service.name": service }),
    idGenerator: { generateTraceId: () => traceId, generateSpanId: () => spanId },
    sampler: new tracing.AlwaysOnSampler(),
    spanLimits: UNLIMITED,
    spanProcessors: [new tracing.SimpleSpanProcessor(ended)],
  }).getTracer("reins", version);
  const defined = (attributes: Span["attributes"]): api.Attributes =>
    Object.fromEntries(Object.entries(attributes).filter(([, value]) => value !== undefined));
  for (const { id, parent, name, attributes, events = [], error, isRequest, startedAt, endedAt } of spans) {
    spanId = id;
    const above = parent
      ? api.trace.setSpanContext(api.ROOT_CONTEXT, { traceId, spanId: parent, traceFlags: api.TraceFlags.SAMPLED })
      : api.ROOT_CONTEXT;
    const kind = isRequest ? api.SpanKind.CLIENT : api.SpanKind.INTERNAL;
    const span = tracer.startSpan(name, { kind, attributes: defined(attributes), startTime: timeOf(startedAt) }, above);
    for (const event of events) span.addEvent(event.name, defined(event.attributes), timeOf(event.at));
    span.setStatus(error ? { code: api.SpanStatusCode.ERROR, message: error } : { code: api.SpanStatusCode.OK });
    span.end(timeOf(endedAt));
  }
  return ended.getFinishedSpans();
}

function* inBatches(steps: PlannedSpan[], { spans }: Exportable): Generator<Span[]> {
  let batch: Span[] = [];
  let bytes = 0;
  for (const step of steps) {
    const span = spans.of(step);
    // The encodings wrap each attribute in more bytes than this JSON does.
    const size = Buffer.byteLength(JSON.stringify(span)) + 40 * Object.keys(span.attributes).length;
    if (batch.length > 0 && (bytes + size > BATCH.bytes || batch.length === BATCH.spans)) {
      yield batch;
      [batch, bytes] = [[], 0];
    }
    batch.push(span);
    bytes += size;
  }
  if (batch.length > 0) yield batch;
}

export class Sender {
  private readonly exporter: tracing.SpanExporter;
  private remark?: string;

  constructor(private readonly backend: Backend) {
    const Exporter = backend.protocol === "http/json" ? JsonExporter : ProtobufExporter;
    const { url, headers } = backend;
    this.exporter = new Exporter({ url, headers: { ...headers }, httpAgentOptions: () => agentFor(new URL(url)) });
    // Only its log tells that a backend dropped some of the spans that it was sent.
    const ignore = (): void => undefined;
    const warn = (...words: unknown[]): void => {
      if (/"rejectedSpans":"?[1-9]/.test(String(words.at(-1)))) this.remark = String(words.at(-1));
    };
    const logger = { warn, error: ignore, info: ignore, debug: ignore, verbose: ignore };
    api.diag.setLogger(logger, { logLevel: api.DiagLogLevel.WARN, suppressOverrideMessage: true });
  }

  /** Sends some steps of a trace, and tells of those that were taken. It goes on after a refusal. */
  async send(
    from: Exportable,
    trace: string,
    steps: PlannedSpan[],
    onTaken: (spans: string[]) => void,
  ): Promise<Failure | undefined> {
    const service = from.session.harness;
    let failure: Failure | undefined;
    for (const whole of inBatches(steps, from)) {
      const batches = [whole];
      for (let batch = batches.shift(); batch; batch = batches.shift()) {
        const error = await this.post(recordSpans(batch, trace, service));
        if (object(error).code === TOO_LARGE && batch.length > 1) {
          batches.unshift(batch.slice(0, batch.length >> 1), batch.slice(batch.length >> 1));
          continue;
        }
        if (error) failure = this.explain(error);
        else onTaken(batch.map(({ id }) => id));
        if (this.remark) failure = { isRefusal: true, message: `it dropped spans: ${this.masked(this.remark)}` };
        if (failure && !failure.isRefusal) return failure;
      }
    }
    return failure;
  }

  private post(spans: tracing.ReadableSpan[]): Promise<Error | undefined> {
    this.remark = undefined;
    return new Promise((resolve) => this.exporter.export(spans, ({ error }) => resolve(error)));
  }

  private explain(error: Error): Failure {
    const status = number(object(error).code);
    const body = text(object(error).data)?.replace(/[\p{Cc}\ufffd]+/gu, " ") ?? "";
    const cause = errorMessage(error).replace("Export failed with retryable status", "it is busy or unavailable");
    return {
      isRefusal: REFUSALS.includes(status ?? 0),
      message: this.masked(status ? `it answered ${status} ${cause} ${body}` : cause),
    };
  }

  /** A backend may repeat the key that it refuses. */
  private masked(message: string): string {
    const url = new URL(this.backend.url);
    const values = [...Object.values(this.backend.headers), url.username, url.password, ...url.searchParams.values()];
    const secrets = values.flatMap((value) => [value, ...value.split(" ")]).filter(({ length }) => length > 3);
    return preview(
      secrets.reduce((rest, secret) => rest.replaceAll(secret, MASK), message),
      300,
    );
  }
}
