import { once } from "node:events";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { request } from "node:http";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { expect } from "vitest";
import { isPlainPath } from "../../collector/http/routes";
import { orphansSince } from "../../collector/run/leftovers";
import { isAlive } from "../../collector/system/processes";
import { closedAfter, posixTest, test } from "../support/fixtures";
import { listening, postJson, recordingServer, send } from "../support/http";
import { say } from "../support/model";
import { anyProtocolModel } from "../support/openai";
import { storedEvidence, storedText } from "../support/stored";

const ASK = { model: "gpt-4o", messages: [{ role: "user", content: "Hello" }] };
const WEBSOCKET = { connection: "Upgrade", upgrade: "websocket" };

test("one server fronts several upstreams, and keeps what it cannot read", async ({ sandbox }) => {
  const [usual, local] = await Promise.all([recordingServer(), anyProtocolModel([[say("Hi")]])].map(closedAfter));
  const { proxy, stop } = await sandbox.serve([
    "--no-watch",
    "--upstream",
    usual.url,
    "--upstream",
    `local=${local.url}/v1`,
  ]);
  await postJson(`${proxy}/to/local/chat/completions`, ASK);
  // Java's client offers HTTP/2 with each request.
  const offer = { connection: "Upgrade, HTTP2-Settings", upgrade: "h2c", "http2-settings": "AAMAAABk" };
  expect((await postJson(`${proxy}/v1beta/models/m:generateContent`, { contents: ["苹果"] }, offer)).text).toBe("{}");
  expect((await postJson(`${proxy}/to/other/chat/completions`, ASK)).status).toBe(404);
  await stop();
  expect(local.requests.map(({ url }) => url)).toEqual(["/v1/chat/completions"]);
  expect(usual.requests.map(({ url, body }) => [url, String(body)])).toEqual([
    ["/v1beta/models/m:generateContent", '{"contents":["苹果"]}'],
  ]);
  expect((await sandbox.onlySession()).rounds).toMatchObject([{ text: "Hi" }]);
  const [unread] = (await sandbox.json("doctor")).unread;
  expect(unread).toMatchObject({ method: "POST", path: "/v1beta/models/m:generateContent", status: 200 });
  expect((await sandbox.reins(["context", unread.id, "--raw"])).stdout).toBe('{"contents":["苹果"]}');
});

test("a model's WebSocket is refused so that the client falls back, and any other passes", async ({ sandbox }) => {
  const upstream = await closedAfter(listening());
  upstream.server.on("upgrade", (_request, socket) => {
    socket.write("HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n");
    socket.pipe(socket);
  });
  const { proxy } = await sandbox.serve(["--no-watch", "--upstream", upstream.url]);
  expect((await send(`${proxy}/v1/responses`, { method: "GET", headers: WEBSOCKET })).status).toBe(426);
  const [, socket] = await once(request(`${proxy}/v1/realtime`, { headers: WEBSOCKET }).end(), "upgrade");
  socket.write("frame");
  expect(String(await once(socket, "data"))).toBe("frame");
  socket.destroy();
});

const AGENT = `
for (const content of ["One", "Two"])
  await fetch(process.env.OPENAI_BASE_URL + "/responses", { method: "POST", body: JSON.stringify({ model: "gpt-4o", input: content }) });`;

test("any program's requests under one run are one session", async ({ sandbox }) => {
  const model = await closedAfter(anyProtocolModel([[say("1")], [say("2")]]));
  await sandbox.reins(["run", "--", process.execPath, sandbox.write("agent.mjs", AGENT)], {
    env: { OPENAI_BASE_URL: `${model.url}/v1` },
  });
  expect(model.requests.map(({ url }) => url)).toEqual(["/v1/responses", "/v1/responses"]);
  expect(await sandbox.onlySession()).toMatchObject({ turns: [{ prompt: "One" }, { prompt: "Two" }] });
});

