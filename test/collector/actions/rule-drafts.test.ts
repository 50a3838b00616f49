import { existsSync, readFileSync } from "node:fs";
import { expect } from "vitest";
import { makeEdit } from "../../../collector/actions/health/edits";
import { projectRules, tryCheck } from "../../../collector/actions/rules";
import { draftCheck, draftRemoval, maskedCoverage } from "../../../collector/actions/rules/drafts";
import { catchUp } from "../../../db/derive";
import { test } from "../../support/fixtures";
import { Recording } from "../../support/recorded";

const TEXT = "# Shop\n\n- Keep the logs quiet.\n- Keep the logs short.\n";
const CHECK = { kind: "added-lines", never: "console\\.log" };

function recorded(sandbox, work, files = {}) {
  const past = new Recording(sandbox, { "CLAUDE.md": TEXT, ...files });
  past.sessions(1, (session) => work(session.loaded("CLAUDE.md", TEXT)));
  catchUp(past.store);
  return past.store;
}

test("a saved draft counts as it did on trial, and leaves the rest of reins.json as it was", ({ sandbox }) => {
  const config = '\ufeff{\r\n\t// Ours\r\n\t"gc": { "ignore": [] }\r\n}\r\n';
  const store = recorded(sandbox, (own) => own.edit("a.ts", "console.log(1)").edit("b.ts"), { "reins.json": config });
  const { trial, edit } = draftCheck(sandbox.project, store, CHECK, "logs quiet");
  expect(trial).toMatchObject({ kept: 1, broken: 1 });
  expect(readFileSync(edit.path, "utf8")).toBe(config);
  makeEdit(edit);
  const saved = readFileSync(edit.path, "utf8");
  expect(saved.startsWith(config.slice(0, -5))).toBe(true);
  expect(saved).not.toMatch(/[^\r]\n/);
  expect(projectRules(sandbox.project, store)).toMatchObject({
    problems: [],
    rules: [{ check: CHECK, checkFrom: "reins.json", kept: 1, broken: 1 }, { check: null }],
  });
  expect(() => draftCheck(sandbox.project, store, CHECK, "logs quiet")).toThrow("already has this check");
});

test("a written check is changed or removed, and the others and the comments stay", ({ sandbox }) => {
  const line = (rule, check) => JSON.stringify({ rule, ...check });
  const config = (...lines) => `\ufeff{ "checks": [\r\n${lines.map((own) => `\t${own}\r\n`).join("")}] }`;
  const [short, other] = [line("logs short", CHECK), { ...CHECK, never: "alert" }];
  const store = recorded(sandbox, (own) => own.edit("a.ts", "alert(1)"), {
    "reins.json": config(`${short}, // Ours`, line("logs quiet", CHECK)),
  });
  const { trial, edit } = draftCheck(sandbox.project, store, other, "logs quiet", CHECK);
  expect(trial.broken).toBe(1);
  expect(edit.after).toBe(config(`${short}, // Ours`, line("logs quiet", other)));
  makeEdit(edit);
  const removing = (rule, check) => draftRemoval(sandbox.project, store, rule, check).edit.after;
  expect(() => removing("logs quiet", CHECK)).toThrow("no longer has this check");
  expect(removing("logs quiet", other)).toBe(config(`${short} // Ours`));
  expect(removing("logs short", CHECK)).toBe(config(" // Ours", line("logs quiet", other)));
});

test("a draft that cannot be saved says why, and a private rule is not quoted to the team", ({ sandbox }) => {
  const store = recorded(sandbox, (own) => own.edit("a.ts"), { "CLAUDE.local.md": "- Call me Captain.\n" });
  const drafting = (check, rule) => () => draftCheck(sandbox.project, store, check, rule);
  expect(drafting(CHECK, "Keep the logs")).toThrow("Both CLAUDE.md:3 and CLAUDE.md:4");
  expect(drafting(CHECK, "")).toThrow("No rule has these words");
  expect(drafting({ kind: "never-run" }, "quiet")).toThrow('"commands" must be');
  const { edit } = drafting(CHECK, "Captain")();
  expect(existsSync(edit.path)).toBe(false);
  expect(edit.after).not.toContain("Captain");
  makeEdit(edit);
  expect(projectRules(sandbox.project, store).rules.find(({ check }) => check).path).toBe("CLAUDE.local.md");
  sandbox.write("shop/reins.json", '{ "checks": [');
  expect(drafting(CHECK, "quiet")).toThrow(/reins.json cannot be changed.*not valid JSON/);
});

test("an agent's draft cannot confirm a guess at a secret, or count a session that it may not see", ({ sandbox }) => {
  const secret = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;
  const store = recorded(sandbox, (own) => own.run(`deploy ${secret}`, {}, `Using ${secret}`).edit("a.ts", secret));
  const guess = secret.slice(0, 12);
  const brokenBy = (check, ids = ["s1"]) => maskedCoverage(sandbox.project, store, new Set(ids)).trial(check).broken;
  for (const check of [
    { kind: "never-match", on: "output", pattern: guess },
    { kind: "never-match", on: "command", pattern: guess },
    { kind: "added-lines", never: guess },
    { kind: "never-run", commands: [`deploy ${secret}`] },
  ])
    expect([tryCheck(sandbox.project, store, check).broken, brokenBy(check)]).toEqual([1, 0]);
  const plain = { kind: "never-run", commands: ["deploy"] };
  expect([brokenBy(plain), brokenBy(plain, [])]).toEqual([1, 0]);
});
