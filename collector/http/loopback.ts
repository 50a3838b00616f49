import { once } from "node:events";
import type { IncomingMessage, Server } from "node:http";
import type { Server as SocketServer } from "node:net";
import { errorMessage } from "../../core/util/text";

const LOOPBACK_HOST = /^(localhost|127\.\d+\.\d+\.\d+|\[::1\])(:\d+)?$/i;

/** A site can point its own name at this machine, and the browser then names that site in Host. */
export function isLoopbackHost(host: string | undefined): boolean {
  return LOOPBACK_HOST.test(host ?? "");
}

/** Browsers add these headers, and pages cannot remove them. */
export function isFromWebPage({ headers }: Pick<IncomingMessage, "headers">): boolean {
  return headers.origin !== undefined || headers["sec-fetch-site"] !== undefined || !isLoopbackHost(headers.host);
}

export const WEB_PAGE_REFUSAL = "Reins takes no requests from web pages, and only those addressed to localhost.";

export interface Port {
  number: number;
  /** What listens there, and the flag that moves it. */
  name: string;
  flag?: string;
}

/** Returns the server's URL. */
export async function listen(server: SocketServer, { number, name, flag }: Port): Promise<string> {
  try {
    await once(server.listen(number, "127.0.0.1"), "listening");
  } catch (error) {
    const cause = errorMessage(error).includes("EADDRINUSE") ? "it is already in use" : errorMessage(error);
    throw new Error(
      `The ${name} cannot listen on port ${number}: ${cause}.${flag ? ` Choose another with ${flag}.` : ""}`,
    );
  }
  const address = server.address();
  return `http://127.0.0.1:${typeof address === "object" ? address?.port : number}`;
}

export function stop(server: Server): void {
  server.close();
  server.closeAllConnections();
}