test("a run takes neither an address in .env nor a telemetry endpoint from its program", async ({ sandbox }) => {
  const seen = async (env) =>
    JSON.parse(
      (await sandbox.reins(["run", "--", process.execPath, "-p", "JSON.stringify(process.env)"], { env })).stdout,
    );
  expect(await seen({})).toMatchObject({
    OPENAI_BASE_URL: expect.stringMatching(/^http:\/\/127\.0\.0\.1:\d{4,}$/),
    OTEL_EXPORTER_OTLP_ENDPOINT: expect.stringContaining("127.0.0.1"),
    OTEL_TRACES_EXPORTER: "otlp",
  });
  sandbox.write("shop/.env", "\ufeff# Ours\r\nOPENAI_BASE_URL=http://127.0.0.1:9/v1\r\n");
  const own = await seen({ OPENAI_BASE_URL: undefined, OTEL_EXPORTER_OTLP_ENDPOINT: "http://127.0.0.1:9" });
  expect([own.OPENAI_BASE_URL, own.OTEL_EXPORTER_OTLP_ENDPOINT, own.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT]).toEqual([
    undefined,
    "http://127.0.0.1:9",
    undefined,
  ]);
});

test("--upstream puts the proxy before an address that the program would load itself", async ({ sandbox }) => {
  const model = await closedAfter(anyProtocolModel([[say("1")], [say("2")]]));
  const words = [
    "run",
    "--upstream",
    `openai=${model.url}/v1`,
    "--",
    process.execPath,
    sandbox.write("agent.mjs", AGENT),
  ];
  await sandbox.reins(words, { env: { OPENAI_BASE_URL: undefined } });
  expect((await sandbox.onlySession()).rounds).toMatchObject([{ text: "1", fidelity: "exact" }, { text: "2" }]);
});

test("a password in the address goes with the user's requests only, and is not stored", async ({ sandbox }) => {
  const gateway = await closedAfter(anyProtocolModel([]));
  sandbox.env.ANTHROPIC_BASE_URL = `${gateway.url.replace("//", "//ann:open%40sesame@")}/team`;
  const server = await sandbox.serve(["--no-watch"]);
  const { env } = await sandbox.json("env", "--proxy");
  const { origin, pathname } = new URL(env.ANTHROPIC_BASE_URL);
  for (const base of [env.ANTHROPIC_BASE_URL, origin + pathname, origin]) await postJson(`${base}/v1/messages`, ASK);
  const { stderr } = await server.stop();
  expect(gateway.requests.map(({ url, headers }) => [url, headers.authorization])).toEqual([
    ["/team/v1/messages", `Basic ${btoa("ann:open@sesame")}`],
    ["/team/v1/messages", undefined],
    ["/team/v1/messages", undefined],
  ]);
  const kept = [storedText(sandbox), stderr, readFileSync(join(sandbox.data, "reins.db"), "latin1")].join();
  expect(kept).not.toMatch(new RegExp(`sesame|${btoa("ann:open@sesame")}`));
});

test("the address from env --proxy never leads to another upstream", async ({ sandbox }) => {
  const [own, other] = await Promise.all([recordingServer(), recordingServer()].map(closedAfter));
  sandbox.env.ANTHROPIC_BASE_URL = own.url;
  const first = await sandbox.serve(["--no-watch"]);
  const { env } = await sandbox.json("env", "--proxy");
  await first.stop();
  await sandbox.serve(["--no-watch", "--upstream", other.url, "--proxy-port", new URL(first.proxy).port]);
  expect((await postJson(`${env.ANTHROPIC_BASE_URL}/v1/messages`, ASK)).status).toBe(404);
  expect(await sandbox.reins(["env", "--proxy"])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining(own.url),
  });
  const { stdout, stderr } = await sandbox.reins(["env"]);
  expect([stdout.includes("BASE_URL"), stderr.includes(other.url), other.requests]).toEqual([false, true, []]);
});

