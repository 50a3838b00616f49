import { expect } from "vitest";
import { launchCodex } from "../../collector/codex/launch";
import { connectEach } from "../../collector/http/upstream";
import { routeTo, startProxy } from "../../collector/proxy";
import { closedAfter, test } from "../support/fixtures";
import { recordingServer, send } from "../support/http";

const ADDRESSES = { proxy: "http://127.0.0.1:1", receiver: "http://127.0.0.1:2" };

function launch(sandbox, config, words = ["codex"], env = { OPENAI_BASE_URL: undefined }) {
  sandbox.write("home/.codex/config.toml", config);
  const { start, ...rest } = launchCodex(words, { ...sandbox.env, ...env });
  return { ...rest, command: start(ADDRESSES).command };
}

test("with no address of the user's, each request goes where its login belongs", async ({ sandbox }) => {
  const server = await closedAfter(recordingServer((_request, response) => response.end()));
  const onLoopback = Object.entries(launch(sandbox, "").needs.upstreams).map(([name, url]) => [
    name,
    url.replace("https:/", server.url),
  ]);
  const named = connectEach({}, Object.fromEntries(onLoopback));
  const proxy = await closedAfter(startProxy({ number: 0, name: "proxy" }, undefined, () => {}, named));
  for (const headers of [{}, { "ChatGPT-Account-Id": "a" }])
    await send(`${routeTo(proxy.url, "codex")}/responses`, { headers });
  expect(server.requests.map(({ url }) => url)).toEqual([
    "/api.openai.com/v1/responses",
    "/chatgpt.com/backend-api/codex/responses",
  ]);
});

test("the overrides follow the user's last, and touch no hook", ({ sandbox }) => {
  const own = ["npx", "-y", "@openai/codex@1", "exec", "--config=openai_base_url=http://127.0.0.1:3/v1"];
  const { command, needs } = launch(sandbox, '\ufeffopenai_base_url = "http://127.0.0.1:4"\r\n', [
    ...own,
    "--",
    "-c x",
  ]);
  expect(needs.upstreams).toEqual({ codex: "http://127.0.0.1:3/v1" });
  expect(command.slice(0, 7)).toEqual([...own, "-c", "openai_base_url=http://127.0.0.1:1/to/codex"]);
  expect(command.slice(-2)).toEqual(["--", "-c x"]);
  expect(command.join(" ")).not.toContain("hook");
});

test("what Reins cannot relay is left alone", ({ sandbox }) => {
  const grpc = 'otel.exporter.otlp-grpc.endpoint = "http://127.0.0.1:3"\n';
  for (const [config, words, env] of [
    ['model_provider = "amazon-bedrock"', ["codex"]],
    ["", ["codex", "--oss"]],
    ["", ["codex"], { OPENAI_BASE_URL: "http://127.0.0.1:4" }],
  ]) {
    const { command, obstacles } = launch(sandbox, grpc + config, words, env);
    expect([command, obstacles]).toEqual([words, { wire: expect.any(String), otel: expect.any(String) }]);
  }
  expect(() => launch(sandbox, "key = ")).toThrow(/^Cannot read .*config\.toml as TOML\.$/);
  expect(launchCodex(["node", "agent.js", "codex"], sandbox.env)).toBeUndefined();
});
