// OTLP/gRPC: one length-prefixed protobuf message to a call, which is the same export request as over HTTP.

import { createServer, type Http2Server, type IncomingHttpHeaders, type ServerHttp2Stream } from "node:http2";
import type { OtlpSignal } from "../../core/model/evidence";
import { TooLargeError } from "../../core/protocols/wire/encoding";
import { readBody } from "../http/body-copy";
import { isFromWebPage, WEB_PAGE_REFUSAL } from "../http/loopback";
import { tooLarge } from "../recorder/losses";
import type { Arrival, Receipt } from "../recorder/messages";

/** `metadata` is what the caller added to the protocol's own headers. */
type Take = (signal: OtlpSignal, arrival: Arrival, metadata: IncomingHttpHeaders) => Promise<Receipt>;

const METHODS = new Map<string | undefined, OtlpSignal>([
  ["/opentelemetry.proto.collector.logs.v1.LogsService/Export", "logs"],
  ["/opentelemetry.proto.collector.trace.v1.TraceService/Export", "traces"],
  ["/opentelemetry.proto.collector.metrics.v1.MetricsService/Export", "metrics"],
]);
const CODES = { invalid: 3, denied: 7, too_large: 8, unimplemented: 12, unavailable: 14 };
const ENCODINGS = ["identity", "gzip", "deflate", "zstd"];
const HEAD = { ":status": 200, "content-type": "application/grpc", "grpc-accept-encoding": ENCODINGS.join() };
/** A flag that says whether the message is compressed, and its length. */
const PREFIX_BYTES = 5;
const PROTOCOL_HEADER = /^(:|grpc-|content-|te$|host$)/;

type Refusal = { refused: keyof typeof CODES; message: string };

async function takeCall(
  stream: ServerHttp2Stream,
  headers: IncomingHttpHeaders,
  take: Take,
): Promise<Refusal | undefined> {
  if (isFromWebPage({ headers: { ...headers, host: headers[":authority"] ?? headers.host } }))
    return { refused: "denied", message: WEB_PAGE_REFUSAL };
  const signal = METHODS.get(headers[":path"]);
  if (!signal || headers[":method"] !== "POST")
    return { refused: "unimplemented", message: "Reins takes OTLP's Export calls for logs, traces and metrics." };
  const encoding = String(headers["grpc-encoding"] ?? "identity");
  if (!ENCODINGS.includes(encoding))
    return { refused: "unimplemented", message: `Compression must be one of ${ENCODINGS.join(", ")}.` };
  const frame = await readBody(stream);
  const meta = { kind: "otlp", signal, encoding: "protobuf" } as const;
  if (!frame) {
    take(signal, tooLarge({ meta, body: new Uint8Array() }), {});
    return { refused: "too_large", message: new TooLargeError().message };
  }
  if (frame.length < PREFIX_BYTES || new DataView(frame.buffer).getUint32(1) !== frame.length - PREFIX_BYTES)
    return { refused: "invalid", message: "An Export call must hold exactly one whole message." };
  const arrival: Arrival = {
    meta,
    body: frame.subarray(PREFIX_BYTES),
    contentEncoding: frame[0] ? encoding : undefined,
  };
  const metadata = Object.entries(headers).filter(([name]) => !PROTOCOL_HEADER.test(name));
  return take(signal, arrival, Object.fromEntries(metadata));
}

function answer(stream: ServerHttp2Stream, refusal: Refusal | undefined): void {
  if (stream.destroyed || stream.closed) return;
  if (refusal) {
    const message = encodeURIComponent(Buffer.from(refusal.message).toString());
    stream.respond({ ...HEAD, "grpc-status": CODES[refusal.refused], "grpc-message": message }, { endStream: true });
    stream.resume();
    return;
  }
  stream.respond(HEAD, { waitForTrailers: true });
  stream.once("wantTrailers", () => stream.sendTrailers({ "grpc-status": 0 }));
  stream.end(Buffer.alloc(PREFIX_BYTES));
}

export function grpcServer(take: Take): Http2Server {
  return createServer().on("stream", async (stream, headers) => {
    stream.on("error", () => undefined);
    if (/^application\/grpc(\+proto)?(;|$)/i.test(headers["content-type"] ?? ""))
      answer(stream, await takeCall(stream, headers, take));
    else stream.respond({ ":status": 415 }, { endStream: true });
  });
}
