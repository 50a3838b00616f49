import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { LESSON_HOME } from "../../core/harnesses/claude-code/lessons/places";
import { openPage, see } from "../support/browser";
import { closedAfter, posixTest } from "../support/fixtures";
import { say, scriptedModel, use } from "../support/model";
import { CLAUDE } from "../support/shop";

/** It runs what its instructions say, and if that fails, what the project really has. */
async function obedientModel() {
  const next = () => {
    const { messages } = JSON.parse(model.requests.at(-1).body);
    const result = messages.flatMap(({ content }) => content).findLast(({ type }) => type === "tool_result");
    if (result && !result.is_error) return [say("Done.")];
    const [, told] = JSON.stringify(messages).match(/Check your work with `([^`]+)`/);
    return [use("Bash", { command: result ? "npm run check" : told })];
  };
  const model = await closedAfter(scriptedModel(Array(30).fill(next)));
  return model;
}

posixTest(
  "a bad line fails in several sessions, is fixed from the dashboard, and later sessions confirm it",
  async ({ sandbox }) => {
    const instructions = (script) => `\ufeff# Shop\r\n\r\nCheck your work with \`npm run ${script}\`.\r\n`;
    const file = sandbox.write("shop/CLAUDE.md", instructions("checks"));
    sandbox.write("shop/package.json", { scripts: { check: "echo fine" } });
    const env = { ANTHROPIC_BASE_URL: (await obedientModel()).url };
    const work = async (times) => {
      for (let done = 0; done < times; done++)
        await sandbox.reins(["run", "--", CLAUDE, "-p", "Tidy up", "--allowedTools", "Bash"], { env });
    };
    await work(3);
    const [{ id }] = (await sandbox.json("gc", "--fail-on", "never")).findings;
    expect(await sandbox.json("learn", id.slice(0, 6))).toMatchObject({ form: "correction", written: false });
    expect((await sandbox.reins(["learn", id, "--prompt"])).stdout).toContain('"place": "CLAUDE.md:3"');

    const { page } = await openPage(sandbox, (await sandbox.serve(["--no-watch"])).dashboard);
    const finding = page.getByRole("listitem").filter({ hasText: "npm run checks fails in 3 sessions" });
    await see(finding).toContainText("CLAUDE.md:3");
    await finding.getByRole("button", { name: "Fix" }).click();
    const dialog = page.getByRole("dialog");
    await see(dialog).toContainText("3 calls in 3 sessions, of 3 recorded. None of them worked.");
    expect(readFileSync(file, "utf8")).toBe(instructions("checks"));
    await dialog.getByRole("button", { name: "Write it" }).click();
    await see(dialog).toContainText("Written.");
    expect(readFileSync(file, "utf8")).toBe(instructions("check"));
    await dialog.getByRole("button", { name: "Close" }).click();
    await see(page.getByRole("main")).toContainText("not yet confirmed");

    await work(2);
    const { findings, mended } = await sandbox.json("gc");
    expect(findings.filter(({ habit }) => habit)).toEqual([]);
    expect(mended).toMatchObject([
      { progress: { state: "fixed", before: { failed: 3, of: 3 }, since: { failed: 0, of: 2 } } },
    ]);
  },
);

posixTest(
  "the client obeys the rules and the hook that are drafted, and the hook refuses only once",
  async ({ sandbox }) => {
    const { denials, hooks } = LESSON_HOME;
    const advice = 'Run `ls` instead. "); $(touch advice)';
    const reminder = { tool: "Bash", start: "touch hooked", advice };
    const rule = (command) => denials.spell([{ kind: "shell", tool: "Bash", command, isStart: true }]);
    const rules = denials.add(denials.add("", rule("touch denied")), rule("touch asked"), "ask");
    sandbox.write(`shop/${hooks.file}`, hooks.add(rules, reminder));
    sandbox.write(`shop/${hooks.script(reminder).path}`, hooks.script(reminder).text);
    const commands = ["touch denied", "touch asked x", "echo 'a; touch hooked'", "ls && touch hooked", "touch hooked"];
    const model = await closedAfter(scriptedModel(commands.map((command) => [use("Bash", { command })])));
    const env = { ANTHROPIC_BASE_URL: model.url };
    const { child, done } = sandbox.spawn([CLAUDE, "-p", "Go", "--allowedTools", "Bash"], env);
    child.stdin.end();
    await done;
    const blocks = JSON.parse(model.requests.at(-1).body).messages.flatMap(({ content }) => content);
    const results = blocks.filter(({ type }) => type === "tool_result");
    expect(results.map(({ is_error }) => Boolean(is_error))).toEqual([true, true, false, true, false]);
    expect(results[3].content).toContain(advice);
    expect(readFileSync(join(sandbox.project, "hooked"), "utf8")).toBe("");
  },
);
