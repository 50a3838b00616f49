import { existsSync, readdirSync, readFileSync, symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { evalRunsOf } from "../../db/sessions/evals";
import { openStore } from "../../db/store/open";
import { posixTest, test } from "../support/fixtures";

const CHECK = { type: "absent", pattern: "TODO" };
const addCase = (sandbox, id, checks = [CHECK], folder = "shop/evals") =>
  sandbox.write(`${folder}/cases/${id}.json`, { id, task: `Do ${id}`, deterministic_checks: checks });
const node = (script) => ["--", process.execPath, "-e", script];
const read = (...path) => readFileSync(join(...path), "utf8");
const leftOver = (sandbox) => readdirSync(sandbox.env.TMPDIR);

function savedRuns(sandbox) {
  const store = openStore(sandbox.data);
  const runs = evalRunsOf(store, sandbox.project.replaceAll("\\", "/"));
  store.$client.close();
  return runs;
}

test("each task goes to the agent in a fresh copy, and the results are saved", async ({ sandbox }) => {
  addCase(sandbox, "one", [{ type: "present", pattern: "^Do one$", files: "out.txt" }]);
  addCase(sandbox, "二", [{ type: "absent", pattern: "Do 二", why: "It is secret" }], "shop/.claude/evals");
  const agent = node('fs.appendFileSync("out.txt", fs.readFileSync(0))');
  const all = await sandbox.reins(["eval", ...agent]);
  expect(all.stdout).toContain("✗ /Do 二/ is not in the changed files\n      out.txt:1: Do 二\n      It is secret\n");
  expect(all.stdout).toContain("1 of 2 cases passed.");
  const byWord = [...node('fs.writeFileSync("out.txt", process.argv[1])'), "{task}"];
  const one = await sandbox.reins(["eval", sandbox.project, "--case", "one", ...byWord]);
  expect([all.code, one.code]).toEqual([1, 0]);
  expect(savedRuns(sandbox).map(({ cases, isPartial }) => [cases.map(({ outcome }) => outcome), isPartial])).toEqual([
    [["passed", "failed"], false],
    [["passed"], true],
  ]);
  expect(leftOver(sandbox)).toEqual([]);
});

test("nothing is run while a case is malformed", async ({ sandbox }) => {
  const agent = node(`fs.writeFileSync(${JSON.stringify(join(sandbox.root, "ran"))}, "")`);
  expect((await sandbox.reins(["eval", ...agent])).stderr).toContain("has no cases");
  addCase(sandbox, "good");
  expect(await sandbox.reins(["eval", "--case", "god", ...agent])).toMatchObject({ code: 2 });
  addCase(sandbox, "good", [CHECK], "shop/.claude/evals");
  sandbox.write("shop/evals/cases/bad.json", '{\n"task": }');
  const { code, stderr } = await sandbox.reins(["eval", ...agent]);
  expect(stderr).toContain("evals/cases/bad.json:2: It is not valid JSON");
  expect(stderr).toContain(".claude/evals/cases/good.json: evals/cases/good.json has the id good too.");
  expect([code, existsSync(join(sandbox.root, "ran"))]).toEqual([1, false]);
});

test.for([
  [["--", "no-such-agent"], "Cannot run no-such-agent: command not found."],
  [node('console.error("Not signed in"); process.exit(3)'), "The agent exited with 3: Not signed in"],
  [node(""), "The agent asked no model and changed no file."],
  [["--timeout", "0.2", ...node("setInterval(() => {}, 1000)")], "The agent was stopped after 0.2 s."],
])("an agent that does not do its task passes no check: %j", async ([args, error], { sandbox }) => {
  addCase(sandbox, "one");
  const { code, stdout } = await sandbox.reins(["eval", "--json", ...args]);
  expect(JSON.parse(stdout).cases).toMatchObject([
    { outcome: "error", checks: [], error: expect.stringContaining(error) },
  ]);
  expect(code).toBe(1);
});

posixTest("Ctrl-C ends the agent and what it started, and removes the copy", async ({ sandbox }) => {
  addCase(sandbox, "one");
  const pidFile = sandbox.write("pid", "");
  const { child, done } = sandbox.start(["eval", "--", "sh", "-c", `sleep 100 & echo $! > "${pidFile}"; wait`]);
  await expect.poll(() => read(pidFile)).toMatch(/\n/);
  child.kill("SIGINT");
  expect([(await done).code, leftOver(sandbox), savedRuns(sandbox)]).toEqual([130, [], []]);
  const state = async () => (await sandbox.spawn(["ps", "-o", "stat=", "-p", read(pidFile).trim()]).done).stdout;
  await expect.poll(state).toMatch(/^(Z|$)/);
});

posixTest("nothing in a copy leads back to the project", async ({ sandbox }) => {
  const sh = async (script) => (await sandbox.spawn(["sh", "-c", script]).done).stdout;
  const app = join(sandbox.project, "my app");
  addCase(sandbox, "one", [CHECK], "shop/my app/evals");
  const hook = (folder) => ({ hooks: { Stop: [{ hooks: [{ command: `"${folder}/stop.sh"` }] }] } });
  sandbox.write("shop/my app/.claude/settings.json", { ...hook(app), permissions: { allow: ["Bash(make)"] } });
  sandbox.write("CLAUDE.md", "From above");
  sandbox.write("shop/.gitignore", "node_modules\nbuild\n");
  const files = ["shop/a.txt", "shop/node_modules/lib/b.txt", "outside/c.txt"].map((name) =>
    sandbox.write(name, "old"),
  );
  truncateSync(sandbox.write("shop/build/huge.bin", ""), 2 ** 31);
  const links = {
    absolute: files[0],
    out: "../../outside",
    dangling: join(app, "new.txt"),
    cycle: "cycle",
    up: sandbox.root,
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(app, name));
  const commit = "git add -A && git -c user.name=a -c user.email=a@example.com commit -qm Work";
  await sh(`git init -b trunk && git remote add origin nowhere && ${commit} && mkfifo pipe`);

  const work = `for file in absolute out/c.txt dangling ../node_modules/lib/b.txt; do echo new > $file; done
    ${commit} && { git branch --show-current; git log --oneline | wc -l; git remote; ls evals; cat ../../CLAUDE.md; } > seen`;
  const { stdout, stderr } = await sandbox.reins(["eval", "my app", "--keep", "--json", "--", "sh", "-c", work], {
    env: { GIT_DIR: join(sandbox.project, ".git") },
  });
  const [{ copy }] = JSON.parse(stdout).cases;
  expect(read(copy, "seen")).toMatch(/^trunk\n\s*2\nFrom above$/);
  expect([read(copy, "../a.txt"), read(copy, "new.txt")]).toEqual(["new\n", "new\n"]);
  expect(files.map((path) => read(path))).toEqual(["old", "old", "old"]);
  expect(await sh("git status --short; git log --oneline | wc -l")).toMatch(/^\s*1\n$/);
  expect(JSON.parse(read(copy, ".claude/settings.json"))).toMatchObject(hook(copy));
  expect(JSON.parse(read(copy, ".claude/settings.local.json")).permissions.allow).toEqual([]);
  expect(stderr).toContain("Claude Code does not trust this project");
  expect(stderr).toContain("build holds over 1 GB, and is not copied.");
});
