// The client's own idea of a repository's root.

import { join } from "node:path";
import { expect } from "vitest";
import { closedAfter, posixTest } from "../support/fixtures";
import { repositoryIn } from "../support/git";
import { say, scriptedModel, use } from "../support/model";
import { CLAUDE, PROMPT, trustProject } from "../support/shop";

const pushes = (branch) => Array(3).fill([use("Bash", { command: `git push origin ${branch}` })]);

posixTest(
  "a memory learned in a worktree or a subfolder is in the next session's first request",
  async ({ sandbox }) => {
    // The client cuts the name of so long a path's memory folder.
    const deep = join("x".repeat(100), "y".repeat(100));
    trustProject(sandbox);
    const { root: shop, git, commit } = repositoryIn(sandbox, join(sandbox.root, deep));
    commit(Date.now(), { "src/a.ts": "a", ".claude/rules/tax.md": "Round every tax up.\n" });
    const local = sandbox.write(join(deep, ".claude", "settings.local.json"), {
      permissions: { deny: ["Bash(git push *)"] },
    });
    const tree = join(sandbox.root, "tree");
    git("worktree", "add", tree);

    let runs = 0;
    const run = async (folder, script) => {
      const ownIds = script.map((blocks, index) => blocks.map((block) => ({ ...block, id: `toolu_${runs}_${index}` })));
      const model = await closedAfter(scriptedModel([...ownIds, [say("Done.")]]));
      const id = `00000000-0000-4000-8000-00000000000${runs++}`;
      sandbox.project = folder;
      await sandbox.reins(["run", "--", CLAUDE, "-p", PROMPT, "--session-id", id], {
        env: { ANTHROPIC_BASE_URL: model.url },
      });
      return { id, first: String(model.requests.find(({ url }) => url.includes("/v1/messages")).body) };
    };
    const learnIn = async ({ id }, words) => {
      const session = await sandbox.json("show", id);
      expect(session.repository).toBe(shop);
      expect(session.rounds[0].toolCalls[0].decision).toMatchObject({
        rule: "Bash(git push *)",
        source: { path: local },
      });
      const [{ id: alert }] = session.alerts;
      expect(await sandbox.json("learn", alert, "--as", "memory", "--symptom", words, "--yes")).toMatchObject({
        written: true,
      });
      return alert;
    };

    await learnIn(await run(tree, pushes("main")), "Pushing is left to the release job");
    const inSubfolder = await run(join(shop, "src"), pushes("next"));
    expect(inSubfolder.first).toContain("Pushing is left to the release job");
    const alert = await learnIn(inSubfolder, "Open a pull request instead");
    expect((await run(tree, [])).first).toMatch(/Pushing is left to the release job.*Open a pull request instead/);
    expect((await sandbox.json("why", "Round every tax up", "--session", inSubfolder.id)).hits[0].source).toMatchObject(
      {
        path: join(shop, ".claude", "rules", "tax.md"),
        line: 1,
      },
    );

    sandbox.write(join(deep, ".claude", "settings.local.json"), { autoMemoryEnabled: false });
    expect((await run(join(shop, "src"), [])).first).not.toContain("Open a pull request instead");
    expect((await sandbox.json("learn", alert)).forms).not.toContain("memory");
    expect((await sandbox.reins(["learn", alert, "--as", "memory"])).stderr).toContain("Auto-memory is turned off");
  },
);
