import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { expect } from "vitest";
import { openPage, see } from "../support/browser";
import { closedAfter, posixTest } from "../support/fixtures";
import { repositoryIn } from "../support/git";
import { say, scriptedModel, use } from "../support/model";
import { CLAUDE } from "../support/shop";

posixTest(
  "a broken rule is enforced from the dashboard, and then holds without Reins",
  async ({ sandbox }) => {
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
    const bash = (command) => [use("Bash", { command })];
    const commits = () => bash("git add -A && git -c user.name=T -c user.email=t@example.com commit -m Done");
    const obeys = () =>
      bash([...String(models.at(-1).requests.at(-1).body).matchAll(/First run `([^`]+)`/g)].at(-1)[1]);
    const write = (name) => [use("Write", { file_path: join(sandbox.project, name), content: "1;\n" })];
    const folders = sandbox.env.PATH.split(delimiter).filter((folder) => !existsSync(join(folder, "reins")));
    const models = [];
    const session = async (script) => {
      const model = await closedAfter(scriptedModel(script));
      models.push(model);
      const env = { ANTHROPIC_BASE_URL: model.url, PATH: folders.join(delimiter) };
      const { child, done } = sandbox.spawn([CLAUDE, "-p", "Go", "--allowedTools", "Bash,Write"], env);
      child.stdin.end();
      expect((await done).stdout).toContain(script.at(-1)[0].text);
      await sandbox.json("import", join(sandbox.config, "projects"));
      const blocks = JSON.parse(model.requests.at(-1).body).messages.flatMap(({ content }) => content);
      return blocks.filter(({ type }) => type === "tool_result");
    };
    await session([write("first.js"), commits(), [say("Committed.")]]);

    const server = await sandbox.serve(["--no-watch"]);
    const { page, go } = await openPage(sandbox, server.dashboard);
    const [detail, dialog] = [page.getByRole("complementary", { name: "Rule" }), page.getByRole("dialog")];
    const confirm = () => dialog.getByRole("button", { name: "Write it" }).click();
    const open = async () => {
      await go("/health?tab=rules&at=CLAUDE.md:1");
      await see(page.getByText(/^Scanned /)).toBeVisible();
    };
    await open();
    await see(detail).toContainText("Kept on 0 of 1 occasion.");
    await detail.getByRole("button", { name: "Enforce" }).click();
    await see(dialog).toContainText(
      /would have stopped the agent 1 time.*Committed after editing first.js.*PostToolUse/,
    );
    sandbox.write("shop/.claude/settings.json", '{ "env": { "DB": "plain words" } }');
    await confirm();
    await see(dialog.getByRole("status")).toContainText("changed since the draft");
    await see(dialog).not.toContainText("plain words");
    expect(existsSync(join(sandbox.project, ".claude/hooks"))).toBe(false);
    await confirm();
    await see(detail).toContainText("Enforced by a hook, which has stopped nothing yet.");
    for (const rule of rules.slice(1))
      expect(await sandbox.json("rules", "--enforce", rule, "--yes")).toMatchObject({ written: true });

    const results = await session([
      write("a.js"),
      commits(),
      obeys,
      commits(),
      write("src/generated/b.js"),
      bash("command -v reins"),
      [say("Done.")],
      obeys,
      [say("Built.")],
    ]);
    expect(results.map(({ is_error }) => Boolean(is_error))).toEqual([false, true, false, false, true, true, false]);
    expect(results[1].content).toContain(`CLAUDE.md:1 says: ${rules[0]}`);
    expect(results[2].content).toContain("fine");
    expect(git("log", "--format=%s")).toBe("Done\nDone\nChange");
    const found = (await sandbox.json("rules")).rules;
    expect(found.map(({ kept, broken, enforced }) => [kept, broken, enforced.by, enforced.caught.length])).toEqual([
      [1, 1, "hook", 1],
      [0, 0, "permission", 1],
      [1, 1, "hook", 1],
    ]);

    await open();
    await see(detail).toContainText("has stopped the agent 1 time in 1 session");
    await detail.getByRole("button", { name: "Stop enforcing" }).click();
    await confirm();
    await see(detail.getByRole("button", { name: "Enforce", exact: true })).toBeVisible();
    expect(await sandbox.json("rules", "--unenforce", rules[2], "--yes")).toMatchObject({ written: true });
    expect(existsSync(join(sandbox.project, ".claude/hooks/reins-rules.cjs"))).toBe(false);
  },
  300_000,
);
