import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { scanAndKeep, scanProject } from "../../../collector/actions/health";
import { topFindings } from "../../../collector/actions/health/top-findings";
import { projectRules } from "../../../collector/actions/rules";
import { writeConfirmed } from "../../../collector/actions/rules/changes";
import { draftEnforcement } from "../../../collector/actions/rules/enforce";
import { unfolded } from "../../../core/analysis/health/repeats";
import { reportOf } from "../../../core/analysis/health/report";
import { catchUp } from "../../../db/derive";
import { test } from "../../support/fixtures";
import { Recording } from "../../support/recorded";
import { ROOT } from "../../support/sandbox";

const TEXT = "# Shop\n\n- Always run `npm test` before committing.\n- Never run `make deploy`.\n";

const skips = (text) => (session) => session.loaded("CLAUDE.md", text).edit("a.ts").run("git commit -m x");
const keeps = (text) => (session) => session.loaded("CLAUDE.md", text).edit("a.ts").run("npm test && git commit -m x");

function shop(sandbox) {
  vi.stubEnv("REINS_DIST", join(ROOT, "dist"));
  const past = new Recording(sandbox, { "CLAUDE.md": TEXT, "package.json": { scripts: { test: "true" } } });
  const report = () => {
    catchUp(past.store);
    return scanAndKeep(sandbox.project, past.store).report;
  };
  const found = (list = "findings") => report()[list].filter(({ check }) => check === "rule-broken");
  const enforce = (rule) => {
    const draft = draftEnforcement(sandbox.project, past.store, rule);
    const time = new Date(past.clock + 1_800_000);
    for (const { path } of writeConfirmed(draft, draft.digest).changes) utimesSync(path, time, time);
  };
  return { past, report, found, enforce };
}

test("a rule that is often broken leads the start page, and later sessions confirm that enforcing it helped", async ({
  sandbox,
}) => {
  const { past, found, enforce } = shop(sandbox);
  past.sessions(2, skips(TEXT)).sessions(1, keeps(TEXT));
  expect(found()).toEqual([]);
  past.sessions(1, skips(TEXT)).fork();
  const [finding] = found();
  const [{ id }] = projectRules(sandbox.project, past.store).rules;
  expect(finding).toMatchObject({ path: "CLAUDE.md", line: 3, sessions: 3, times: 3, rule: { id, canEnforce: true } });
  expect(finding.message).toBe("“Always run `npm test` before committing” was skipped before 3 of 4 commits.");
  expect(finding.examples.map(({ session }) => session)).toEqual(["s4", "s2", "s1"]);
  expect((await topFindings(past.store)).projects[0].open).toMatchObject([{ id: finding.id }]);

  enforce(finding.rule.place);
  expect(found()).toMatchObject([{ severity: "info", progress: { state: "changed" }, rule: { canEnforce: false } }]);
  past.sessions(3, keeps(TEXT));
  expect(found()).toEqual([]);
  expect(found("mended")).toMatchObject([
    { id: finding.id, progress: { state: "fixed", before: { failed: 3, of: 4 }, since: { failed: 0, of: 3 } } },
  ]);
});

test("a scan that builds on the last one follows a changed check, a changed script and a growing session", ({
  sandbox,
}) => {
  const { past, found } = shop(sandbox);
  const times = () => found().map((finding) => finding.times);
  const never = (pattern) => ({
    "reins.json": { checks: [{ rule: "make deploy", kind: "added-lines", never: pattern }] },
  });
  past.sessions(3, (session) =>
    session.loaded("CLAUDE.md", TEXT).edit("a.ts", "alert(1)").run("npm run ci && git commit -m x"),
  );
  expect([times(), times()]).toEqual([[3], [3]]);
  past.write({ "package.json": { scripts: { ci: "npm test" } }, ...never("eval") });
  expect(times()).toEqual([]);
  past.write(never("alert"));
  expect(times()).toEqual([3]);
  past.keep(past.sittings.at(-1).edit("b.ts", "alert(2)"));
  expect(times()).toEqual([4]);
});

test("a rewording is not a fix until sessions that had it keep the rule", ({ sandbox }) => {
  const { past, found } = shop(sandbox);
  const reworded = "# Shop\n\n## Before every commit\n\n```sh\nnpm test\n```\n";
  past.sessions(4, skips(TEXT));
  const [{ id }] = found();
  past.write({ "CLAUDE.md": reworded });
  expect(found()).toMatchObject([{ id, progress: { state: "changed" } }]);
  past.sessions(2, skips(reworded));
  expect(found()).toMatchObject([{ id, times: 6, progress: { state: "reopened", since: { failed: 2, of: 2 } } }]);
  past.sessions(20, keeps(reworded));
  expect(found("mended")).toMatchObject([{ id, progress: { state: "fixed" } }]);
});

test("a ban that is broken is reported once, and sessions that do nothing of the kind confirm its fix", ({
  sandbox,
}) => {
  const { past, report, found, enforce } = shop(sandbox);
  past.sessions(3, (session) => session.loaded("CLAUDE.md", TEXT).run("make deploy"));
  const recurring = report().findings.filter(({ line, sessions }) => line === 4 && sessions);
  expect(recurring).toMatchObject([{ check: "red-line-broken" }]);
  enforce("make deploy");
  past.sessions(2, keeps(TEXT));
  expect(found("mended")).toMatchObject([{ line: 4, progress: { since: { failed: 0, of: 2 } } }]);
});

test("a line that only text guards is fixed by enforcing it, and not by rewording it or enforcing another", ({
  sandbox,
}) => {
  const { past, report, enforce } = shop(sandbox);
  const abouts = (list) =>
    list.flatMap(unfolded).flatMap(({ check, about }) => (check.includes("red-line") ? about : []));
  past.write({ "CLAUDE.md": `${TEXT}- Always run \`npm run check\` before pushing.\n- Never push to main.\n` });
  past.sessions(1, (session) => session.loaded("CLAUDE.md", TEXT).run("make deploy"));
  const first = report();
  expect(abouts(first.findings)).toHaveLength(5);
  for (const rule of ["npm run check", "push to main"]) enforce(rule);
  expect(abouts(report().findings)).toContain("npm test before git commit");
  const fenced = "## Shipping\n\n```sh\nnpm test\n```\n\n## Off limits\n\n```sh\nmake deploy\n```\n";
  past.write({ "CLAUDE.md": `${fenced}\n- Always run \`npm run check\` before pushing.\n- Never push to main.\n` });
  const { mended } = reportOf(scanProject(sandbox.project, past.store), first, first.trend);
  expect(abouts(mended).sort()).toEqual(["Bash(git push * main)", "npm run check before git push"]);
});
