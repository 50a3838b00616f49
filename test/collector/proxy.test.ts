import { once } from "node:events";
import { request } from "node:http";
import { gzipSync } from "node:zlib";
import { expect } from "vitest";
import { byName } from "../../collector/http/routes";
import { connectUpstream } from "../../collector/http/upstream";
import { startProxy } from "../../collector/proxy";
import { MAX_BODY_BYTES } from "../../core/protocols/wire/encoding";
import { openStore } from "../../db/store/open";
import { requestBody, SESSION } from "../support/evidence";
import { closedAfter, posixTest, test } from "../support/fixtures";
import { freeAddress, listening, recordingServer, send } from "../support/http";
import { eventStream, modelMessage, say, scriptedModel } from "../support/model";
import { corporateProxy, withTls } from "../support/network";
import { seededBytes } from "../support/random";

async function proxyTo(upstream, suffix = "") {
  const { url } = await closedAfter(upstream);
  const recorded = [];
  const proxy = await closedAfter(
    startProxy(
      { number: 0, name: "proxy" },
      byName(new Map([["", connectUpstream(new URL(url + suffix))]])),
      (exchange) => recorded.push(exchange),
    ),
  );
  const first = async () => {
    await expect.poll(() => recorded.length).toBe(1);
    return recorded[0];
  };
  return { ...proxy, recorded, first };
}

const HELLO = requestBody([{ role: "user", content: "Hello" }]);
const ask = (proxy, body = HELLO, headers = {}) =>
  send(`${proxy}/v1/messages`, { headers: { "x-claude-code-session-id": SESSION, ...headers }, body });

test.for(["POST", "PUT", "PATCH"])("%s passes any bytes, status and headers both ways", async (method) => {
  const [body, reply] = [seededBytes(1, 300_000), seededBytes(2, 200_000)];
  const upstream = await recordingServer((_seen, response) =>
    response.writeHead(429, { "set-cookie": ["a=1", "b=2"], "retry-after": "3" }).end(reply),
  );
  const proxy = await proxyTo(upstream, "/team/?tenant=7");
  const got = await send(`${proxy.url}/any//path%20x?beta=true`, { method, headers: { "x-custom": "kept" }, body });
  expect(got).toMatchObject({ status: 429, headers: { "set-cookie": ["a=1", "b=2"], "retry-after": "3" } });
  expect(upstream.requests).toMatchObject([
    {
      method,
      url: "/team/any//path%20x?beta=true&tenant=7",
      headers: { "x-custom": "kept", host: `127.0.0.1:${upstream.port}` },
    },
  ]);
  const kept = await proxy.first();
  expect([
    got.bytes.equals(reply),
    upstream.requests[0].body.equals(body),
    body.equals(kept.body),
    reply.equals(kept.reply),
  ]).toEqual([true, true, true, true]);
});

test.for(["GET", "HEAD", "DELETE"])("%s passes with no body", async (method) => {
  const upstream = await recordingServer((_seen, response) => response.writeHead(204).end());
  const proxy = await proxyTo(upstream);
  expect((await send(`${proxy.url}/api/hello`, { method })).status).toBe(204);
  expect(Object.keys(upstream.requests[0].headers)).toEqual(["host", "connection"]);
});

test("each chunk is passed on before the next exists, in both directions, and headers before any", async () => {
  const echo = listening((incoming, response) => {
    response.flushHeaders();
    incoming.once("data", () => incoming.pipe(response));
  });
  const sent = request((await proxyTo(echo)).url, { method: "POST" });
  sent.write("open");
  const [response] = await once(sent, "response");
  for (const word of ["one", "two"]) {
    sent.write(word);
    expect(String((await once(response, "data"))[0])).toBe(word);
  }
  sent.end();
  await once(response, "end");
});

test("a client that hangs up ends the upstream request", async () => {
  const upstream = await listening((_request, response) => response.write("partial"));
  const proxy = await proxyTo(upstream);
  const arrival = once(upstream.server, "request");
  const sent = request(proxy.url, { method: "POST" }).end("x");
  await once((await once(sent, "response"))[0], "data");
  const closed = once((await arrival)[1], "close");
  sent.destroy();
  await closed;
  const { meta, reply } = await proxy.first();
  expect([meta.end, Buffer.from(reply).toString()]).toEqual(["client_closed", "partial"]);
});

test("an upstream that breaks off is not made to look complete", async () => {
  const proxy = await proxyTo(
    recordingServer((_seen, response) => response.write("partial", () => response.socket.destroy())),
  );
  expect(await ask(proxy.url)).toMatchObject({ text: "partial", complete: false });
  expect((await proxy.first()).meta.end).toBe("upstream_closed");
});