test.for(["SIGTERM", "SIGKILL"])(
  "a second server hides the first neither while it runs nor after %s",
  async (signal, { sandbox }) => {
    const [first, second] = [await sandbox.serve(["--no-watch"]), await sandbox.serve(["--no-watch"])];
    const found = async () => (await sandbox.json("env")).env.OTEL_EXPORTER_OTLP_ENDPOINT;
    expect(await found()).toBe(first.otlp);
    process.kill(second.pid, signal);
    await second.stop();
    expect(await found()).toBe(first.otlp);
    expect((await sandbox.reins(["doctor"])).stdout).toContain(first.dashboard);
  },
);

const SDK_LIKE = `
const base = process.env.OPENAI_BASE_URL;
const post = (url) => fetch(url, { method: "POST", headers: { authorization: "Bearer key" }, body: '{"model":"m","messages":[]}' });
for (const url of [new URL("/v1/chat/completions", base), base + "relative", base + "absolute", base + "inside"])
  console.log((await post(url)).status);`;

async function redirectingGateway() {
  const gateway = await closedAfter(
    recordingServer(({ url }, response) => {
      const location = { relative: "/moved", absolute: `${gateway.url}/moved?a=1`, inside: "within" }[
        url.split("/").at(-1)
      ];
      response.writeHead(location ? 307 : 200, location && { location }).end("{}");
    }),
  );
  return {
    ...gateway,
    seen: () => gateway.requests.splice(0).map(({ url, headers }) => `${url} ${headers.authorization}`),
  };
}

test("a program may take its base URL apart, and follow redirects, as it does alone", async ({ sandbox }) => {
  const [gateway, other] = [await redirectingGateway(), await closedAfter(recordingServer())];
  const env = { OPENAI_BASE_URL: `${gateway.url}/key-in-path/v1/`, ANTHROPIC_BASE_URL: other.url };
  const words = [process.execPath, sandbox.write("agent.mjs", SDK_LIKE)];
  expect((await sandbox.spawn(words, env).done).stdout).toBe("200\n".repeat(4));
  const bare = gateway.seen();
  expect((await sandbox.reins(["run", "--", ...words], { env })).stdout).toBe("200\n".repeat(4));
  expect([gateway.seen(), other.requests]).toEqual([bare, []]);
  expect(storedEvidence(sandbox, "exchange")).toHaveLength(7);
  expect(storedText(sandbox)).not.toContain("key-in-path");
});

test("a redirect from a server's named upstream stays with that upstream, and keeps its key", async ({ sandbox }) => {
  const [gateway, other] = [await redirectingGateway(), await closedAfter(recordingServer())];
  const { proxy } = await sandbox.serve(["--no-watch", "--upstream", other.url, "--upstream", `own=${gateway.url}/v1`]);
  for (const name of ["relative", "absolute", "inside"])
    await fetch(`${proxy}/to/own/${name}`, { method: "POST", headers: { authorization: "key" } });
  const followed = gateway.seen().filter((_seen, index) => index % 2);
  expect([followed, other.requests]).toEqual([["/moved key", "/moved?a=1 key", "/v1/within key"], []]);
});

test("a plain program's session is its folder's, to exclude and to prune, also inside another run", async ({
  sandbox,
}) => {
  const model = await closedAfter(anyProtocolModel([]));
  const [agent, env] = [sandbox.write("agent.mjs", AGENT), { OPENAI_BASE_URL: `${model.url}/v1` }];
  const run = [...sandbox.reinsCommand, "run", "--"];
  await sandbox.spawn([...run, process.execPath, agent], env).done;
  expect((await sandbox.onlySession()).project).toBe(sandbox.project);
  await sandbox.json("prune", "--project", ".", "--yes");
  expect(storedEvidence(sandbox)).toEqual([]);

  const secret = dirname(sandbox.write("secret/file", ""));
  sandbox.write("data/config.json", { exclude: [secret] });
  const enter = `require("child_process").spawnSync(process.argv[1], process.argv.slice(2), { cwd: ${JSON.stringify(secret)} })`;
  await sandbox.spawn([...run, process.execPath, "-e", enter, ...run, process.execPath, agent], env).done;
  expect([model.requests.length, storedEvidence(sandbox)]).toEqual([4, []]);
});

