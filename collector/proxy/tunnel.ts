// Requests that ask to leave HTTP for another protocol.

import { type IncomingMessage, type Server, STATUS_CODES } from "node:http";
import { type Duplex, pipeline } from "node:stream";
import { errorMessage } from "../../core/util/text";
import type { Upstream } from "../http/upstream";

function headOf(line: string, rawHeaders: string[], leftOut?: RegExp): Buffer {
  const headers = rawHeaders.flatMap((name, index) =>
    index % 2 === 0 && !leftOut?.test(name) ? `${name}: ${rawHeaders[index + 1]}` : [],
  );
  return Buffer.from([line, ...headers, "", ""].join("\r\n"), "latin1");
}

export function refuseUpgrade(socket: Duplex, status: number, message: string): void {
  const headers = ["connection", "close", "content-length", String(Buffer.byteLength(message))];
  socket.end(Buffer.concat([headOf(`HTTP/1.1 ${status} ${STATUS_CODES[status]}`, headers), Buffer.from(message)]));
}

/** An offer such as h2c may be passed over, so the request is read again without it. */
export function ignoreUpgrade(server: Server, request: IncomingMessage, socket: Duplex, rest: Buffer): void {
  const head = headOf(
    `${request.method} ${request.url} HTTP/${request.httpVersion}`,
    request.rawHeaders,
    /^(upgrade|http2-settings)$/i,
  );
  socket.unshift(Buffer.concat([head, rest]));
  server.emit("connection", socket);
}

/** Joins a WebSocket to the upstream's. Its frames are not recorded. */
export function tunnel(
  request: IncomingMessage,
  socket: Duplex,
  rest: Buffer,
  target: { upstream: Upstream; path: string },
): void {
  const { host: _host, ...headers } = request.headers;
  const statusLine = ({ statusCode, statusMessage }: IncomingMessage): string =>
    `HTTP/1.1 ${statusCode} ${statusMessage}`;
  const forwarded = target.upstream.request(request.method, target.path, headers);
  forwarded.on("error", (error) =>
    refuseUpgrade(socket, 502, `Reins could not reach the upstream: ${errorMessage(error)}`),
  );
  forwarded.on("response", (answer) => {
    socket.write(
      headOf(`${statusLine(answer)}\r\nconnection: close`, answer.rawHeaders, /^(connection|transfer-encoding)$/i),
    );
    pipeline(answer, socket, () => undefined);
  });
  forwarded.on("upgrade", (answer, far, early) => {
    far.setTimeout(0);
    socket.write(Buffer.concat([headOf(statusLine(answer), answer.rawHeaders), early]));
    far.write(rest);
    pipeline(socket, far, socket, () => undefined);
  });
  socket.once("close", () => forwarded.destroy());
  forwarded.end();
}
