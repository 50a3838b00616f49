import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures";
import { bash, worked, write } from "../support/lessons";

const FAILED = { isError: true };
const failing = (count) =>
  Array(count).fill(bash("npm test", "Exit code 1\nError: Cannot find module 'left-pad'", FAILED));

async function alertsAfter(sandbox, calls, id = "session-a") {
  await sandbox.json("import", sandbox.write(`${id}.jsonl`, String(worked(calls, { id, project: sandbox.project }))));
  return (await sandbox.json("alerts")).filter(({ session, level }) => session.id === id && level === "alert");
}

test("a threshold in config.json applies to sessions that are already recorded", async ({ sandbox }) => {
  const [{ id }] = await alertsAfter(sandbox, failing(3));
  expect((await sandbox.reins(["alerts"])).stdout).toMatch(
    new RegExp(`Same call, same result.*\\n +${id.slice(0, 8)}.*npm test`),
  );
  expect((await sandbox.reins(["show", "session-a"])).stdout).toContain(`alert ${id.slice(0, 8)}`);

  sandbox.write("data/config.json", '\ufeff{\r\n"alerts": {"same-call": {"times": 9}}\r\n}\r\n');
  expect(await sandbox.json("alerts")).toEqual([]);
  sandbox.write("data/config.json", "");
  expect(await sandbox.json("alerts")).toMatchObject([{ id }]);
});

test.for([
  ['{"alerts": {"same-call": {times: 4}}}', "config.json, line 1: It is not valid JSON"],
  ['{"same-call": {}}', 'go under "alerts"'],
  ['{"alerts": {"same-cal": {}}}', '"same-cal" is no kind of alert'],
  ['{"alerts": {"same-call": {"time": 4}}}', "It has: times"],
  ['{"alerts": {"same-call": {"times": "4"}}}', "a whole number"],
])("the config %s is named, and the standard thresholds hold", async ([config, cause], { sandbox }) => {
  sandbox.write("data/config.json", config);
  expect(await alertsAfter(sandbox, failing(3))).toHaveLength(1);
  expect((await sandbox.reins(["alerts"])).stderr).toContain(cause);
});

test("a lesson is tried on history, written only when confirmed, and then catches the next time", async ({
  sandbox,
}) => {
  const original =
    "\ufeff# 陷阱\r\n\r\n## 端口被占用\r\n\r\n- **现象**：启动失败\r\n- **根因**：旧进程\r\n- **正确做法**：先停止\r\n";
  const path = sandbox.write("shop/.claude/pitfalls.md", original);
  const [{ id }] = await alertsAfter(sandbox, failing(3));
  await alertsAfter(sandbox, failing(1), "session-b");

  expect(await sandbox.json("learn", id)).toMatchObject({
    form: "pitfall",
    written: false,
    trial: { times: 4, sessions: 2 },
  });
  expect(readFileSync(path, "utf8")).toBe(original);
  await sandbox.json("learn", id.slice(0, 8), "--right-way", "Run npm ci first", "--yes");
  const written = readFileSync(path, "utf8");
  expect(written.startsWith(original)).toBe(true);
  expect(written.slice(original.length)).toContain("- **正确做法**：Run npm ci first\r\n");

  expect(await alertsAfter(sandbox, failing(1), "session-c")).toMatchObject([{ kind: "known-pitfall" }]);
});

test("a breakpoint becomes a lint rule, and a given rule a deny rule", async ({ sandbox }) => {
  const [{ id }] = await alertsAfter(sandbox, [bash("git push --force"), write("a.ts", "debugger;\n")]);
  const lint = await sandbox.json("learn", id, "--yes");
  expect(lint).toMatchObject({ form: "lint", trial: { times: 1 } });
  expect(new RegExp(JSON.parse(readFileSync(lint.path, "utf8")).rules[0].pattern).test("debugger;")).toBe(true);

  const settings = join(sandbox.project, ".claude", "settings.json");
  expect(await sandbox.reins(["learn", id, "--as", "permission", "--pattern", "Bash(git", "--yes"])).toMatchObject({
    code: 1,
  });
  expect(existsSync(settings)).toBe(false);
  const denial = await sandbox.json("learn", id, "--as", "permission", "--pattern", "Bash(git push *)", "--yes");
  expect(denial.trial.hits).toMatchObject([{ excerpt: "git push --force", ran: true }]);
  expect(JSON.parse(readFileSync(settings, "utf8"))).toEqual({ permissions: { deny: ["Bash(git push *)"] } });
});
