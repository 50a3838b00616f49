// One port for HTTP/1 and for HTTP/2 without TLS, whose clients open with a fixed preface.

import type { EventEmitter } from "node:events";
import { createServer, type Socket } from "node:net";
import { listen, type Port } from "../http/loopback";
import type { Service } from "../proxy";

/** No HTTP/1 method starts like it. */
const PREFACE_START = "PRI";

export async function listenForBoth(port: Port, http1: EventEmitter, http2: EventEmitter): Promise<Service> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket)).on("error", () => undefined);
    socket.on("readable", function sort() {
      const start: Buffer | null = socket.read(PREFACE_START.length);
      if (!start) return;
      socket.off("readable", sort);
      if (start.length < PREFACE_START.length) return socket.destroy();
      socket.unshift(start);
      const isHttp2 = start.toString("latin1") === PREFACE_START;
      // As on an HTTP/1 server's own sockets: it answers a client that has finished sending.
      socket.allowHalfOpen = !isHttp2;
      (isHttp2 ? http2 : http1).emit("connection", socket);
    });
  });
  return {
    url: await listen(server, port),
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
