import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { projectRules } from "../../../collector/actions/rules";
import { shownDraft, writeConfirmed } from "../../../collector/actions/rules/changes";
import { draftEnforcement } from "../../../collector/actions/rules/enforce";
import { draftUndo } from "../../../collector/actions/rules/unenforce";
import { catchUp } from "../../../db/derive";
import { test } from "../../support/fixtures";
import { seededBytes } from "../../support/random";
import { Recording } from "../../support/recorded";
import { ROOT } from "../../support/sandbox";

const TEXT = `# Shop

- Always run \`npm test\` before committing.
- Never run \`terraform apply\`.
- Do not edit \`src/generated/\`.
- Use \`pnpm\` instead of \`yarn\`.
- Keep the logs quiet. "); $(touch owned)
- Read \`docs/api.md\` before editing \`src/api/\`.
- Be kind.
`;
const QUIET = { rule: "logs quiet", kind: "added-lines", never: "console\\.log" };
const COMMIT = ["Bash", { command: "git commit -m x" }];

function shop(sandbox, files = {}) {
  vi.stubEnv("REINS_DIST", join(ROOT, "dist"));
  const past = new Recording(sandbox, { "CLAUDE.md": TEXT, "reins.json": { checks: [QUIET] }, ...files });
  const draft = (rule) => {
    catchUp(past.store);
    return draftEnforcement(sandbox.project, past.store, rule);
  };
  const write = (own) => writeConfirmed(own, own.digest);
  const enforce = (rule) => write(draft(rule));
  const undo = (rule) => write(draftUndo(sandbox.project, past.store, rule));
  const report = () => {
    catchUp(past.store);
    return projectRules(sandbox.project, past.store);
  };
  const hook = (hook_event_name, [tool_name, tool_input] = [], fields = {}) => {
    const { child, done } = sandbox.spawn([process.execPath, ".claude/hooks/reins-rules.cjs"]);
    const input = { session_id: "s", cwd: sandbox.project, hook_event_name, tool_name, tool_input, ...fields };
    child.stdin.end(JSON.stringify(input));
    return done;
  };
  const edit = (name, new_string = "b") => [
    "Edit",
    { file_path: join(sandbox.project, name), old_string: "a", new_string },
  ];
  return { past, draft, enforce, undo, report, hook, edit };
}

