// Takes OTLP/HTTP exports and hook events.

import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { OtlpEncoding, OtlpSignal } from "../core/evidence";
import type { Harness } from "../core/harness";
import { HARNESSES } from "../core/harnesses";
import { encodeStatus } from "../core/otlp/decode";
import { MAX_BODY_BYTES, TooLargeError } from "../core/wire/encoding";
import type { Guard } from "./guard";
import { BodyCopy } from "./http/body-copy";
import { isFromWebPage, listen, type Port, stop, WEB_PAGE_REFUSAL } from "./http/loopback";
import { relay } from "./http/relay";
import type { Upstream } from "./http/upstream";
import type { Service } from "./proxy";
import type { Arrival, Receipt } from "./recorder/messages";

type Recorder = (arrival: Arrival) => Promise<Receipt>;

/** The endpoints that the client would export to without Reins. They still get every export, and answer it. */
export type Tees = Partial<Record<OtlpSignal, Upstream>>;

const SIGNALS: readonly OtlpSignal[] = ["logs", "traces", "metrics"];
const CONTENT_TYPES: Record<OtlpEncoding, string> = { json: "application/json", protobuf: "application/x-protobuf" };
/** After this the exporter is told to try again, so that it never waits on a locked database. */
const STORE_TIMEOUT_MS = 3000;
const HTTP_STATUS = { invalid: 400, too_large: 413, unavailable: 503 };
const RPC_CODES: Record<number, number> = { 403: 7, 404: 5, 405: 12, 413: 8, 503: 14 };
const INVALID_ARGUMENT = 3;

function encodingOf(request: IncomingMessage): OtlpEncoding | undefined {
  const type = request.headers["content-type"]?.split(";")[0]?.trim().toLowerCase();
  return (["json", "protobuf"] as const).find((encoding) => CONTENT_TYPES[encoding] === type);
}

function refuse(response: ServerResponse, status: number, message: string): void {
  const encoding = encodingOf(response.req) ?? "json";
  response.writeHead(status, {
    "content-type": CONTENT_TYPES[encoding],
    ...(status === 503 && { "retry-after": "1" }),
    ...(status === 405 && { allow: "POST" }),
  });
  response.end(encodeStatus(encoding, { code: RPC_CODES[status] ?? INVALID_ARGUMENT, message }));
}

/** Resolves to undefined as soon as the body is known to be too large. The rest of it is then discarded. */
function readBody(request: IncomingMessage): Promise<Uint8Array<ArrayBuffer> | undefined> {
  return new Promise((resolve) => {
    if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) return resolve(undefined);
    const copy = new BodyCopy();
    request.on("data", (chunk) => {
      copy.add(chunk);
      if (copy.isOversized) resolve(undefined);
    });
    request.on("end", () => resolve(copy.bytes()));
  });
}

function inTime(receipt: Promise<Receipt>): Promise<Receipt> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, STORE_TIMEOUT_MS, { refused: "unavailable", message: "The database is busy." });
    receipt.then(resolve).finally(() => clearTimeout(timer));
  });
}

async function takeExport(
  request: IncomingMessage,
  response: ServerResponse,
  signal: OtlpSignal,
  record: Recorder,
  tee?: Upstream,
): Promise<void> {
  const encoding = encodingOf(request);
  if (!encoding) return refuse(response, 415, `Content-Type must be ${Object.values(CONTENT_TYPES).join(" or ")}.`);
  const arrival = {
    meta: { kind: "otlp", signal, encoding },
    contentEncoding: request.headers["content-encoding"],
  } as const;
  if (tee) {
    relay(request, response, { upstream: tee, path: tee.url.pathname + tee.url.search }, ({ body }) =>
      record({ ...arrival, body }),
    );
    return;
  }
  const body = await readBody(request);
  if (!body) return refuse(response, 413, new TooLargeError().message);
  const receipt = await inTime(record({ ...arrival, body }));
  if (receipt) return refuse(response, HTTP_STATUS[receipt.refused], receipt.message);
  response.writeHead(200, { "content-type": CONTENT_TYPES[encoding] }).end(encoding === "json" ? "{}" : undefined);
}

/** The agent waits for the answer, and takes any other than an empty 200 as something to show or to obey. */
async function takeHook(
  request: IncomingMessage,
  response: ServerResponse,
  harness: Harness,
  record: Recorder,
  guard?: Guard,
): Promise<void> {
  const at = Date.now();
  const body = await readBody(request);
  const answer = body && guard?.(harness, body);
  if (body) record({ meta: { kind: "hook", harness: harness.name, at }, body });
  const reply = answer && (await answer());
  if (reply) response.setHeader("content-type", CONTENT_TYPES.json);
  response.end(reply && JSON.stringify(reply));
}

export async function startReceiver(port: Port, record: Recorder, tees: Tees = {}, guard?: Guard): Promise<Service> {
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    if (isFromWebPage(request)) return refuse(response, 403, WEB_PAGE_REFUSAL);
    const path = request.url?.split("?")[0];
    const signal = SIGNALS.find((name) => path === `/v1/${name}`);
    const harness = HARNESSES.find(({ name, readHook }) => readHook && path === `/hooks/${name}`);
    if (!signal && !harness)
      return refuse(response, 404, "Reins takes /v1/logs, /v1/traces, /v1/metrics and /hooks/claude-code.");
    if (request.method !== "POST") return refuse(response, 405, "Only POST is allowed.");
    if (signal) takeExport(request, response, signal, record, tees[signal]);
    else if (harness) takeHook(request, response, harness, record, guard);
  });
  return {
    url: await listen(server, port),
    close() {
      stop(server);
      for (const tee of Object.values(tees)) tee.close();
    },
  };
}
