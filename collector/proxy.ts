import { createServer } from "node:http";
import { isFromWebPage, listen, type Port, stop, WEB_PAGE_REFUSAL } from "./http/loopback";
import { type Exchange, relay, sendError } from "./http/relay";
import type { Upstream } from "./http/upstream";

export interface Service {
  url: string;
  close(): void;
}

/** The request's path under the upstream's own, with the queries of both. */
function pathAt({ pathname, search }: URL, path: string): string {
  const joined = pathname.replace(/\/+$/, "") + path;
  return search ? `${joined}${path.includes("?") ? "&" : "?"}${search.slice(1)}` : joined;
}

export async function startProxy(
  port: Port,
  upstream: Upstream,
  record: (exchange: Exchange) => void,
): Promise<Service> {
  const underWay = new Set<() => void>();
  // The client decides how long to wait and when to hang up, as it would without a proxy.
  const server = createServer(
    { requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: 256 * 1024 },
    (request, response) => {
      if (isFromWebPage(request)) return sendError(response, 403, WEB_PAGE_REFUSAL);
      const path = pathAt(upstream.url, request.url ?? "/");
      const cutShort = relay(request, response, { upstream, path }, record);
      underWay.add(cutShort);
      response.once("close", () => underWay.delete(cutShort));
    },
  );
  return {
    url: await listen(server, port),
    close() {
      for (const cutShort of underWay) cutShort();
      stop(server);
      upstream.close();
    },
  };
}
