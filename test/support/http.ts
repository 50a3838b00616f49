import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";

/** A server on loopback. */
export async function listening(handler, server = createServer(handler)) {
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}`, port: server.address().port, server, close };
}

/** It is below the range that the system hands out, so no other test is given it meanwhile. */
export async function freeAddress() {
  const [server, port] = [createServer(), 20_000 + Math.floor(Math.random() * 10_000)];
  const isFree = await once(server.listen(port, "127.0.0.1"), "listening").catch(() => false);
  if (!isFree) return freeAddress();
  await once(server.close(), "close");
  return { url: `http://127.0.0.1:${port}`, port };
}

/** Unlike fetch, this adds no headers and decodes nothing. A response that breaks off is returned as far as it came. */
export function send(url, { method = "POST", headers = {}, body = undefined, agent = undefined } = {}) {
  return new Promise((resolve, reject) => {
    const sent = request(url, { method, headers, agent }, (response) => {
      const chunks = [];
      response.on("data", (chunk) => chunks.push(chunk)).on("error", () => {});
      response.on("close", () => {
        const bytes = Buffer.concat(chunks);
        resolve({
          status: response.statusCode,
          headers: response.headers,
          bytes,
          text: bytes.toString(),
          complete: response.complete,
        });
      });
    });
    sent.on("error", reject).end(body);
  });
}

export function postJson(url, value, headers = {}) {
  return send(url, { headers: { "content-type": "application/json", ...headers }, body: JSON.stringify(value) });
}

/** A server that keeps what it is sent. */
export async function recordingServer(answer = (_request, response) => response.end("{}")) {
  const requests = [];
  const server = await listening(async (incoming, response) => {
    const seen = {
      method: incoming.method,
      url: incoming.url,
      headers: incoming.headers,
      body: await buffer(incoming).catch(() => undefined),
    };
    requests.push(seen);
    answer(seen, response);
  });
  return { ...server, requests };
}
