import type { EventEmitter } from "node:events";
import { createServer } from "node:http";
import type { HeaderList } from "../../core/model/evidence";
import { PROTOCOLS } from "../../core/protocols/wire/protocols";
import { isFromWebPage, listen, type Port, stop, WEB_PAGE_REFUSAL } from "../http/loopback";
import type { Router } from "../http/routes";
import { Lull } from "./lull";
import { type Exchange, pairs, relay, sendError } from "./relay";
import { ignoreUpgrade, refuseUpgrade, tunnel } from "./tunnel";

export interface Service {
  url: string;
  close(): void;
}

export interface ProxyService extends Service {
  /** Records the responses that are under way as far as they have come. They go on all the same. */
  endRecords(): void;
}

/** Marks the requests of an experiment, which belong to no session. */
export const UNRECORDED = "x-reins-unrecorded";

const NO_SUCH_UPSTREAM =
  "Reins has no upstream at this address. Name one with --upstream NAME=URL. If its path may hold a key, put that path in your base URL too.";

/** `expect` is told of each model request once it is sent, so that it delays none. */
export async function startProxy(
  port: Port,
  targetOf: Router,
  record: (exchange: Exchange) => void,
  expect?: (headers: HeaderList) => () => void,
): Promise<ProxyService> {
  const underWay = new Set<() => void>();
  const lull = new Lull();
  const untilClosed = (stream: EventEmitter, cutShort: () => void): void => {
    underWay.add(cutShort);
    stream.once("close", () => underWay.delete(cutShort));
  };
  // The client decides how long to wait and when to hang up, as it would without a proxy.
  const server = createServer(
    { requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: 256 * 1024 },
    (request, response) => {
      if (isFromWebPage(request)) return sendError(response, 403, WEB_PAGE_REFUSAL);
      const target = targetOf(request.url ?? "/");
      if (!target) return sendError(response, 404, NO_SUCH_UPSTREAM);
      const isRecorded = !request.headers[UNRECORDED];
      const isForModel = isRecorded && request.method === "POST" && PROTOCOLS.some(({ isOwn }) => isOwn(target.path));
      let arrived: (() => void) | undefined;
      const sent = (): void => {
        arrived = expect?.(pairs(request.rawHeaders));
      };
      const onEnd = (exchange: () => Exchange): void => {
        request.off("end", sent);
        lull.add(() => {
          arrived?.();
          if (isRecorded) record(exchange());
        });
      };
      lull.disturb();
      untilClosed(response, relay(request, response, target, onEnd));
      if (isForModel) request.once("end", sent);
    },
  );
  server.on("upgrade", (request, socket, rest) => {
    if (request.headers.upgrade?.toLowerCase() !== "websocket") return ignoreUpgrade(server, request, socket, rest);
    socket.on("error", () => socket.destroy());
    untilClosed(socket, () => socket.destroy());
    const target = targetOf(request.url ?? "/");
    if (isFromWebPage(request)) refuseUpgrade(socket, 403, WEB_PAGE_REFUSAL);
    else if (!target) refuseUpgrade(socket, 404, NO_SUCH_UPSTREAM);
    // At this status a client falls back to HTTP at once, where each request has the whole conversation.
    else if (PROTOCOLS.some(({ isOwn }) => isOwn(target.path)))
      refuseUpgrade(socket, 426, "Reins records this over HTTP.");
    else tunnel(request, socket, rest, target);
  });
  const endRecords = (): void => {
    for (const cutShort of underWay) cutShort();
    lull.end();
  };
  return {
    url: await listen(server, port),
    endRecords,
    close() {
      endRecords();
      stop(server);
    },
  };
}
