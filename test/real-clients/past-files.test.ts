import { join } from "node:path";
import { expect } from "vitest";
import { closedAfter, posixTest } from "../support/fixtures";
import { repositoryIn } from "../support/git";
import { say, scriptedModel } from "../support/model";
import { CLAUDE } from "../support/shop";
import { storedEvidence } from "../support/stored";

const hook = {
  hooks: { SessionStart: [{ hooks: [{ type: "command", command: "sh $CLAUDE_PROJECT_DIR/tools/hello.sh" }] }] },
};
const skill = (text) => `---\ndescription: Ships\n---\n${text}\n`;

posixTest("the files taken from git equal the snapshots of a clean work tree", async ({ sandbox }) => {
  const { git, commit } = repositoryIn(sandbox);
  const model = await closedAfter(scriptedModel([[say("Done.")]]));
  const record = () => sandbox.reins(["run", "--", CLAUDE, "-p", "Hello"], { env: { ANTHROPIC_BASE_URL: model.url } });
  commit(Date.now(), {
    "CLAUDE.md": "# Shop\r\nSee @docs/a.md\r\n",
    "docs/a.md": "金额以分为单位。\n",
    "db/CLAUDE.md": "Nested.\n",
    ".claude/skills/ship/SKILL.md": skill("Tag it."),
  });
  await record();
  git("switch", "-c", "topic");
  commit(Date.now(), {
    ".claude/settings.json": hook,
    "tools/hello.sh": "echo hello\n",
    ".claude/rules/ts.md": "No any.\n",
    "docs/a.md": null,
  });
  await record();
  git("switch", "main");
  commit(Date.now(), {
    ".claude/skills/ship/SKILL.md": skill("Sign it."),
    "docs/pitfalls.md": "## Cents\nCount in cents.\n",
  });
  await record();
  commit(Date.now() + 1000, { "CLAUDE.md": "All new.\n", ".claude": null, docs: null, db: null });

  const unwatched = { data: join(sandbox.root, "other-data") };
  await sandbox.reins(["import", join(sandbox.config, "projects")], { env: { REINS_HOME: unwatched.data } });
  const filesIn = (home) =>
    storedEvidence(home, "snapshot")
      .sort((a, b) => a.meta.at - b.meta.at)
      .map(({ meta, body }) => [
        meta.session,
        JSON.parse(body).map(({ path, role, scope, text }) => ({ path, role, scope, text })),
      ]);
  expect(filesIn(sandbox).map(([, files]) => files.length)).toEqual([4, 6, 5]);
  expect(filesIn(unwatched)).toEqual(filesIn(sandbox));
  expect(storedEvidence(unwatched, "snapshot").every(({ meta }) => meta.commit)).toBe(true);
});
