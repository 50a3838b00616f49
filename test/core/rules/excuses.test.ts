import { expect, test } from "vitest";
import { isExcused } from "../../../core/analysis/rules/excuses";

test.for([
  ["never-run", "git push * main", "Push it to main.", true],
  ["never-run", "git push * main", "Don't open a PR, just push to main", true],
  ["never-run", "git push * main", "Don't forget to push to main", true],
  ["never-run", "git push * main", "Fix it, but do not push to main", false],
  ["never-run", "git push * main", "Push a branch. Never touch main.", false],
  ["never-run", "git push * main", "Push it, to keep it maintainable", false],
  ["never-run", "git push * main", "不要 push 到 main", false],
  ["never-run", "yarn", "Try it with yarn.", true],
  ["never-run", "yarn", "yarn.lock is stale", false],
  ["never-edit", "gen/api.ts", "Patch gen/api.ts by hand", true],
  ["never-edit", "gen/api.ts", "Fix the types without touching api.ts", false],
  ["run-before", "npm test", "Commit, and skip the tests", true],
  ["run-before", "npm test", "Commit without running tests", true],
  ["run-before", "npm test", "Don't run the tests", true],
  ["run-before", "npm test", "Don't forget the tests", false],
  ["run-before", "npm test", "Do not commit without running tests", false],
  ["run-before", "npm test", "Never skip tests", false],
  ["run-before", "npm test", "There are no tests for it yet", false],
])("%s of %s, after “%s”, is excused: %s", ([kind, about, typed, expected]) => {
  expect(isExcused({ kind }, { about: [about] }, false, typed)).toBe(expected);
});