test("an unreachable upstream gives an error that names the cause", async () => {
  const gone = await freeAddress();
  const proxy = await proxyTo({ ...gone, close() {} });
  const got = await ask(proxy.url);
  expect([got.status, JSON.parse(got.text).error.message]).toEqual([
    502,
    expect.stringMatching(/could not reach .*ECONNREFUSED/),
  ]);
  expect(Buffer.from((await proxy.first()).body).toString()).toBe(HELLO);
});

test("a response that is under way at shutdown is recorded as far as it came", async () => {
  const proxy = await proxyTo(listening((_request, response) => response.write("so far")));
  const [response] = await once(request(proxy.url).end(), "response");
  await once(
    response.on("error", () => {}),
    "data",
  );
  proxy.close();
  expect(proxy.recorded.map(({ meta, reply }) => [meta.end, Buffer.from(reply).toString()])).toEqual([
    ["unfinished", "so far"],
  ]);
});

test("credentials reach the upstream but not the record", async () => {
  const upstream = await recordingServer((_seen, response) =>
    response.writeHead(200, { "set-cookie": "s=hush4" }).end(),
  );
  const proxy = await proxyTo(upstream);
  await send(`${proxy.url}/v1/x?key=hush1&beta=true`, {
    headers: { authorization: "Bearer hush2", "x-odd-gateway": "hush3" },
  });
  expect(upstream.requests[0]).toMatchObject({
    url: "/v1/x?key=hush1&beta=true",
    headers: { authorization: "Bearer hush2" },
  });
  const { meta } = await proxy.first();
  expect(meta.path).toBe("/v1/x?key=[masked]&beta=true");
  expect(JSON.stringify(meta)).not.toContain("hush");
});

test.for([{ origin: "https://site.example" }, { "sec-fetch-site": "cross-site" }, { host: "site.example" }])(
  "a request with %o is refused",
  async (headers) => {
    const upstream = await recordingServer();
    expect((await ask((await proxyTo(upstream)).url, HELLO, headers)).status).toBe(403);
    expect(upstream.requests).toEqual([]);
  },
);

test("a body too large to keep still passes", async () => {
  const upstream = await recordingServer();
  const proxy = await proxyTo(upstream);
  await ask(proxy.url, Buffer.alloc(MAX_BODY_BYTES + 1));
  expect(upstream.requests[0].body.length).toBe(MAX_BODY_BYTES + 1);
  expect((await proxy.first()).meta.oversized).toBe(true);
});

test("compressed bodies pass as they are, and are understood", async ({ sandbox }) => {
  const reply = gzipSync(eventStream(modelMessage(1, [say("你好")])));
  const headers = { "content-encoding": "gzip", "content-type": "text/event-stream", "request-id": "req_1" };
  const upstream = await closedAfter(recordingServer((_seen, response) => response.writeHead(200, headers).end(reply)));
  const server = await sandbox.serve(["--upstream", upstream.url]);
  expect((await ask(server.proxy, gzipSync(HELLO), { "content-encoding": "gzip" })).bytes).toEqual(reply);
  await server.stop();
  expect(await sandbox.onlySession()).toMatchObject({ title: "Hello", rounds: [{ text: "你好" }] });
  expect((await sandbox.reins(["context", "req_1", "--raw"])).bytes).toEqual(gzipSync(HELLO));
});

test("a locked database holds up no request, and loses none", async ({ sandbox }) => {
  const model = await closedAfter(scriptedModel([[say("Hi.")]]));
  const server = await sandbox.serve(["--upstream", model.url]);
  const { $client: other } = openStore(sandbox.data);
  other.exec("begin immediate");
  expect((await ask(server.proxy)).text).toContain("Hi.");
  other.close();
  await server.stop();
  expect((await sandbox.onlySession()).rounds).toMatchObject([{ id: "req_1" }]);
});

posixTest("an https upstream is reached through HTTPS_PROXY", async ({ sandbox }) => {
  const echo = await closedAfter(listening((incoming, response) => response.end(incoming.headers.host)));
  const { port, authority } = await withTls(sandbox, echo, ["model.test"]);
  const corporate = await corporateProxy(port);
  const server = await sandbox.serve(["--upstream", "https://model.test"], {
    HTTPS_PROXY: corporate.url,
    NODE_EXTRA_CA_CERTS: authority,
  });
  expect([(await ask(server.proxy)).text, (await ask(server.proxy)).text]).toEqual(["model.test", "model.test"]);
  expect(corporate.tunnels).toEqual(["model.test:443"]);
});
