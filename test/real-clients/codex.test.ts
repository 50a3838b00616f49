import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { offlineCodex } from "../support/codex";
import { closedAfter, posixTest } from "../support/fixtures";
import { recordingServer } from "../support/http";
import { say, use } from "../support/model";
import { anyProtocolModel } from "../support/openai";
import { DUMMY_KEY } from "../support/sandbox";
import { CLIENTS } from "../support/shop";
import { storedText } from "../support/stored";

const CODEX = join(CLIENTS, "node_modules", ".bin", "codex");
const script = (source) => use("exec", source);
const shell = (cmd) => script(`text(await tools.exec_command(${JSON.stringify({ cmd })}))`);

async function runCodex(sandbox, ...args) {
  mkdirSync(join(sandbox.project, ".git"), { recursive: true });
  const words = ["run", "--", CODEX, "exec", "--skip-git-repo-check", ...args];
  const { code, stderr } = await sandbox.reins(words, { env: { CODEX_API_KEY: DUMMY_KEY } });
  expect(code, stderr).toBe(0);
  return sandbox.onlySession();
}

const outline = ({ rounds }) =>
  rounds.map(({ toolCalls }) =>
    toolCalls.flatMap(({ parent, target, outcome, decision }) =>
      parent ? `${target}: ${outcome} by ${decision.mechanism}, ${decision.certainty}` : [],
    ),
  );

posixTest("Codex is recorded on three channels, with its nested calls, rules and AGENTS.md", async ({ sandbox }) => {
  const patch = "*** Begin Patch\n*** Add File: NOTES.md\n+Totals are in cents.\n*** End Patch";
  const model = await closedAfter(
    anyProtocolModel([
      [script('for (const word of ["one", "two"]) text((await tools.exec_command({ cmd: "echo " + word })).output)')],
      [shell("git push origin main")],
      [script(`const patch = ${JSON.stringify(patch)}; await tools.apply_patch(patch)`)],
      [say("Noted.")],
    ]),
  );
  const settings = offlineCodex(model.url, [`openai_base_url = "${model.url}/v1"`, 'otel.exporter = "none"']);
  const config = sandbox.write("home/.codex/config.toml", settings);
  const global = sandbox.write("home/.codex/AGENTS.md", "\nAnswer in one line.\n");
  const local = sandbox.write("shop/AGENTS.md", "\ufeff# 商店\r\n\r\n- Prices are whole cents.\r\n");
  const rules = sandbox.write(
    "home/.codex/rules/git.rules",
    '# Git\nprefix_rule(pattern = ["git", ["push", "tag"]], decision = "forbidden")\n',
  );
  const untrusted = {
    hooks: { SessionStart: [{ hooks: [{ type: "command", command: "echo An untrusted hook ran" }] }] },
  };
  sandbox.write("home/.codex/hooks.json", untrusted);

  const session = await runCodex(sandbox, "Write a note.");
  expect(session.drift?.signs ?? []).toEqual([]);
  expect(session).toMatchObject({
    harness: "codex",
    project: sandbox.project,
    title: "Write a note.",
    channels: ["wire", "otel", "transcript"],
    usage: { input: 40, output: 80, cacheRead: 6000, cacheWrite: 0 },
    counts: { turns: 1, rounds: 4, denied: 1, failed: 0 },
  });
  expect(outline(session)).toEqual([
    ["echo one: ran by permission_mode, reported", "echo two: ran by permission_mode, reported"],
    ["git push origin main: denied by permission_rule, inferred"],
    ["NOTES.md: ran by permission_mode, reported"],
    [],
  ]);
  expect(session.rounds[1].toolCalls[1].decision.source).toMatchObject({ path: rules, line: 2 });
  const [inGlobal, inLocal] = await Promise.all(
    ["in one line", "whole cents"].map((words) => sandbox.json("why", words)),
  );
  expect(inGlobal.hits[0].source).toEqual({ kind: "instructions", path: global, line: 2 });
  expect(inLocal.hits[0].source).toEqual({ kind: "instructions", path: local, line: 3 });
  expect(model.requests.map(({ body }) => String(body)).join()).not.toContain("An untrusted hook ran");
  expect(readFileSync(config, "utf8")).toBe(settings);
  expect(storedText(sandbox)).not.toContain(DUMMY_KEY);
});

posixTest("the user's own provider and log exporter still get everything", async ({ sandbox }) => {
  const model = await closedAfter(anyProtocolModel([[use("exec_command", { cmd: "echo hello" })], [say("Done.")]]));
  const backend = await closedAfter(recordingServer((_request, response) => response.end("{}")));
  sandbox.write(
    "home/.codex/config.toml",
    offlineCodex(model.url, [
      'model = "gpt-5.5"',
      'model_providers.ours = { name = "Ours", base_url = "http://127.0.0.1:9", env_key = "CODEX_API_KEY" }',
      `otel.exporter.otlp-http = { endpoint = "${backend.url}/own/logs", protocol = "json", headers = { team = "shop" } }`,
    ]),
  );
  sandbox.write("home/.codex/work.config.toml", 'model_provider = "ours"');

  const session = await runCodex(
    sandbox,
    "-p",
    "work",
    "-c",
    `model_providers.ours.base_url="${model.url}/own"`,
    "Greet.",
  );
  expect(session).toMatchObject({ channels: ["wire", "otel", "transcript"], counts: { turns: 1, rounds: 2 } });
  expect(session.rounds[0].toolCalls).toMatchObject([{ target: "echo hello", outcome: "ran" }]);
  expect(model.requests.filter(({ url }) => url === "/own/responses")).toHaveLength(2);
  expect(backend.requests[0]).toMatchObject({ url: "/own/logs", headers: { team: "shop" } });
  expect(backend.requests.map(({ body }) => String(body)).join()).not.toContain("Greet.");
});
