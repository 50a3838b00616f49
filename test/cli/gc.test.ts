import { existsSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { posixTest, test } from "../support/fixtures";
import { say } from "../support/model";
import { Transcript } from "../support/transcript";

const hooked = (command, more = {}) =>
  JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command, ...more }] }] } }, null, 2);
const GONE = hooked('node "$CLAUDE_PROJECT_DIR/.claude/hooks/gone.js"');
const WRONG_KEY = "\ufeff---\r\nglobs: src/**\r\n---\r\n规则\r\n";

async function gc(sandbox, ...args) {
  const { code, stdout, stderr } = await sandbox.reins(["gc", ...args]);
  return { code, stdout, stderr, report: args.includes("--json") && JSON.parse(stdout) };
}

test("each format names the file, the line and the fix, and errors exit with 1", async ({ sandbox }) => {
  sandbox.write("shop/.claude/settings.json", GONE);
  const { code, report } = await gc(sandbox, "--json");
  expect(code).toBe(1);
  expect(report.findings).toMatchObject([
    { check: "missing-hook-script", severity: "error", path: ".claude/settings.json", line: 8 },
  ]);
  expect(report.score).toEqual({
    value: 90,
    deductions: [{ check: "missing-hook-script", errors: 1, warnings: 0, points: 10 }],
  });
  expect((await gc(sandbox)).stdout).toMatch(/error \.claude\/settings\.json:8.*Fix:.*1 error\. Score 90 of 100/s);
  const markdown = await gc(sandbox, "--format", "markdown", "--fail-on", "never");
  expect([markdown.code, markdown.stdout]).toEqual([
    0,
    expect.stringContaining("## Errors\n\n- `.claude/settings.json:8`"),
  ]);
  const [run] = JSON.parse((await gc(sandbox, "--format", "sarif")).stdout).runs;
  expect(run.results).toMatchObject([
    {
      ruleId: "missing-hook-script",
      level: "error",
      locations: [
        { physicalLocation: { artifactLocation: { uri: ".claude/settings.json" }, region: { startLine: 8 } } },
      ],
    },
  ]);
  expect(readdirSync(sandbox.project, { recursive: true })).toEqual([".claude", join(".claude", "settings.json")]);
});

test("a finding is new, lasting or mended, wherever its line moves", async ({ sandbox }) => {
  const statuses = async () => {
    const { findings, mended } = (await gc(sandbox, "--json")).report;
    return [
      ...findings.map(({ check, status }) => `${check} ${status}`),
      ...mended.map(({ check }) => `${check} mended`),
    ].sort();
  };
  expect(await statuses()).toEqual([]);
  sandbox.write("shop/.claude/settings.json", GONE);
  expect(await statuses()).toEqual(["missing-hook-script new"]);
  sandbox.write("shop/.claude/settings.json", `\n\n${GONE}`);
  sandbox.write("shop/src/a.ts", "");
  sandbox.write("shop/.claude/rules/a.md", WRONG_KEY);
  expect(await statuses()).toEqual(["missing-hook-script lasting", "wrong-front-matter new"]);
  sandbox.write("shop/.claude/hooks/gone.js", "");
  expect(await statuses()).toEqual(["missing-hook-script mended", "wrong-front-matter lasting"]);
});

test("a finding is ignored only with a reason, which the project keeps", async ({ sandbox }) => {
  sandbox.write("shop/.claude/settings.json", GONE);
  const [{ id }] = (await gc(sandbox, "--json")).report.findings;
  expect((await gc(sandbox, "--ignore", id)).code).toBe(2);
  const { code, report } = await gc(
    sandbox,
    "--ignore",
    id.slice(0, 6),
    "--reason",
    "Made by the build",
    "--yes",
    "--json",
  );
  expect([code, report.findings, report.mended]).toEqual([0, [], []]);
  expect(report.ignored).toMatchObject([{ id, reason: "Made by the build" }]);

  sandbox.write("shop/reins.json", '{"gc": {"ignore": [\n{"check": "missing-hook-script"}]}}');
  expect((await gc(sandbox, "--json")).report.findings).toMatchObject([
    { check: "missing-hook-script" },
    { check: "malformed-config", path: "reins.json", line: 2 },
  ]);
});

