import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { openPage, see } from "../support/browser";
import { closedAfter, posixTest } from "../support/fixtures";
import { say, scriptedModel, use } from "../support/model";
import { CLAUDE, makeShop, PROMPT } from "../support/shop";

const TRAILER = "Co-Authored-By: Claude <noreply@anthropic.com>";

const IMPORTS = [
  "See @docs/0.md.",
  "请参考@docs/1.md中的规范",
  "_@docs/2.md_",
  "[@docs/3.md](docs/3.md)",
  "|a|\n|-|\n| @docs/4.md |",
  "|a|\n|-|\n| @docs/5.md|",
];
const PLANTED = ["db/CLAUDE.md", "web/AGENTS.md", ".claude/skills/flat.md", ".claude/skills/team/deep/SKILL.md"];

async function record(sandbox, args = []) {
  const hook = (command) => ({ type: "command", command });
  const offer = JSON.stringify({
    hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: "The formatter ran." },
  });
  makeShop(sandbox, {
    hooks: { PostToolUse: [{ matcher: "Read", hooks: [hook(`echo '${offer}'`), hook("echo unheard advice")] }] },
  });
  sandbox.write(
    "shop/AGENTS.md",
    `\ufeff# Shop\r\n\r\n<!-- for people -->\r\n\r\n金额以分为单位。\r\nSee @docs/style.md\r\n\r\n${IMPORTS.join("\r\n\r\n")}`,
  );
  rmSync(join(sandbox.project, "CLAUDE.md"));
  symlinkSync("AGENTS.md", join(sandbox.project, "CLAUDE.md"));
  for (const index of IMPORTS.keys()) sandbox.write(`shop/docs/${index}.md`, `seedling import ${index}\n`);
  for (const name of PLANTED) sandbox.write(`shop/${name}`, `---\ndescription: Helps\n---\nseedling ${name}\n`);
  for (const name of ["db/schema.sql", "web/a.txt"]) sandbox.write(`shop/${name}`, "1\n");
  sandbox.write("shop/docs/style.md", "Indent by two.\n");
  sandbox.write("shop/.claude/rules/ts.md", '---\npaths: ["**/*.ts"]\n---\n\nNo any.\n');
  const script = [
    [
      use("Read", { file_path: join(sandbox.project, "auth.ts") }),
      use("Bash", { command: "cat db/schema.sql" }),
      use("Read", { file_path: join(sandbox.project, "web/a.txt") }),
    ],
    [use("Bash", { command: `git commit -m "Fix expiry" -m "${TRAILER}"` })],
    [say("Done.")],
  ];
  const model = await closedAfter(scriptedModel(script));
  await sandbox.reins(["run", "--", CLAUDE, "-p", PROMPT, ...args], { env: { ANTHROPIC_BASE_URL: model.url } });
}

posixTest.for([[[]], [["--model", "claude-haiku-4-5"]]])(
  "why gives file and line as they were then (%j)",
  async ([args], { sandbox }) => {
    await record(sandbox, args);
    sandbox.write("shop/CLAUDE.md", "All new.\n");
    rmSync(join(sandbox.project, ".claude"), { recursive: true });
    const hit = async (text) => (await sandbox.json("why", text)).hits[0];
    const at = (name, line) => ({ kind: "instructions", path: join(sandbox.project, name), line });
    expect(await hit("金额")).toMatchObject({ source: at("CLAUDE.md", 5), firstRound: "req_1", certainty: "reported" });
    expect(await hit("indent by two")).toMatchObject({
      source: at("docs/style.md", 1),
      reason: "imported by CLAUDE.md",
    });
    expect(await hit("No any.")).toMatchObject({
      source: at(".claude/rules/ts.md", 5),
      firstRound: "req_2",
      reason: expect.stringContaining("matched auth.ts"),
    });
    expect(await hit("formatter ran")).toMatchObject({
      source: { kind: "hook", hook: expect.stringMatching(/^echo '/) },
    });
    expect((await sandbox.json("why", "金额")).notSent).toEqual([]);
    const { hits, notSent } = await sandbox.json("why", "seedling");
    const short = (path) => path.slice(sandbox.project.length + 1);
    expect(
      Object.fromEntries([...hits, ...notSent].map((own) => [short((own.source ?? own).path), own.reason])),
    ).toEqual({
      "docs/0.md": "imported by CLAUDE.md",
      "docs/1.md": expect.stringContaining("no space before the @"),
      "docs/2.md": "imported by CLAUDE.md",
      "docs/3.md": "imported by CLAUDE.md",
      "docs/4.md": "imported by CLAUDE.md",
      "docs/5.md": expect.stringContaining('takes the "|" after it'),
      "db/CLAUDE.md": "loaded with db/schema.sql, which lies in its folder",
      "web/AGENTS.md": expect.stringContaining("a project that has a CLAUDE.md"),
      ".claude/skills/flat.md": expect.stringContaining("Move it to .claude/skills/flat/SKILL.md"),
      ".claude/skills/team/deep/SKILL.md": expect.stringContaining("Move it to .claude/skills/deep/SKILL.md"),
    });
    expect((await sandbox.json("why", "unheard advice")).notSent).toMatchObject([
      { hook: "echo unheard advice", reason: expect.stringContaining("not delivered") },
    ]);
    expect((await sandbox.reins(["why", "for", "people"])).stdout).toMatch(
      /^“for people” is in CLAUDE\.md:3, but in no recorded request\. It is in an HTML comment/,
    );
    expect(await sandbox.reins(["why", " "])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("Give some text"),
    });
  },
);

posixTest("a commit's Co-Authored-By line is at most two clicks from its source", async ({ sandbox }) => {
  await record(sandbox);
  const { id } = await sandbox.onlySession();
  const { page, go, detail, press, selected } = await openPage(
    sandbox,
    (await sandbox.serve(["--no-watch"])).dashboard,
  );

  await go(`/sessions/${id}?round=req_2`);
  await detail.getByRole("button", { name: "Why did it do this?" }).click();
  await detail.getByRole("region", { name: "Candidates" }).getByRole("button").first().click();
  await see(detail.getByRole("region", { name: /^Found in/ })).toContainText(
    /commit attribution.*Since round 1.*Co-Authored-By/,
  );

  await go(`/sessions/${id}?round=req_2`);
  await detail.getByText(TRAILER).evaluate((command) => {
    const start = command.textContent.indexOf("Co-Authored-By");
    getSelection().setBaseAndExtent(command.firstChild, start, command.firstChild, start + "Co-Authored-By".length);
  });
  await page.getByRole("link", { name: "Where did this come from?" }).click();
  await see(page.getByRole("heading", { level: 1 })).toContainText(
    "built-in commit attribution reminder, in every round since 1; the attribution setting turns it off",
  );
  await page.getByRole("region", { name: "Standing instructions" }).getByRole("link").first().click();
  await see(detail.locator("mark").first()).toHaveText("Co-Authored-By");

  await press("5");
  await see(detail).toContainText("The model got it in round 2");
  await see(detail).toContainText("The model did not get it.");
  await press("j");
  await press("3");
  await see(detail.getByRole("button", { name: /entered.*ts\.md:5/ })).toBeVisible();

  await press("Control+k");
  await page.getByRole("combobox", { name: "Search everything" }).fill("Done.");
  await page
    .getByRole("dialog")
    .getByRole("option", { name: /^answer/i })
    .click();
  await see(selected).toContainText("Done.");
});
