import { readFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect } from "vitest";
import { openPage, see } from "../support/browser";
import { makeFiveLayer } from "../support/five-layer";
import { closedAfter, posixTest } from "../support/fixtures";
import { say, scriptedModel, use } from "../support/model";
import { REINS } from "../support/sandbox";
import { CLAUDE } from "../support/shop";

posixTest("a hook that breaks is found and marked on the trend, and clears once it is fixed", async ({ sandbox }) => {
  makeFiveLayer(sandbox);
  const task = (n) => [
    [
      use("Write", {
        file_path: join(sandbox.project, "src", "cart", `new-${n}.js`),
        content: "export const a = 1;\n",
      }),
    ],
    [say("Done.")],
  ];
  const model = await closedAfter(scriptedModel([1, 2, 3].flatMap(task)));
  const work = () =>
    sandbox.reins(["run", "--", CLAUDE, "-p", "Add a file"], { env: { ANTHROPIC_BASE_URL: model.url } });
  const scan = () => sandbox.json("gc", "--fail-on", "never");

  await work();
  expect(await scan()).toMatchObject({ findings: [], score: { value: 100 }, trend: { changes: [] } });

  const script = ".claude/hooks/format-lint.mjs";
  const source = readFileSync(join(sandbox.project, script), "utf8");
  rmSync(join(sandbox.project, script));
  await work();
  const broken = await scan();
  expect(broken.findings.find(({ check }) => check === "missing-hook-script")).toMatchObject({
    path: ".claude/settings.json",
    status: "new",
  });
  expect(broken.trend.changes).toMatchObject([
    {
      changed: [{ name: script, how: "removed" }],
      before: { hookFailures: { value: 0, samples: 1 } },
      after: { hookFailures: { value: 50, samples: 1 } },
    },
  ]);

  const server = await sandbox.serve(["--no-watch"]);
  const { page, go } = await openPage(sandbox, server.dashboard);
  const tab = (name) => page.getByRole("navigation", { name: "Health" }).getByRole("link", { name }).click();
  await go("/health");
  await see(page.getByRole("region", { name: /^Errors/ })).toContainText("format-lint.mjs");
  await tab("Map");
  const hooks = page.getByRole("region", { name: "policy" }).getByRole("listitem");
  await see(hooks.filter({ has: page.getByRole("img", { name: "error" }) })).toHaveText([
    /format-lint\.mjs.*mechanism/,
  ]);
  await tab("Trend");
  const marks = page.getByRole("figure", { name: "Hook failures" }).getByRole("link", { name: /^Change/ });
  await see(marks).toHaveAccessibleName("Change 1: format-lint.mjs removed");
  await see(page.getByRole("region", { name: "What changed" })).toContainText(source.split("\n")[0]);
  await see(page.getByRole("row", { name: /Hook failures/ }).getByRole("cell")).toHaveText([
    "0 1 session",
    "50 1 session",
    "+50",
  ]);

  sandbox.write(`shop/${script}`, source);
  await tab("Findings");
  await page.getByRole("button", { name: "Scan again" }).click();
  await see(page.getByRole("region", { name: "Score" })).toContainText(/Nothing (to fix|found)/);
  await see(page.getByRole("region", { name: "Fixed" })).toContainText("missing-hook-script");
  await work();
  const mended = await scan();
  // The scripted agent never runs the tests that CLAUDE.md asks for.
  expect(mended.findings).toMatchObject([{ check: "rule-broken", sessions: 3 }]);
  expect(mended.trend.changes[1]).toMatchObject({
    title: "format-lint.mjs added",
    after: { hookFailures: { value: 0 } },
  });
});

posixTest("after an edit and --continue, the later rounds count after the change", async ({ sandbox }) => {
  sandbox.write("shop/CLAUDE.md", "Be brief.\n");
  sandbox.write("shop/.claude/settings.json", { permissions: { deny: ["Bash(rm *)"] } });
  const script = [[say("Done.")], [use("Bash", { command: "rm -r build" })], [say("Refused.")]];
  const model = await closedAfter(scriptedModel(script));
  const work = (...flags) =>
    sandbox.reins(["run", "--", CLAUDE, "-p", "Tidy up", ...flags], { env: { ANTHROPIC_BASE_URL: model.url } });
  await work();
  sandbox.write("shop/CLAUDE.md", "Be brief.\nAlways remove the build.\n");
  await work("--continue");
  expect(String(model.requests.at(-1).body)).toContain("Always remove the build.");
  expect((await sandbox.json("gc", "--fail-on", "never")).trend.changes).toMatchObject([
    { title: "CLAUDE.md edited", before: { denials: { value: 0 } }, after: { denials: { value: 50 } } },
  ]);
});

posixTest("the installed /gc command gives the model the report", async ({ sandbox }) => {
  makeFiveLayer(sandbox);
  const installed = join(sandbox.project, ".claude", "commands", "gc.md");
  const example = readFileSync(installed, "utf8");
  rmSync(installed);
  const shim = sandbox.write("bin/reins", `#!/bin/sh\nexec "${process.execPath}" "${REINS}" "$@"\n`, 0o755);
  await sandbox.reins(["gc", "--install-command", "--yes"]);
  expect(readFileSync(installed, "utf8")).toBe(example);

  rmSync(join(sandbox.project, ".claude", "hooks", "save-git.mjs"));
  const model = await closedAfter(scriptedModel([[say("One hook is broken.")]]));
  const env = { ANTHROPIC_BASE_URL: model.url, PATH: dirname(shim) + delimiter + sandbox.env.PATH };
  const { child, done } = sandbox.spawn([CLAUDE, "-p", "/gc"], env);
  child.stdin.end();
  await done;
  expect(model.requests.map(({ body }) => String(body)).join()).toMatch(
    /Harness health: 90 of 100.*missing-hook-script/,
  );
});
