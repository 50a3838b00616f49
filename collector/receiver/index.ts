// Takes OTLP exports, over HTTP or gRPC, and hook events.

import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import { finished } from "node:stream/promises";
import type { OtlpEncoding, OtlpSignal } from "../../core/model/evidence";
import { encodeStatus } from "../../core/protocols/otlp/decode";
import { TooLargeError } from "../../core/protocols/wire/encoding";
import { CLIENTS } from "../harnesses";
import { BodyCopy, readBody } from "../http/body-copy";
import { isFromWebPage, type Port, WEB_PAGE_REFUSAL } from "../http/loopback";
import type { Upstream } from "../http/upstream";
import type { Service } from "../proxy";
import { relay } from "../proxy/relay";
import { tooLarge } from "../recorder/losses";
import type { Arrival, Receipt } from "../recorder/messages";
import { listenForBoth } from "./both-versions";
import { grpcServer } from "./grpc";
import type { Guard } from "./guard";

type Take = (arrival: Arrival) => Promise<Receipt>;

/** The endpoints that the client would export to without Reins. They still get every export, and answer it. */
export type Tees = Partial<Record<OtlpSignal, Upstream>>;

const SIGNALS: readonly OtlpSignal[] = ["logs", "traces", "metrics"];
const HOOK_SENDERS = CLIENTS.flatMap(({ name, sendsHooks }) => (sendsHooks ? name : []));
const PATHS = [...SIGNALS.map((name) => `/v1/${name}`), ...HOOK_SENDERS.map((name) => `/hooks/${name}`)];
const NO_SUCH_PATH = `Reins takes ${PATHS.slice(0, -1).join(", ")} and ${PATHS.at(-1)}.`;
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
  record: Take,
  tee?: Upstream,
): Promise<void> {
  const encoding = encodingOf(request);
  if (!encoding) return refuse(response, 415, `Content-Type must be ${Object.values(CONTENT_TYPES).join(" or ")}.`);
  const arrival = {
    meta: { kind: "otlp", signal, encoding },
    contentEncoding: request.headers["content-encoding"],
  } as const;
  if (tee) {
    relay(request, response, { upstream: tee, path: tee.url.pathname + tee.url.search }, (exchange) => {
      const { meta, body } = exchange();
      record(meta.oversized ? tooLarge({ ...arrival, body }) : { ...arrival, body });
    });
    return;
  }
  const body = await readBody(request, request.headers["content-length"]);
  if (!body) {
    record(tooLarge({ ...arrival, body: new Uint8Array() }));
    return refuse(response, 413, new TooLargeError().message);
  }
  const receipt = await inTime(record({ ...arrival, body }));
  if (receipt) return refuse(response, HTTP_STATUS[receipt.refused], receipt.message);
  response.writeHead(200, { "content-type": CONTENT_TYPES[encoding] }).end(encoding === "json" ? "{}" : undefined);
}

/** A tee takes HTTP, so what came by gRPC is posted to it. */
function postTo(tee: Upstream, { body, contentEncoding }: Arrival, metadata: IncomingHttpHeaders): void {
  const headers = {
    ...metadata,
    "content-type": CONTENT_TYPES.protobuf,
    ...(contentEncoding && { "content-encoding": contentEncoding }),
  };
  tee
    .request("POST", tee.url.pathname + tee.url.search, headers)
    .on("response", (response) => response.resume())
    .on("error", () => undefined)
    .end(Buffer.from(body));
}

/** The agent waits for the answer, and takes any other than an empty 200 as something to show or to obey. */
async function takeHook(
  request: IncomingMessage,
  response: ServerResponse,
  harness: string,
  record: Take,
  guard?: Guard,
): Promise<void> {
  const meta = { kind: "hook", harness, at: Date.now() } as const;
  const copy = new BodyCopy();
  const body = await readBody(request, undefined, copy);
  const answer = body && guard?.(harness, body);
  await record(body ? { meta, body } : tooLarge({ meta, body: copy.head }));
  // To be answered while still sending is an error to some clients.
  if (!body) await finished(request).catch(() => undefined);
  const reply = answer && (await answer());
  if (reply) response.setHeader("content-type", CONTENT_TYPES.json);
  response.end(reply && JSON.stringify(reply));
}

export async function startReceiver(port: Port, record: Take, tees: Tees = {}, guard?: Guard): Promise<Service> {
  const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
    if (isFromWebPage(request)) return refuse(response, 403, WEB_PAGE_REFUSAL);
    const path = request.url?.split("?")[0];
    const signal = SIGNALS.find((name) => path === `/v1/${name}`);
    const harness = HOOK_SENDERS.find((name) => path === `/hooks/${name}`);
    if (!signal && !harness) return refuse(response, 404, NO_SUCH_PATH);
    if (request.method !== "POST") return refuse(response, 405, "Only POST is allowed.");
    if (signal) takeExport(request, response, signal, record, tees[signal]);
    else if (harness) takeHook(request, response, harness, record, guard);
  });
  const grpc = grpcServer((signal, arrival, metadata) => {
    const tee = tees[signal];
    if (tee && arrival.meta.kind === "otlp") postTo(tee, arrival, metadata);
    return inTime(record(arrival));
  });
  const { url, close } = await listenForBoth(port, server, grpc);
  return {
    url,
    close() {
      close();
      for (const tee of Object.values(tees)) tee.close();
    },
  };
}
