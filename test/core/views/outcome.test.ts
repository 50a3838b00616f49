import { applyPatch, structuredPatch } from "diff";
import { describe, expect, test } from "vitest";
import { outcomeLines } from "../../../cli/output/outcome-text";
import { checkName, describeOutcome } from "../../../core/model/outcome-words";
import { writeMarkdown } from "../../../core/sharing/files/markdown";
import { outcomeOf } from "../../../core/views/outcome";
import { countLines, Overlay } from "../../../core/views/outcome/net-diff";
import { loadMasked } from "../../../db/sessions/masked";
import { logged, SESSION, storeOf } from "../../support/evidence";
import { use } from "../../support/model";
import { FAILURE, SUCCESS, Work } from "../../support/work";

const contextsOf = (work) => loadMasked(storeOf([logged(work)]), SESSION);
const outcome = (work) => outcomeOf(contextsOf(work));
const verdicts = (work) => outcome(work).checks.map((check) => `${checkName(check)} ${check.verdict}`);
const create = (work, name, content) =>
  work.call("Write", { file_path: name, content }, `File created successfully at: ${name}`);

function patched(work, oldStart, lines) {
  const round = ++work.round;
  const toolUseResult = { structuredPatch: [{ oldStart, newStart: oldStart, lines }] };
  return work
    .response(round, [use("Edit", { file_path: "/work/shop/a.ts", old_string: "?", new_string: "!" })])
    .result(`toolu_${round}_0`, "Updated.", { toolUseResult });
}

describe("files", () => {
  test("are those that changed, each with its net diff and its rounds", () => {
    const work = create(new Work(), "/work/shop/new.ts", "one\ntwo\n")
      .edit("two", "2\nthree", "new.ts")
      .edit("a", "b", "back.ts")
      .edit("b", "a", "back.ts")
      .call("Edit", { file_path: "/work/shop/refused.ts", old_string: "a", new_string: "b" }, "Not read yet", true)
      .run("cd docs && sed -i s/a/b/ guide.md && git rm old.md; rm -rf dist; rm /tmp/log");
    const { files, counts } = outcome(create(work, "/tmp/plan.md", "Plan\n"));
    expect(files).toMatchObject([
      { path: "new.ts", state: "new", added: 3, removed: 0, rounds: ["req_1", "req_2"] },
      { path: "back.ts", state: "changed", diff: [], isPartial: undefined },
      { path: "docs/guide.md", isPartial: true },
      { path: "docs/old.md", state: "deleted" },
      { path: "/tmp/plan.md", isOutside: true },
    ]);
    expect(files[0].diff[0].hunks[0].lines).toEqual(["+one", "+2", "+three"]);
    expect(counts.files).toBe(4);
  });

  test("in a worktree beside the project count, and a client's own do not", () => {
    const work = create(create(new Work(), "/work/shop.trees/cart/a.ts", "a\n"), "/home/me/.claude/plans/p.md", "b\n");
    expect(outcome(work).files.map(({ path, isOutside }) => [path, isOutside])).toEqual([
      ["../shop.trees/cart/a.ts", undefined],
      ["/home/me/.claude/plans/p.md", true],
    ]);
  });

  test("edits that a formatter came between are told apart, and a line counts once", () => {
    const work = patched(patched(new Work(), 5, [" x", "-a", "+b", "+c"]), 5, [" formatted", "-c", "+d"]);
    const [{ diff, added, removed }] = outcome(work).files;
    expect([diff.length, added, removed]).toEqual([2, 2, 1]);
  });

  test("any series of patches gives a diff that leads from the first text to the last", () => {
    let seed = 7;
    const below = (limit) => {
      seed = (seed * 48271) % 2147483647;
      return seed % limit;
    };
    const textOf = (lines) => `${lines.join("\n")}\n`;
    for (let trial = 0; trial < 100; trial++) {
      const first = Array.from({ length: 60 }, (_, index) => `line ${index}`);
      const overlay = new Overlay();
      let lines = first;
      for (let step = 0; step < 8; step++) {
        const fresh = Array.from({ length: below(4) }, (_, index) => `new ${step}.${index}`);
        const next = lines.toSpliced(below(lines.length), below(4), ...fresh);
        expect(overlay.patch(structuredPatch("a", "a", textOf(lines), textOf(next)).hunks)).toBe(true);
        lines = next;
      }
      const part = overlay.part();
      const count = (hunk, sign) => hunk.lines.filter((line) => line[0] !== sign).length;
      const hunks = part.hunks.map((hunk) => ({ ...hunk, oldLines: count(hunk, "+"), newLines: count(hunk, "-") }));
      expect(applyPatch(textOf(first), { hunks })).toBe(textOf(lines));
      expect(countLines([part])).toEqual({
        added: lines.filter((line) => !first.includes(line)).length,
        removed: first.filter((line) => !lines.includes(line)).length,
      });
    }
  });
});

