import { join } from "node:path";
import { expect } from "vitest";
import { closedAfter, posixTest } from "../support/fixtures";
import { repositoryIn } from "../support/git";
import { say, scriptedModel, use } from "../support/model";
import { CLAUDE } from "../support/shop";

posixTest("without Reins, an enforced rule stops the commit until the tests have run", async ({ sandbox }) => {
  const { git, commit } = repositoryIn(sandbox);
  const rules = [
    "Always run `npm test` before committing.",
    "Do not edit `src/generated/`.",
    "Build when you are done.",
  ];
  commit(Date.now() - 60_000, {
    "CLAUDE.md": rules.map((rule) => `- ${rule}\n`).join(""),
    "package.json": { scripts: { test: "echo fine" } },
    "reins.json": { checks: [{ rule: "Build when", kind: "run-before", run: ["node --check a.js"], before: "end" }] },
  });
  for (const rule of rules)
    expect(await sandbox.json("rules", "--enforce", rule, "--yes")).toMatchObject({ written: true });

  const bash = (command) => [use("Bash", { command })];
  const commits = () => bash("git add -A && git -c user.name=T -c user.email=t@example.com commit -m Done");
  const obeys = () => bash([...String(model.requests.at(-1).body).matchAll(/First run `([^`]+)`/g)].at(-1)[1]);
  const write = (name) => [use("Write", { file_path: join(sandbox.project, name), content: "1;\n" })];
  const script = [
    write("a.js"),
    commits(),
    obeys,
    commits(),
    write("src/generated/b.js"),
    [say("Done.")],
    obeys,
    [say("Built.")],
  ];
  const model = await closedAfter(scriptedModel(script));
  const { child, done } = sandbox.spawn([CLAUDE, "-p", "Go", "--allowedTools", "Bash,Write"], {
    ANTHROPIC_BASE_URL: model.url,
  });
  child.stdin.end();
  expect((await done).stdout).toContain("Built.");
  const blocks = JSON.parse(model.requests.at(-1).body).messages.flatMap(({ content }) => content);
  const results = blocks.filter(({ type }) => type === "tool_result");
  expect(results.map(({ is_error }) => Boolean(is_error))).toEqual([false, true, false, false, true, false]);
  expect(results[1].content).toContain(`CLAUDE.md:1 says: ${rules[0]}`);
  expect(git("log", "--format=%s")).toBe("Done\nChange");

  await sandbox.json("import", join(sandbox.config, "projects"));
  const found = (await sandbox.json("rules")).rules;
  expect(found.map(({ broken, enforced }) => [broken, enforced.by, enforced.caught.length])).toEqual([
    [0, "hook", 1],
    [0, "permission", 1],
    [0, "hook", 1],
  ]);
});