posixTest(
  "a daemon that a command started still reaches its upstream, and the proxy ends with it",
  async ({ sandbox }) => {
    const model = await closedAfter(anyProtocolModel([]));
    const startedAt = Date.now();
    const late = 'echo $OPENAI_BASE_URL $$ >address; while [ -d "$PWD" -a ! -e go ]; do sleep 0.1; done; "$0" "$1"';
    const args = JSON.stringify(["-c", late, process.execPath, sandbox.write("agent.mjs", AGENT)]);
    const launcher = `child_process.spawn("sh", ${args}, { detached: true, stdio: "ignore" }).unref()`;
    await sandbox.reins(["run", "--", process.execPath, "-e", launcher], {
      env: { OPENAI_BASE_URL: `${model.url}/v1` },
    });
    await setTimeout(1000);
    sandbox.write("shop/go", "");
    await expect.poll(() => model.requests.length).toBe(2);
    const [proxy, daemon] = readFileSync(join(sandbox.project, "address"), "utf8").split(" ");
    await expect.poll(() => isAlive(Number(daemon))).toBe(false);
    const isClosed = () =>
      send(proxy).then(
        () => false,
        ({ code }) => code === "ECONNREFUSED",
      );
    // Another test's daemon may keep it open.
    await expect.poll(async () => (await isClosed()) || (await orphansSince(startedAt)).length > 0).toBe(true);
  },
);

test("a key in the path of an address goes only with requests that have it, and is not stored", async ({ sandbox }) => {
  const gateway = await closedAfter(anyProtocolModel([]));
  const path = "/gw/3fa85f64c0de/v1";
  const env = { ANTHROPIC_BASE_URL: gateway.url + path, OPENAI_BASE_URL: gateway.url + path };
  const { proxy, stop } = await sandbox.serve(["--no-watch"], env);
  const statuses = [];
  for (const base of ["", "/to/openai", path, `/to/openai${path}`])
    statuses.push((await postJson(`${proxy}${base}/chat/completions`, ASK)).status);
  await stop();
  expect(statuses).toEqual([404, 404, 200, 200]);
  expect(gateway.requests.map(({ url }) => url)).toEqual(Array(2).fill(`${path}/chat/completions`));
  expect(storedEvidence(sandbox)).toHaveLength(2);
  expect(JSON.stringify(storedEvidence(sandbox))).not.toContain("3fa85f64c0de");
});

test("only a path of short words and versions is added for a caller", () => {
  const isPlain = (path) => isPlainPath(new URL(path, "https://gateway.example"));
  const plain = ["/", "/v1/", "/api/paas/v4", "/v1beta/openai", "/compatible-mode/v1", "/openai/deployments/gpt-4o"];
  const doubtful = ["/sk-1234", "/key/sesame/v1", "/AbCdEf", "/t/8f2a91c7", "/abcdefghijklmnop", "/1-2-3-4"];
  expect([plain.filter(isPlain), doubtful.filter(isPlain)]).toEqual([plain, []]);
});

posixTest(
  "a killed server takes no more raw bodies, and the next command removes those that nobody took",
  async ({ sandbox }) => {
    const { pid, stop } = await sandbox.serve(["--no-watch"]);
    await expect.poll(async () => (await sandbox.json("doctor")).dashboard).not.toBeNull();
    sandbox.write("data/otel-inlet/a.request.json", "{}");
    await sandbox.json("sessions");
    expect(readdirSync(join(sandbox.data, "otel-bodies"))).toHaveLength(1);
    process.kill(pid, "SIGKILL");
    await stop();
    await expect.poll(() => statSync(join(sandbox.data, "otel-inlet")).isFile()).toBe(true);
    await sandbox.json("sessions");
    expect(readdirSync(join(sandbox.data, "otel-bodies"))).toEqual([]);
  },
);