describe("a check's last verdict", () => {
  test("is replaced by the same command, whatever its wrappers and pipes, or by a wider one", () => {
    expect(verdicts(new Work().fail("npm test").run("timeout 60 npm run test 2>&1 | tail", SUCCESS))).toEqual([
      "npm run test passed",
    ]);
    expect(verdicts(new Work().fail("npm test a.test.ts").run("cd /work/shop && npm test", SUCCESS))).toEqual([
      "npm test passed",
    ]);
    const twoWays = new Work()
      .fail("cd e2e && npx playwright test cart.spec.ts")
      .run("pnpm test e2e/cart.spec.ts | grep -E '(passed|failed)'", "  20 passed (17.8s)");
    expect(verdicts(twoWays)).toEqual(["pnpm test e2e/cart.spec.ts passed"]);
  });

  test.for([
    ["npm test", "npm test a.test.ts"],
    ["npm test", "npm run lint"],
    ["npm test", "cd web && npm test"],
    ["make test", "make"],
    ["tsc -p web", "tsc"],
    ["jest a.test.ts", "jest a.test.ts -t one"],
  ])("of %s stands after %s has passed", ([failed, passed]) => {
    const own = outcome(new Work().fail(failed).run(passed, SUCCESS));
    expect(own.checks.map(({ verdict }) => verdict)).toEqual(["failed", "passed"]);
    expect(describeOutcome(own)).toContain("1 of 2 checks last failed");
  });

  test("that failed does not come back when the pass that replaced it is replaced in turn", () => {
    const work = new Work().fail("npm test src/a.ts").run("npm test src/a.ts", SUCCESS);
    expect(verdicts(work.run("npm test src/b.ts", SUCCESS))).toEqual(["npm test src/b.ts passed"]);
  });

  test("of a line with several is put down to none of them, until each has run again", () => {
    const work = new Work().fail("npm run lint && npm test").run("npm test", SUCCESS);
    expect(verdicts(work)).toEqual(["one of npm run lint, npm test failed", "npm test passed"]);
    expect(verdicts(work.run("npm run lint"))).toEqual(["npm run lint passed", "npm test passed"]);
  });

  test("comes with the edits after it, and with a later run that shows none", () => {
    const work = new Work().edit("a", "b", "early.ts").run("npm test | tail", FAILURE).edit("a", "b");
    const { checks, counts } = outcome(work.run("npm test | grep cart", "cart"));
    expect(checks).toMatchObject([
      { verdict: "failed", round: "req_2", editedAfter: [{ path: "auth.ts", round: "req_3" }], unclear: "req_4" },
    ]);
    expect(counts).toEqual({ files: 2, commits: 0, pulls: 0, check: "failed", unchecked: 1 });
  });
});

test("commits and pull requests are those that were made, and the summary counts the same", () => {
  const work = new Work()
    .run("git commit -m Fix", "[main 1a2b3c4] Fix\n 1 file changed")
    .run("git commit -qm Quiet && git log --oneline -2", "5d6e7f8 Quiet\n1a2b3c4 Fix")
    .fail("git commit -m Refused", "Exit code 1\nhusky - pre-commit script failed")
    .run("gh pr view", "https://github.com/acme/shop/pull/1")
    .run('git push && gh pr create --title "Fix it"', "https://github.com/acme/shop/pull/2");
  const contexts = contextsOf(work);
  const { commits, pulls, counts } = outcomeOf(contexts);
  expect(commits).toMatchObject([
    { hash: "1a2b3c4", round: "req_1" },
    { hash: "5d6e7f8", subject: "Quiet" },
  ]);
  expect(pulls).toEqual([{ url: "https://github.com/acme/shop/pull/2", title: "Fix it", round: "req_5" }]);
  expect(contexts.session.outcome).toEqual(counts);
});

test("each turn has its end, and the time adds up to the session's length", () => {
  const work = new Work().edit("a", "b").answer("It is **fixed**.").prompt("Now the docs").run("ls");
  const contexts = contextsOf(work.prompt("[Request interrupted by user]"));
  const { asked, turns, time } = outcomeOf(contexts);
  expect(asked.text).toBe("Fix the tests");
  expect(turns).toMatchObject([
    { end: "answered", ending: "It is fixed.", files: 1, round: "req_2" },
    { end: "interrupted", files: 0 },
  ]);
  expect(time.map(({ use: what }) => what)).toEqual(expect.arrayContaining(["model", "tools", "person"]));
  expect(time.reduce((all, { amount }) => all + amount, 0)).toBe(contexts.session.endedAt - contexts.session.startedAt);
});

test("a long session fits a small terminal, with wide characters and without control codes", () => {
  const work = new Work().times(30, (own, index) =>
    own
      .prompt(`${"修复".repeat(60)} ${index}`)
      .edit("a", "b", `${"deep/".repeat(30)}\u001b[2J${index}.ts`)
      .run(`npm run test:${index}`, SUCCESS)
      .run("git commit -m x", `[main ${1000000 + index}] x`)
      .answer("Done."),
  );
  const contexts = contextsOf(work);
  const lines = outcomeLines(contexts.session, outcomeOf(contexts), { rows: 22, columns: 80 });
  expect(lines).toHaveLength(22);
  expect(lines.filter((line) => line.replace(/[修复]/g, "xx").length > 80 || line.includes("\u001b"))).toEqual([]);
});

test("what leaves is masked, and a report leads with it", () => {
  const work = new Work()
    .run("cat .env", "DB_PASSWORD=sw0rdFish9x")
    .edit("a", "login('sw0rdFish9x')")
    .run("npm test -- --as sw0rdFish9x", SUCCESS)
    .run("git commit -qm 'Drop sw0rdFish9x'");
  const contexts = contextsOf(work);
  const masked = outcomeOf(contexts);
  expect(masked.counts).toMatchObject({ files: 1, commits: 1, check: "passed" });
  expect(JSON.stringify(masked)).not.toContain("sw0rdFish9x");
  expect(writeMarkdown(contexts.session, contexts.load, "", masked)).toMatch(
    /^# .*\n\nChanged 1 file \(\+1 −1\) and made 1 commit\. Its one check last passed\..*## Outcome.*`auth.ts`.*### Round 1/s,
  );
});
