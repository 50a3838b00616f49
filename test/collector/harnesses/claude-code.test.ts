import { join } from "node:path";
import { expect, vi } from "vitest";
import { ANTHROPIC, exportedAddress, proxyVariables } from "../../../collector/clients/providers";
import { harnessFiles } from "../../../collector/harnesses/claude-code/harness-files";
import { parseClientCommand } from "../../../collector/harnesses/claude-code/launch/command-line";
import { planChannels } from "../../../collector/harnesses/claude-code/settings/plan";
import { variablesFor } from "../../../collector/harnesses/claude-code/settings/switches";
import { THIS_DISK } from "../../../collector/system/disk";
import { test } from "../../support/fixtures";

const ADDRESSES = {
  receiver: "http://127.0.0.1:2",
  bodyFolder: "/bodies",
  relaysExports: true,
};
const layer = (scope, env) => ({ scope, path: scope, values: { env } });

test("the last --settings is taken out, wherever the client stands in the command", () => {
  expect(
    parseClientCommand([
      "npx",
      "-y",
      "@anthropic-ai/claude-code@2",
      "--settings={}",
      "-p",
      "--settings",
      '{"a":1}',
      "--",
      "--settings",
      "x",
    ]),
  ).toMatchObject({
    launcher: ["npx", "-y", "@anthropic-ai/claude-code@2"],
    args: ["-p", "--", "--settings", "x"],
    settings: { values: { a: 1 } },
  });
  expect(parseClientCommand(["C:\\bin\\claude.cmd"]).args).toEqual([]);
  expect(parseClientCommand(["node", "agent.js", "claude"])).toBeUndefined();
});

test("the last --permission-mode is the one that counts", () => {
  const words = ["claude", "--permission-mode", "plan", "--permission-mode=acceptEdits", "Go"];
  expect(parseClientCommand(words).permissions).toEqual({ defaultMode: "acceptEdits" });
});

test("settings beat the environment, but a project cannot set telemetry", () => {
  const telemetry = { CLAUDE_CODE_ENABLE_TELEMETRY: "1", OTEL_LOGS_EXPORTER: "console" };
  const plan = planChannels({ ANTHROPIC_BASE_URL: "http://env" }, [
    layer("user", { ANTHROPIC_BASE_URL: "http://user" }),
    layer("project", { ANTHROPIC_BASE_URL: "http://project", ...telemetry }),
  ]);
  expect([plan.addressedIn.path, plan.mayPassProxy, plan.exports.logs]).toEqual(["project", true, { to: "none" }]);
});

test("Bedrock gets raw bodies in place of the proxy", () => {
  const plan = planChannels({ CLAUDE_CODE_USE_BEDROCK: "1" }, []);
  expect(plan.obstacles.wire).toContain("CLAUDE_CODE_USE_BEDROCK");
  expect(variablesFor(plan, ADDRESSES).OTEL_LOG_RAW_API_BODIES).toBe("file:/bodies");
});

test("a gRPC exporter is left alone, and gets no content that it did not get before", () => {
  const env = { CLAUDE_CODE_ENABLE_TELEMETRY: "1", OTEL_LOGS_EXPORTER: "otlp", OTEL_EXPORTER_OTLP_PROTOCOL: "grpc" };
  expect(Object.keys(variablesFor(planChannels(env, []), ADDRESSES)).filter((name) => /LOG/.test(name))).toEqual([]);
});

test("an exporter meant for another program is not woken, and loopback bypasses a corporate proxy", () => {
  const env = { OTEL_METRICS_EXPORTER: "otlp", HTTPS_PROXY: "http://corp", NO_PROXY: ".corp" };
  expect(variablesFor(planChannels(env, []), ADDRESSES)).toMatchObject({
    OTEL_METRICS_EXPORTER: "none",
    NO_PROXY: ".corp,127.0.0.1",
  });
});

test("a run inside a shell that reins env has set up goes to the real upstream", () => {
  const outer = {
    ...variablesFor(planChannels({}, []), ADDRESSES),
    ...proxyVariables([{ proxy: "http://127.0.0.1:1", upstream: "http://gateway/team" }]),
    ANTHROPIC_BASE_URL: "http://ann:pass@127.0.0.1:1/team",
  };
  expect(exportedAddress(outer, ANTHROPIC)).toBe("http://ann:pass@gateway/team");
  expect(exportedAddress({ ...outer, ANTHROPIC_BASE_URL: "http://other" }, ANTHROPIC)).toBe("http://other");
  expect(planChannels(outer, []).exports.logs).toEqual({ to: "none" });
});

test("a snapshot has the harness files, line for line, without their secrets", ({ sandbox }) => {
  vi.stubEnv("REINS_MANAGED_SETTINGS_DIR", sandbox.env.REINS_MANAGED_SETTINGS_DIR);
  const hooks = {
    Stop: [{ hooks: [{ type: "command", command: '"$CLAUDE_PROJECT_DIR"/tools/check.sh --env .env' }] }],
  };
  const settings = JSON.stringify(
    { env: { ODD_NAME: "hush1", LIMIT: "5" }, apiKeyHelper: "echo hush2", hooks },
    null,
    2,
  );
  sandbox.write("shop/.claude/settings.json", `\ufeff${settings}`);
  sandbox.write("shop/tools/check.sh", "curl -H 'Authorization: Bearer hush3hush3'\n");
  sandbox.write("shop/.env", "hush4");
  for (const name of [
    "shop/CLAUDE.md",
    "shop/.claude/rules/a/b.md",
    "shop/.claude/skills/s/SKILL.md",
    "home/.claude/agents/r.md",
  ])
    sandbox.write(name, "text");
  const files = harnessFiles(THIS_DISK, sandbox.project, [`${sandbox.project}/.env`], sandbox.config).filter(
    ({ path }) => path.startsWith(sandbox.root),
  );
  expect(files.map(({ role, scope }) => `${scope} ${role}`)).toEqual([
    "user agent",
    "project rule",
    "project settings",
    "project skill",
    "project instructions",
    "project hook_script",
  ]);
  expect(JSON.stringify(files)).not.toContain("hush");
  expect(files[2].text).toBe(settings.replace(/hush1|echo hush2/g, "[masked]"));
});

test("settings that an organisation manages on the server keep the telemetry as it is", () => {
  const env = { CLAUDE_CODE_ENABLE_TELEMETRY: "1", OTEL_EXPORTER_OTLP_ENDPOINT: "https://org" };
  const plan = planChannels({}, [{ scope: "managed", path: "/config/remote-settings.json", values: { env } }]);
  expect(plan.obstacles.otel).toContain("remote-settings.json");
  expect(variablesFor(plan, ADDRESSES)).toEqual({});
});

test("an import from the home folder is found, whatever that folder is called", ({ sandbox, onTestFinished }) => {
  const home = join(sandbox.root, "ca$$h");
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
  onTestFinished(() => vi.unstubAllEnvs());
  sandbox.write("ca$$h/style.md", "Use tabs.");
  sandbox.write("shop/CLAUDE.md", "@~/style.md");
  const files = harnessFiles(THIS_DISK, sandbox.project, [], sandbox.config);
  expect(files.map(({ path }) => path)).toContain(join(home, "style.md"));
});
