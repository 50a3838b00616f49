import { once } from "node:events";
import { connect } from "node:http2";
import { connect as connectSocket } from "node:net";
import { gunzipSync, gzipSync } from "node:zlib";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-grpc";
import { tracing } from "@opentelemetry/sdk-node";
import { expect, vi } from "vitest";
import { connectUpstream } from "../../collector/http/upstream";
import { startReceiver } from "../../collector/receiver";
import { decodeTelemetry, messageType } from "../../core/protocols/otlp/decode";
import { MAX_BODY_BYTES } from "../../core/protocols/wire/encoding";
import { logsExport } from "../support/evidence";
import { test } from "../support/fixtures";
import { listening, postJson, recordingServer } from "../support/http";
import { storedEvidence } from "../support/stored";

const LOGS = "/opentelemetry.proto.collector.logs.v1.LogsService/Export";
const METRICS = "/opentelemetry.proto.collector.metrics.v1.MetricsService/Export";

function framed(message, isCompressed = false) {
  const prefix = Buffer.from([Number(isCompressed), 0, 0, 0, 0]);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

/** Resolves to the call's gRPC status, or else its HTTP status. */
async function call(url, body, headers = {}) {
  const client = connect(url);
  const stream = client.request({ ":method": "POST", ":path": LOGS, "content-type": "application/grpc", ...headers });
  const trailers = once(stream.resume().end(body), "trailers");
  const [head] = await once(stream, "response");
  const status =
    head[":status"] === 200 ? (head["grpc-status"] ?? (await trailers)[0]["grpc-status"]) : head[":status"];
  client.destroy();
  return Number(status);
}

async function exportSpan(name, options) {
  const exporter = new OTLPTraceExporter(options);
  const provider = new tracing.BasicTracerProvider({ spanProcessors: [new tracing.BatchSpanProcessor(exporter)] });
  provider
    .getTracer("test")
    .startSpan(name, { attributes: { long: "字".repeat(100_000) } })
    .end();
  await provider.shutdown();
}

test("the real exporter's spans are taken on the receiver's port and the gRPC port, plain and gzipped", async ({
  sandbox,
}) => {
  const { otlp, grpc, stop } = await sandbox.serve(["--grpc-port", "0"]);
  expect(grpc).not.toBe(otlp);
  await exportSpan("plain", { url: otlp });
  await exportSpan("gzipped", { url: grpc, compression: "gzip" });
  await stop();
  const spans = storedEvidence(sandbox, "otlp").flatMap(({ meta, body }) => decodeTelemetry(meta, body));
  expect(spans.map(({ name, attributes }) => [name, attributes.long.length])).toEqual([
    ["plain", 100_000],
    ["gzipped", 100_000],
  ]);
});

test("logs make a session, and bad calls get the status that the protocol names", async ({ sandbox }) => {
  const taken = await listening(() => {});
  const { otlp, grpc, stop } = await sandbox.serve(["--grpc-port", String(taken.port)]);
  taken.close();
  expect(grpc).toBe(otlp);
  const logs = logsExport([[2, "api_request", { request_id: "a", query_source: "sdk", input_tokens: 5 }]]);
  const message = messageType("logs").encode(messageType("logs").fromObject(logs)).finish();
  const gzip = { "grpc-encoding": "gzip" };
  const cases = [
    [0, framed(message)],
    [0, framed(message), gzip],
    [0, framed(Buffer.alloc(0)), { ":path": METRICS }],
    [3, framed(Buffer.from([10, 200, 1]))],
    [3, framed(message).subarray(0, 20)],
    [3, Buffer.alloc(0)],
    [7, framed(message), { ":authority": "example.com" }],
    [8, framed(gzipSync(Buffer.alloc(MAX_BODY_BYTES + 1)), true), gzip],
    [8, framed(Buffer.alloc(MAX_BODY_BYTES + 1))],
    [12, framed(message), { ":path": "/other.Service/Export" }],
    [12, framed(message, true), { "grpc-encoding": "snappy" }],
    [415, "{}", { "content-type": "application/json" }],
  ];
  const statuses = [];
  for (const [, body, headers] of cases) statuses.push(await call(grpc, body, headers));
  expect(statuses).toEqual(cases.map(([status]) => status));
  expect((await stop()).stderr).toContain("--grpc-port");
  expect(await sandbox.onlySession()).toMatchObject({ usage: { input: 5 }, rounds: [{ id: "a" }] });
});

test("a busy store asks for a retry, the user's own endpoint still gets the export, and stray sockets do no harm", async () => {
  const own = await recordingServer();
  const busy = async () => ({ refused: "unavailable", message: "Busy." });
  const tees = { logs: connectUpstream(new URL(`${own.url}/v1/logs`)) };
  const { url, close } = await startReceiver({ number: 0, name: "receiver" }, busy, tees);
  for (const start of ["", "P", "PRI nonsense, and more than a preface of it"]) {
    const socket = connectSocket(Number(new URL(url).port), "127.0.0.1").on("error", () => {});
    await new Promise((resolve) => socket.end(start).resume().on("close", resolve));
  }
  expect(await call(url, framed(gzipSync("logs"), true), { "grpc-encoding": "gzip", "x-key": "k" })).toBe(14);
  expect((await postJson(`${url}/v1/traces`, {})).status).toBe(503);
  await vi.waitFor(() => expect(own.requests).toHaveLength(1));
  expect(own.requests[0].headers).toMatchObject({ "x-key": "k", "content-type": "application/x-protobuf" });
  expect(gunzipSync(own.requests[0].body).toString()).toBe("logs");
  close();
  own.close();
});
