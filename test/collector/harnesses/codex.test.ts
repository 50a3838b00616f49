// Reins asks the real Codex for its configuration here. No agent is started.

import { join } from "node:path";
import { expect } from "vitest";
import { launchCodex } from "../../../collector/harnesses/codex/launch";
import { offlineCodex } from "../../support/codex";
import { posixTest } from "../../support/fixtures";
import { CLIENTS } from "../../support/shop";

const CODEX = join(CLIENTS, "node_modules", ".bin", "codex");
const ADDRESSES = { proxies: { codex: "http://127.0.0.1:1" }, receiver: "http://127.0.0.1:2" };
const GRPC = 'otel.exporter.otlp-grpc.endpoint = "http://127.0.0.1:9"';

async function launch(sandbox, settings, args = [], chosen = []) {
  sandbox.write("home/.codex/config.toml", offlineCodex("http://127.0.0.1:9", settings));
  const { env, project } = sandbox;
  const { start, ...rest } = await launchCodex({
    words: [CODEX, ...args],
    env,
    project,
    useProxy: true,
    chosen: new Map(chosen),
  });
  return { ...rest, args: start(ADDRESSES).command.slice(1) };
}

posixTest("the overrides follow the user's last, and touch no hook", async ({ sandbox }) => {
  const own = ["exec", "--config=openai_base_url=http://127.0.0.1:3/v1"];
  const { args, needs } = await launch(sandbox, ['openai_base_url = "http://127.0.0.1:9"'], [...own, "--", "-c x"]);
  expect(needs.upstreams).toEqual({ codex: "http://127.0.0.1:3/v1" });
  expect(args.slice(0, 4)).toEqual([...own, "-c", "openai_base_url=http://127.0.0.1:1/v1"]);
  expect(args.slice(-2)).toEqual(["--", "-c x"]);
  expect(args.join(" ")).not.toContain("hook");
});

posixTest("an address that Codex would choose itself is replaced only by --upstream", async ({ sandbox }) => {
  expect(await launch(sandbox, [GRPC])).toMatchObject({
    args: [],
    obstacles: { wire: expect.stringContaining("--upstream") },
  });
  expect(await launch(sandbox, [GRPC], [], [["", "http://127.0.0.1:3/v1"]])).toMatchObject({
    args: ["-c", "openai_base_url=http://127.0.0.1:1/v1"],
    needs: { upstreams: { codex: "http://127.0.0.1:3/v1" } },
  });
});

posixTest("what Reins cannot relay or know is left alone", async ({ sandbox }) => {
  const address = 'openai_base_url = "http://127.0.0.1:9/v1"';
  for (const [setting, own] of [
    ['model_provider = "amazon-bedrock"', []],
    [address, ["--oss"]],
    [address, ["--profile", "missing"]],
    [address.replace("//", "//ann:pass@"), []],
    ["key = ", []],
  ]) {
    const { args, obstacles } = await launch(sandbox, [GRPC, setting], own);
    expect([args, obstacles], setting).toEqual([own, { wire: expect.any(String), otel: expect.any(String) }]);
  }
  expect(launchCodex({ words: ["node", "agent.js", "codex"] })).toBeUndefined();
});

posixTest(
  "logs are switched on only where Codex's question about costs goes to the key's own server",
  async ({ sandbox }) => {
    const own = [
      'model_provider = "ours"',
      'model_providers.ours = { name = "Ours", base_url = "http://127.0.0.1:3/v1" }',
    ];
    for (const [settings, isOn] of [
      [['openai_base_url = "http://127.0.0.1:3/v1"'], false],
      [['openai_base_url = "http://127.0.0.1:9/v1"'], true],
      [own, true],
      [own.map((line) => line.replace("Ours", "OpenAI")), false],
    ]) {
      const { args, obstacles } = await launch(sandbox, settings);
      expect([args.join().includes("otel"), obstacles.otel === undefined], settings.join()).toEqual([isOn, isOn]);
    }
  },
);