test("a plain ban becomes a deny rule, unless history shows a breach that it would miss", ({ sandbox }) => {
  const { past, draft, enforce, report } = shop(sandbox, {
    ".claude/settings.json": '\ufeff{\r\n  "model": "x"\r\n}\r\n',
  });
  past.sessions(1, (session) => session.loaded("CLAUDE.md", TEXT).run("terraform apply").edit("src/generated/a.ts"));
  expect(draft("terraform")).toMatchObject({ by: "permission", trial: { stopped: 1, sessions: 1 } });
  expect(enforce("CLAUDE.md:5").changes[0].after).toMatch(
    /^\ufeff\{\r\n {2}"model".*"Edit\(\/\*\*\/src\/generated\/\*\*\)"/s,
  );
  expect(report().rules.flatMap(({ line, enforced }) => (enforced ? [[line, enforced.by]] : []))).toEqual([
    [5, "permission"],
  ]);
  past.sessions(1, (session) => session.loaded("CLAUDE.md", TEXT).run("sh -c 'terraform apply'"));
  expect(draft("terraform")).toMatchObject({ by: "hook", trial: { stopped: 2 } });
});

test("what a line allows on request is asked about, and never refused", async ({ sandbox }) => {
  const text = `- Never push unless asked.
- Never run \`terraform apply\` without asking.
- Never push to \`main\` unless I ask.
- Never deploy, even when asked.

Do not do these unless explicitly instructed:

- Drop the database.
`;
  const never = (rule, command) => ({ rule, kind: "never-run", commands: [command] });
  const { draft, enforce, undo, report, hook } = shop(sandbox, {
    "CLAUDE.md": text,
    "reins.json": { checks: [never("Never deploy", "make deploy"), never("Drop the", "dropdb")] },
    ".claude/settings.json": { permissions: { deny: ["Bash(terraform apply *)"] } },
  });
  const permissions = () =>
    JSON.parse(readFileSync(join(sandbox.project, ".claude/settings.json"), "utf8")).permissions;
  expect(() => draft("terraform")).toThrow("a deny rule in .claude/settings.json stops it even then");
  undo("terraform");
  for (const line of [1, 2, 3, 4, 8]) enforce(`CLAUDE.md:${line}`);
  expect(permissions()).toEqual({
    ask: ["Bash(git push *)", "Bash(terraform apply *)", "Bash(dropdb *)"],
    deny: ["Bash(make deploy *)"],
  });
  expect(report().rules.flatMap(({ enforced }) => (enforced ? `${enforced.by} ${enforced.asks}` : []))).toEqual([
    "permission true",
    "permission true",
    "hook true",
    "permission undefined",
    "permission true",
  ]);
  // A refusal would give way at the third try.
  for (let tries = 0; tries < 3; tries++) {
    const { code, stdout } = await hook("PreToolUse", ["Bash", { command: "git push origin main" }]);
    expect([code, JSON.parse(stdout).hookSpecificOutput]).toMatchObject([
      0,
      { permissionDecision: "ask", permissionDecisionReason: "CLAUDE.md:3 says: Never push to `main` unless I ask." },
    ]);
  }
  undo("CLAUDE.md:1");
  expect(permissions().ask).toEqual(["Bash(terraform apply *)", "Bash(dropdb *)"]);
});

test("writes only what was confirmed, once, and tells when the rule has changed or gone", ({ sandbox }) => {
  const { past, draft, enforce, report } = shop(sandbox);
  const { digest } = draft("npm test");
  past.write({ ".claude/settings.json": "{" });
  expect(() => draft("npm test")).toThrow(".claude/settings.json");
  expect(() => draft("Be kind")).toThrow("no check yet");
  past.write({ ".claude/settings.json": "{}" });
  expect(() => writeConfirmed(draft("npm test"), digest)).toThrow("changed since");
  expect(existsSync(join(sandbox.project, ".claude/hooks"))).toBe(false);
  for (const { path, after } of enforce("npm test").changes) expect(readFileSync(path, "utf8")).toBe(after);
  expect(draft("npm test").changes).toEqual([]);
  expect(report().rules[0].enforced).toEqual({ by: "hook", isCurrent: true, caught: [] });
  past.write({ "reins.json": { checks: [{ rule: "npm test", kind: "run-before", run: ["make"], before: "push" }] } });
  expect(report().rules[0].enforced.isCurrent).toBe(false);
  past.write({ "CLAUDE.md": "Be kind.\n", "reins.json": {} });
  expect(report().problems).toMatchObject([{ message: expect.stringContaining("no longer a rule") }]);
});

test("undoing leaves the other rules enforced, and at last the settings as they were", ({ sandbox }) => {
  const own = { matcher: "Bash", hooks: [{ type: "command", command: "true" }] };
  const settings = `\ufeff${JSON.stringify({ hooks: { PreToolUse: [own] }, model: "x" }, null, "\t")}\n`.replaceAll(
    "\n",
    "\r\n",
  );
  const { past, enforce, undo, report } = shop(sandbox, { ".claude/settings.json": settings });
  const read = () => readFileSync(join(sandbox.project, ".claude/settings.json"), "utf8");
  const enforced = () => report().rules.flatMap(({ line, enforced }) => (enforced ? line : []));
  const [, , { rule: pnpm }] = ["npm test", "terraform", "pnpm"].map(enforce);
  expect(undo("npm test").by).toBe("hook");
  expect(enforced()).toEqual([4, 6]);
  expect(read()).not.toContain("PostToolUse");
  expect(undo("npm test").changes).toEqual([]);
  expect(undo("CLAUDE.md:4").by).toBe("permission");
  past.write({ "CLAUDE.md": "Be kind.\n", "reins.json": {} });
  expect(report().problems).toMatchObject([{ message: expect.stringContaining(`--unenforce ${pnpm.id}`) }]);
  undo(pnpm.id);
  expect(read()).toBe(settings);
  expect(readdirSync(join(sandbox.project, ".claude/hooks"))).toEqual([]);
  expect(() => undo(pnpm.id)).toThrow("No rule has these words");
});

test("no secret is shown or copied, and those in the settings stay there", ({ sandbox }) => {
  const token = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;
  const { past, draft, enforce } = shop(sandbox, {
    "CLAUDE.md": `- Always run \`npm test\` before committing (the token is ${token}).\n- Be kind.\n`,
    "reins.json": { checks: [{ rule: "Be kind", kind: "never-run", commands: [`deploy ${token}`] }] },
    "package.json": { scripts: { test: `TOKEN=${token} vitest` } },
    ".claude/settings.json": { env: { DB: "plain words" } },
  });
  past.sessions(1, (session) => session.edit(`${token}.ts`).run("git commit -m x"));
  const shown = shownDraft(draft("npm test"));
  expect(shown.trial.stopped).toBe(1);
  expect(JSON.stringify(shown)).not.toMatch(/a1B2c3D4e5|plain words/);
  const written = enforce("npm test").changes.map(({ path }) => readFileSync(path, "utf8"));
  expect(written.join()).not.toContain(token);
  expect(JSON.parse(written[1]).rules).toHaveLength(1);
  expect(JSON.parse(written[2]).env).toEqual({ DB: "plain words" });
  expect(() => draft("Be kind")).toThrow("looks like a secret");
});

test("the hook cites the line where it is now, cannot trap the agent, and lets it go on if it fails", async ({
  sandbox,
}) => {
  const atEnd = { rule: "Be kind", kind: "run-before", run: ["make"], before: "end" };
  const { past, enforce, hook, edit } = shop(sandbox, { "reins.json": { checks: [QUIET, atEnd] } });
  for (const rule of ["npm test", "Be kind", "logs quiet"]) enforce(rule);
  past.write({ "CLAUDE.md": `\r\n${TEXT}` });
  await hook("PostToolUse", edit("a.ts"));
  expect((await hook("PreToolUse", COMMIT)).stderr).toMatch(/CLAUDE.md:4 says: Always.*\nFirst run `npm test`/);
  expect([(await hook("PreToolUse", COMMIT)).code, (await hook("PreToolUse", COMMIT)).code]).toEqual([2, 0]);
  expect([(await hook("Stop")).code, (await hook("Stop", [], { stop_hook_active: true })).code]).toEqual([2, 0]);
  const loud = edit("a.ts", "console.log($(touch owned))");
  expect((await hook("PreToolUse", loud)).stderr).toContain('Keep the logs quiet. "); $(touch owned)');
  expect(existsSync(join(sandbox.project, "owned"))).toBe(false);
  const others = ["b.ts", "c.ts"].map((name) => hook("PreToolUse", edit(name, "console.log($(touch owned))")));
  expect((await Promise.all(others)).map(({ code }) => code)).toEqual([2, 2]);
  past.write({ ".claude/hooks/reins-rules.json": "{" });
  expect((await hook("PreToolUse", loud)).code).toBe(1);
});

test("the hook stops exactly the calls that a scan calls breaches, on seeded sequences", async ({ sandbox }) => {
  const { past, enforce, report, hook, edit } = shop(sandbox, { "package.json": { scripts: { ci: "npm test" } } });
  for (const rule of ["npm test", "pnpm", "logs quiet", "docs/api.md"]) enforce(rule);
  const lines = ["npm test", "npm run ci | tail", "yarn add x", "cat docs/api.md", "echo x > b.ts", "cd .. && yarn"];
  const calls = [
    ...[...lines, "npm test && git commit -m x"].map((command) => ["Bash", { command }]),
    ...[COMMIT, COMMIT, COMMIT, edit("src/api/a.ts"), edit("a.ts", "console.log(1)"), edit("README.md")],
  ];
  const sequences = [1, 2, 3, 4, 5, 6].map((seed) =>
    Array.from(seededBytes(seed, 10), (byte) => calls[byte % calls.length]),
  );
  const stops = sequences.map(async (sequence, index) => {
    const [session_id, found] = [`s${index + 1}`, []];
    for (const [at, call] of sequence.entries()) {
      // As a new agent each time, so that no refusal is held back.
      const { stderr } = await hook("PreToolUse", call, { session_id, agent_id: `a${at}` });
      for (const [, id] of stderr.matchAll(/by rule (\w+)/g)) found.push(`${id} call-${session_id}-${at + 1}`);
      expect((await hook("PostToolUse", call, { session_id })).code).toBe(0);
    }
    return found;
  });
  const stopped = (await Promise.all(stops)).flat();
  past.sessions(sequences.length, (session, index) =>
    sequences[index].reduce((own, call) => own.call(...call), session.loaded("CLAUDE.md", TEXT)),
  );
  const broken = report().rules.filter(({ broken }) => broken > 0);
  expect(broken).toHaveLength(4);
  expect(stopped.sort()).toEqual(
    broken.flatMap(({ id, breaches }) => breaches.map(({ call }) => `${id} ${call}`)).sort(),
  );
});

test("a line that makes a command fail is not enforced, and enforcing another fixes no unrelated failure", ({
  sandbox,
}) => {
  const text = "- Always run `npm run checks` before committing.\n- Always run `npm test` before pushing.\n";
  vi.stubEnv("REINS_DIST", join(ROOT, "dist"));
  const past = new Recording(sandbox, { "CLAUDE.md": text }).sessions(3, (session) =>
    session
      .loaded("CLAUDE.md", text)
      .run("npm run checks", { isError: true }, 'Exit code 1\nnpm error Missing script: "checks"')
      .call("Skill", { skill: "commit" }, { isError: true }, "<tool_use_error>Unknown skill: commit</tool_use_error>")
      .answer(),
  );
  const states = () => past.findings("recurring-failure").map(({ progress }) => progress.state);
  expect(states()).toEqual(["open", "open"]);
  const draft = (line) => draftEnforcement(sandbox.project, past.store, `CLAUDE.md:${line}`);
  expect(() => draft(1)).toThrow(/cannot be enforced.*`npm run checks` fails in 3 sessions/);
  const sound = draft(2);
  writeConfirmed(sound, sound.digest);
  expect(states()).toEqual(["open", "open"]);
});
