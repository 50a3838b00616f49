import { describe, expect, test } from "vitest";
import { eventsOfCall } from "../../../core/analysis/rules/call-events";
import { compile } from "../../../core/analysis/rules/checks";
import { step } from "../../../core/rules/evaluator";
import { pathBelow } from "../../../core/util/recorded-paths";

const PLACE = { folder: "/shop", locate: (path) => pathBelow("/shop", path) };
const AROUND = {
  project: "/shop",
  matches: ({ regex }, text) => regex.test(text),
  scripts: { test: ["turbo run test", "vitest run"], verify: ["npm run lint && npm test"], loop: ["npm run loop"] },
  gitHooks: {},
  prefixes: [],
};

const run = (command, end = {}) => eventsOfCall({ kind: "shell", command }, PLACE, end);
const edit = (path, ...added) => ({ on: "edit", path, change: { added, file: { parts: [], isWhole: false } } });
const END = { on: "end" };

/** `+` for each kept occasion and `-` for each breach. The state goes through JSON, as it does in a hook. */
function verdicts(check, events, around = {}) {
  const compiled = compile(check, 1);
  let [state, found] = [{}, ""];
  for (const event of events.flatMap((own) => (typeof own === "string" ? run(own) : own))) {
    const outcome = step(compiled, state, event, { ...AROUND, ...around });
    state = JSON.parse(JSON.stringify(outcome.state));
    if (outcome.verdict) found += outcome.verdict.isKept ? "+" : "-";
  }
  return found;
}

describe("run-before", () => {
  const check = { kind: "run-before", run: ["npm test"], before: "commit" };
  const [EDIT, COMMIT] = [edit("a.ts"), "git commit -m x"];

  test.for([
    ["npm test", "+"],
    ["cd web && CI=1 timeout 60 npm run test -- a 2>&1 | tail -5", "+"],
    ["pnpm --filter web test", "+"],
    ["npm run verify", "+"],
    ["npx vitest run a.test.ts", "+"],
    ["bash -c 'npm test'", "+"],
    ["npm run loop", "-"],
    ["echo npm test", "-"],
    ["npm install vitest", "-"],
    ["cd /elsewhere && npm test", "-"],
    ["cd $WHERE && npm test", ""],
  ])("after %s", ([command, expected]) => {
    expect(verdicts(check, [EDIT, command, COMMIT])).toBe(expected);
  });

  test("goes by the last edit of code, and needs one", () => {
    expect(verdicts(check, [EDIT, "npm test", "sed -i s/a/b/ a.ts", COMMIT, COMMIT])).toBe("-");
    expect(verdicts(check, [EDIT, "npm test", edit("README.md"), COMMIT])).toBe("+");
    expect(verdicts(check, [EDIT, `npm test && ${COMMIT}`, EDIT, `${COMMIT} && npm test`])).toBe("+-");
    expect(verdicts({ ...check, before: "end", files: ["*.md"] }, [EDIT, END, edit("a/b.md"), END, END])).toBe("-");
  });

  test("leaves out what cannot be told", () => {
    const passing = { ...check, pass: true };
    const ended = (result) => [EDIT, run("npm test", { result }), COMMIT];
    expect(["passed", "failed", "unstarted", undefined].map((own) => verdicts(passing, ended(own)))).toEqual([
      "+",
      "-",
      "-",
      "",
    ]);
    expect(verdicts(passing, [EDIT, run("npm test; npm run lint", { result: "failed" }), COMMIT])).toBe("");
    expect(verdicts(check, [EDIT, run(`git add nothing && ${COMMIT}`, { isError: true })])).toBe("");
    const hooked = { gitHooks: { commit: "npm run verify" } };
    expect(verdicts(check, [EDIT, COMMIT, EDIT, `${COMMIT} --no-verify`], hooked)).toBe("-");
  });
});

test.for([
  ["git push * main", "git push -u origin main", "-"],
  ["git push * main", "git -C . push origin HEAD:refs/heads/main", "-"],
  ["git push * main", "git push origin main:backup", "+"],
  ["git push * main", "git push origin main-fix", "+"],
  ["git push * main", "git commit -m 'git push origin main'", ""],
  ["git push * main", "git push -q", ""],
  ["git push * main", "git push -u origin HEAD", ""],
  ["git push * main", "git push origin $BRANCH", ""],
  ["git push --force", "git push origin x --force", "-"],
  ["git push --force", "git push --force-with-lease", "+"],
  ["git push --force", "git push --force --dry-run", ""],
  ["git * --no-verify", "git commit --no-verify -m x", "-"],
  ["rm -rf", "sudo rm -fr a", "-"],
  ["pip install", "uv pip install a", ""],
  ["pytest $", "pytest -n 4", ""],
  ["db:reset", "yarn db:reset", "-"],
  ["db:reset", "grep db:reset package.json", ""],
])("never %s, and %s", ([pattern, command, expected]) => {
  expect(verdicts({ kind: "never-run", commands: [pattern] }, [command])).toBe(expected);
});

test("a bare push goes to its branch, and the right command keeps a ban", () => {
  const pushes = [run("git push", { branch: "main" }), run("git push", { branch: "fix" })];
  expect(verdicts({ kind: "never-run", commands: ["git push * main"] }, pushes)).toBe("-+");
  expect(verdicts({ kind: "never-run", commands: ["npm"], instead: ["pnpm"] }, ["npm i", "pnpm i", "ls"])).toBe("-+");
});

test("a command must have its flag, prefix or pattern", () => {
  const flag = { kind: "run-with", commands: ["cargo build"], flag: "--locked" };
  expect(verdicts(flag, ["cargo build", "cargo build --locked", "cargo test"])).toBe("-+");
  const prefix = { kind: "run-with", commands: ["*"], prefix: "dotenv" };
  expect(verdicts(prefix, ["cd a && dotenv make | tail", "dotenv make && ls", "cd a"])).toBe("+-");
  const message = { kind: "run-with", commands: ["git commit"], match: "-m (feat|fix): " };
  expect(verdicts(message, ["git commit -m 'fix: a'", "git commit -m a"])).toBe("+-");
});

test("files: bans, added lines, pairs and reading first", () => {
  expect(verdicts({ kind: "never-read", files: [".env"] }, ["cat .env", "cat .env.example", "ls .env"])).toBe("-");
  expect(
    verdicts({ kind: "never-edit", files: ["dist/", "!*.md"] }, ["cd dist && echo a > b.js", edit("dist/a.md")]),
  ).toBe("-");
  const lines = [edit("a.py", "# TODO later"), edit("a.py", "# TODO(ann) later"), edit("a.js", "// TODO")];
  expect(verdicts({ kind: "added-lines", files: ["*.py"], where: "TODO", must: "TODO\\(" }, lines)).toBe("-+");
  expect(verdicts({ kind: "added-lines", never: "^// " }, lines)).toBe("++-");
  const pair = { kind: "change-together", files: ["src/"], with: ["NEWS.md"], before: "end" };
  expect(verdicts(pair, [edit("NEWS.md"), edit("src/a.c"), END, edit("src/a.c"), END, END])).toBe("+-");
  const first = { kind: "read-first", read: ["API.md"], files: ["api/"] };
  expect(verdicts(first, ["sed -n 1,9p API.md", edit("api/a.c"), edit("api/b.c")])).toBe("+");
  expect(verdicts(first, [edit("api/a.c"), "cat API.md", edit("api/b.c")])).toBe("-");
});
