// Passes one request on and its response back, chunk by chunk and unchanged, keeping a copy of both.

import { randomBytes } from "node:crypto";
import type { ClientRequest, IncomingMessage, ServerResponse } from "node:http";
import type { ExchangeMeta, HeaderList } from "../../core/model/evidence";
import { PROTOCOLS } from "../../core/protocols/wire/protocols";
import { errorMessage } from "../../core/util/text";
import { BodyCopy } from "../http/body-copy";
import type { Target } from "../http/routes";
import { addressDigest, type Upstream } from "../http/upstream";
import { maskQuery, maskRequestHeaders, maskResponseHeaders } from "./headers";

export interface Exchange {
  meta: ExchangeMeta;
  body: Uint8Array<ArrayBuffer>;
  reply: Uint8Array<ArrayBuffer>;
}

/** These describe one connection, not the message. */
const HOP_BY_HOP = /^(host|connection|keep-alive|proxy-connection|proxy-authorization|upgrade|expect)$/i;

export function pairs(raw: string[]): HeaderList {
  const headers: HeaderList = [];
  for (let index = 0; index < raw.length; index += 2) headers.push([raw[index] ?? "", raw[index + 1] ?? ""]);
  return headers;
}

/** A header that came more than once goes on under its first spelling. */
function passedOn(headers: HeaderList): Record<string, string | string[]> {
  const passed: Record<string, string | string[]> = Object.create(null);
  const spellings = new Map<string, string>();
  for (const [name, value] of headers) {
    if (HOP_BY_HOP.test(name)) continue;
    const key = name.toLowerCase();
    const first = spellings.get(key);
    if (first === undefined) spellings.set(key, name);
    passed[first ?? name] = first === undefined ? value : [passed[first] ?? [], value].flat();
  }
  return passed;
}

/** In the provider's own format, so that clients show the message and try again. */
export function sendError(response: ServerResponse, status: number, message: string): void {
  const type = status === 403 ? "permission_error" : "api_error";
  response.writeHead(status, { "content-type": "application/json" });
  response.end(JSON.stringify({ type: "error", error: { type, message } }));
}

function unreachable(upstream: Upstream, error: unknown): string {
  const cause = errorMessage(error);
  const advice = /certificate/i.test(cause) ? " Start Reins with your network's CA in NODE_EXTRA_CA_CERTS." : "";
  return `Reins could not reach ${upstream.url.origin}: ${cause}.${advice}`;
}

/** A redirect within the upstream's origin stays within the proxy's. A client drops its key on the way to another. */
function redirection(location: string, { upstream, path, pathFor }: Target): string {
  const from = upstream.url.origin + path;
  const to = URL.canParse(location, from) ? new URL(location, from) : undefined;
  if (!pathFor || to?.origin !== upstream.url.origin) return location;
  // Two slashes would start a host.
  return pathFor(to.pathname + to.search + to.hash).replace(/^(?=\/\/)/, "/.");
}

/** Calls `onEnd` once, however it ends, with a function that makes the record. Returns a function that ends the record early, for a shutdown. */
export function relay(
  request: IncomingMessage,
  response: ServerResponse,
  target: Target,
  onEnd: (record: () => Exchange) => void,
): () => void {
  const startedAt = Date.now();
  const { base, path } = target.recorded ?? { base: target.upstream.url, path: request.url ?? "/" };
  const requestHeaders = pairs(request.rawHeaders);
  const [body, reply] = [new BodyCopy(), new BodyCopy()];
  let answer: IncomingMessage | undefined;
  let firstByteAt: number | undefined;
  let ownHeaders: HeaderList = [];
  let [ended, hasFailed] = [false, false];

  const finish = (end: ExchangeMeta["end"], error?: string): void => {
    if (ended) return;
    ended = true;
    const [answered, endedAt] = [answer, Date.now()];
    onEnd(() => ({
      meta: {
        kind: "exchange",
        upstream: { origin: base.origin, digest: addressDigest(base) },
        method: request.method ?? "GET",
        path: maskQuery(path),
        requestHeaders: maskRequestHeaders(requestHeaders),
        status: answered?.statusCode,
        responseHeaders: answered ? maskResponseHeaders(pairs(answered.rawHeaders)) : ownHeaders,
        startedAt,
        firstByteAt: answered && firstByteAt,
        endedAt,
        end,
        error,
        oversized: body.isOversized || reply.isOversized || undefined,
      },
      body: body.bytes(),
      reply: reply.bytes(),
    }));
  };

  const fail = (error: unknown): void => {
    if (hasFailed || response.closed) return;
    hasFailed = true;
    if (answer) {
      if (answer.complete) return;
      finish("upstream_closed", errorMessage(error));
      // Ending the socket, unlike destroying it, first delivers what the upstream did send.
      response.flushHeaders();
      response.socket?.end();
      return;
    }
    const giveUp = (): void => {
      // The client's own records of this attempt will bear the id, and so join this one.
      const id = `reins_${randomBytes(8).toString("hex")}`;
      ownHeaders = [...new Map(PROTOCOLS.map(({ requestIdHeader }) => [requestIdHeader, id]))];
      for (const [name, value] of ownHeaders) response.setHeader(name, value);
      finish("unreachable", errorMessage(error));
      sendError(response, 502, unreachable(target.upstream, error));
    };
    // The record needs the whole request, which says whose it is.
    if (request.readableEnded) giveUp();
    else request.unpipe().once("end", giveUp).resume();
  };

  let forwarded: ClientRequest | undefined;
  try {
    forwarded = target.upstream.request(request.method, target.path, passedOn(requestHeaders));
    request.pipe(forwarded);
  } catch (error) {
    fail(error);
  }
  request.on("data", body.add);
  forwarded?.on("error", fail).once("response", (incoming) => {
    answer = incoming;
    firstByteAt = Date.now();
    response.sendDate = false;
    response.writeHead(
      incoming.statusCode ?? 502,
      incoming.statusMessage,
      passedOn(
        pairs(incoming.rawHeaders).map(([name, value]) => [
          name,
          /^location$/i.test(name) ? redirection(value, target) : value,
        ]),
      ),
    );
    incoming.pipe(response);
    incoming.on("data", reply.add).on("error", fail);
    // Headers go out with the first chunk, unless a silence comes first.
    setImmediate(() => incoming.readableDidRead || response.writableEnded || response.flushHeaders());
  });
  response.once("close", () => {
    finish(answer?.complete ? "complete" : "client_closed");
    if (!answer?.complete || !request.complete) forwarded?.destroy();
  });
  return () => finish("unfinished");
}
