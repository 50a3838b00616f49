// A network on loopback: servers with a certificate of their own, and a corporate proxy that leads nowhere else.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { connect } from "node:net";
import { join } from "node:path";
import { closedAfter } from "./fixtures";
import { listening } from "./http";

/** Puts TLS in front of a server. `authority` is the file that makes a client trust it. */
export async function withTls(sandbox, { server }, hosts = []) {
  const [authorityKey, authority, key, cert] = ["ca-key", "ca", "key", "cert"].map((name) =>
    join(sandbox.root, `${name}.pem`),
  );
  const make = (...args) =>
    execFileSync(
      "openssl",
      ["req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-nodes", ...args],
      {
        stdio: "ignore",
      },
    );
  make("-keyout", authorityKey, "-out", authority, "-subj", "/CN=Test authority");
  const names = ["IP:127.0.0.1", ...hosts.map((host) => `DNS:${host}`)].join();
  const extensions = ["-addext", `subjectAltName=${names}`, "-addext", "basicConstraints=critical,CA:FALSE"];
  make("-keyout", key, "-out", cert, "-subj", "/CN=Test", "-CA", authority, "-CAkey", authorityKey, ...extensions);
  const tls = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (request, response) =>
    server.emit("request", request, response),
  );
  const { port } = await closedAfter(listening(undefined, tls));
  return { url: `https://127.0.0.1:${port}`, port, authority };
}

/** Every tunnel ends at that port. `plain` has the requests that it was asked to pass on in the clear. */
export async function corporateProxy(port) {
  const [tunnels, plain] = [[], []];
  const proxy = await closedAfter(
    listening(({ url }, response) => {
      plain.push(url);
      response.writeHead(502).end();
    }),
  );
  proxy.server.on("connect", ({ url }, socket) => {
    tunnels.push(url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket
      .on("error", () => {})
      .pipe(connect(port, "127.0.0.1"))
      .on("error", () => {})
      .pipe(socket);
  });
  return { url: proxy.url, tunnels, plain };
}