posixTest("--fix shows its changes, writes only when told to, and keeps the rest of each file", async ({ sandbox }) => {
  sandbox.write("shop/src/a.ts", "");
  const rule = sandbox.write("shop/.claude/rules/我的 规则.md", WRONG_KEY);
  const script = sandbox.write("shop/.claude/hooks/stop.sh", "#!/bin/sh\ntouch ran\n", 0o640);
  sandbox.write("shop/.claude/settings.json", hooked('"$CLAUDE_PROJECT_DIR"/.claude/hooks/stop.sh'));
  const { stdout, stderr } = await gc(sandbox, "--fix");
  expect(stdout).toContain("-globs: src/**\n+paths: src/**");
  expect([stderr, readFileSync(rule, "utf8")]).toEqual([expect.stringContaining("Nothing was written"), WRONG_KEY]);

  const { code, report } = await gc(sandbox, "--fix", "--yes", "--json");
  expect([code, report.findings, report.mended.length]).toEqual([0, [], 2]);
  expect(readFileSync(rule, "utf8")).toBe(WRONG_KEY.replace("globs", "paths"));
  expect(statSync(script).mode & 0o777).toBe(0o750);
  expect(existsSync(join(sandbox.project, "ran"))).toBe(false);
});

posixTest("--fix does not write through a link that leads out of the project", async ({ sandbox }) => {
  const outside = sandbox.write("elsewhere/a.md", WRONG_KEY);
  sandbox.write("shop/src/a.ts", "");
  sandbox.write("shop/.claude/rules/b.md", "Be kind.");
  symlinkSync(outside, join(sandbox.project, ".claude/rules/a.md"));
  expect((await gc(sandbox, "--fix", "--yes")).stderr).toMatch(/Not fixed: .* outside/);
  expect(readFileSync(outside, "utf8")).toBe(WRONG_KEY);
});

posixTest("cycles of links, and files that cannot be read, are no crash", async ({ sandbox }) => {
  sandbox.write("shop/.claude/rules/a.md", "See [the guide](../../docs/gone.md).");
  sandbox.write("shop/docs/here.md", "");
  sandbox.write("shop/.claude/settings.json", Buffer.from("\ufeff{}", "utf16le"));
  sandbox.write("shop/CLAUDE.md", "x".repeat(600_000));
  for (const [target, name] of [
    [".", "loop"],
    [".", ".claude/rules/again"],
    ["AGENTS.md", "AGENTS.md"],
    ["nowhere", "CLAUDE.local.md"],
  ])
    symlinkSync(target, join(sandbox.project, name));
  const { findings, gaps } = (await gc(sandbox, "--json")).report;
  expect(gaps).toEqual([]);
  expect(findings.map(({ check, path }) => `${check} ${path}`).sort()).toEqual([
    "dead-reference .claude/rules/a.md",
    ...[".claude/settings.json", "AGENTS.md", "CLAUDE.local.md", "CLAUDE.md"].map((path) => `unreadable-file ${path}`),
  ]);
});

test("gc and report take a folder that only its sessions tell of", async ({ sandbox }) => {
  const log = new Transcript("away", { cwd: "/Users/ann/shop" }).prompt("Ask @everyone").response(1, [say("Done.")]);
  await sandbox.reins(["import", sandbox.write("away.jsonl", String(log))]);
  const [scan, digest, wrong] = await Promise.all([
    gc(sandbox, "/Users/ann/shop", "--json"),
    sandbox.reins(["report", "/Users/ann/shop/", "--since", "2w"]),
    sandbox.reins(["report", "--since", "2026-02-30"]),
  ]);
  expect(scan.report).toMatchObject({ isAway: true, findings: [], gaps: [], window: { sessions: 1 } });
  expect(digest.stdout).toMatch(/^# Agent work in shop.*1 session.*Ask `@everyone`.*not on this machine/s);
  expect(wrong.code).toBe(2);
});

test("settings that are nested without end are a finding", async ({ sandbox }) => {
  sandbox.write("shop/.claude/settings.json", "[".repeat(50_000));
  expect((await gc(sandbox, "--json")).report.findings).toMatchObject([{ check: "invalid-settings" }]);
});

test("the files are checked even where no data can be kept", async ({ sandbox }) => {
  sandbox.write("home/.claude/settings.json", hooked("node ~/.claude/gone.js"));
  const { stdout, stderr } = await sandbox.reins(["gc", "--json"], {
    env: { REINS_HOME: sandbox.write("a-file", "") },
  });
  expect(JSON.parse(stdout).findings).toMatchObject([{ path: "~/.claude/settings.json" }]);
  expect(stderr).toContain("Only the files are checked");
  expect((await gc(sandbox, "no-such-folder")).code).toBe(2);
});
