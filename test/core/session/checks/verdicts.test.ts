// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are shell commands
import { describe, expect, test } from "vitest";
import { harnessNamed } from "../../../../core/harnesses";
import { fingerprintCall } from "../../../../core/session/fingerprints/call";
import { checkOf } from "../../../../core/session/fingerprints/check";
import { fingerprintResult } from "../../../../core/session/fingerprints/result";
// What the real runners printed for toy projects, once passing and once failing.
import outputs from "./toy-outputs.json";

function verdict(command, output, exit = 0, { harness = "claude-code", tool = "Bash" } = {}) {
  const call = fingerprintCall(tool, { command }, harnessNamed(harness).tools);
  return checkOf(call, fingerprintResult(exit ? `Exit code ${exit}\n${output}` : output, exit > 0), exit > 0);
}

const linesOf = (output) => output.replace(/\n$/, "").split("\n");
const tail = (output, count) => linesOf(output).slice(-count).join("\n");
const { jest, tsc, pytest, mocha } = outputs;
const bun = outputs["bun test"];

describe.for(Object.entries(outputs))("%s", ([command, runs]) => {
  test.for(["passed", "failed"])("%s", (expected) => {
    const output = runs[expected];
    expect(verdict(command, output, expected === "failed" ? 1 : 0)).toBe(expected);
    expect(verdict(`${command} || true`, output.replaceAll("\n", "\r\n"))).toBe(expected);
    expect(verdict(`cd app && ${command} 2>&1 | tail -40`, tail(output, 40))).toBe(expected);
    // However little is left of it, it is never misread.
    for (let count = 1; count <= 12; count++) {
      const start = linesOf(output).slice(0, count).join("\n");
      expect([expected, undefined]).toContain(verdict(`${command} 2>&1 | tail -${count}`, tail(output, count)));
      expect([expected, undefined]).toContain(verdict(`${command} 2>&1 | head -n ${count}`, start));
    }
  });
});

test.for([
  ["npm test", "Tests: 1 failed, 1 total\nTests: 9 passed, 9 total", 0, "passed"],
  ["npm test", jest.failed, 0, "failed"],
  ["npm test", jest.passed, 1, "failed"],
  ["npm test | tail", `FAIL upload.ts\n1 failed\nerror: no network\n${bun.passed}`, 0, "passed"],
  ["npm test && git commit -m x", `${jest.passed}nothing to commit`, 1, "passed"],
  ["npm run build && ./app", "No config\nGiving up", 1, undefined],
  ["./prepare && npm test", "No config\nGiving up", 1, undefined],
  ["npm test | grep FAIL", "", 1, undefined],
  ["npm test | grep Tests:", "Tests: 2 passed, 2 total", 0, "passed"],
  ["mocha | grep passing", "  2 passing (3ms)", 0, undefined],
  ["npm test > log 2>&1; tail log", jest.failed, 0, "failed"],
  ["npm test > log 2>&1; true", "", 0, undefined],
  ["npm test &", "", 0, undefined],
  ["! npm test", "Oh", 0, undefined],
  ["true || tsc", "", 0, undefined],
  ["set -o pipefail; npm run lint | tail -1", "Bad\nWorse", 1, "failed"],
  ["set -e\nnpm run lint\necho Done", "Done", 0, "passed"],
  ["npm run lint\necho Done", "Oh\nDone", 0, undefined],
  ["test -f a && tsc; echo Done", "Done", 0, undefined],
  ['npm run lint; echo "exit: $?"', "Oh\nexit: 1", 0, "failed"],
  ["npm run lint; echo $?", "Oh\n0", 0, "passed"],
  ['npm run lint | tail -1; echo "exit: $?"', "Oh\nexit: 0", 0, undefined],
  ['npm run lint | tail -1; echo "exit: ${PIPESTATUS[0]}"', "Oh\nexit: 1", 0, "failed"],
  ["cd a && npm run lint | tail -1; echo ${pipestatus[1]}", "Oh\n0", 0, "passed"],
  ["tsc | tail -1 && eslint | tail -1; echo ${PIPESTATUS[0]}", "Oh\n0", 0, undefined],
  ["npm run lint && echo Good || echo Bad", "Oh\nGood", 0, "passed"],
  ["npm run lint && echo Good || echo Bad", "Oh\nBad", 0, "failed"],
  ["npm run lint && echo Good || echo Bad", "Bad\nOh", 0, undefined],
  ['npm run lint >log 2>&1; echo "exit=$?"; tail log', "exit=1\nOh\n0", 0, "failed"],
  ["cd a && npm run lint &>log; echo $?; grep a log | head", "0\nOh", 0, "passed"],
  ["npm run lint; echo $?; tail log", "0\n1\nOh", 0, undefined],
  ["ruff check -q | head -2", "F401 [*] `os` imported but unused\n --> b.py:1:8", 0, "failed"],
  ["pytest | head -2", ".F [100%]\n===== FAILURES =====", 0, "failed"],
  ['go build | head && echo "Built" && go vet | head', "Built", 0, "passed"],
  ['go build | head && echo "Built" && go vet | head', "Oh\nBuilt", 0, undefined],
  ['tsc | grep a.ts; echo "Built"', "Built", 0, undefined],
  ["tsc | grep -c 'error TS'", "4", 0, "failed"],
  ["bun test | grep '(fail)' | wc -l", "   2", 0, "failed"],
  ["bun test | grep '(fail)' | wc -l", "0", 0, undefined],
  ["bun test | grep fail | wc -l", "2", 0, undefined],
  ["bash tools/check-imports.sh", "Fine", 0, "passed"],
  ["bun tools/validate-docs.ts", "Oh\nNo", 1, "failed"],
  ["bash tools/e2e-login.sh", "Oh\nNo", 1, "failed"],
  ["bash tools/e2e-login.sh", "Oh", 0, undefined],
  ["python check_rows.py", "Oh\nNo", 1, undefined],
  ["docker compose build", "Fine", 0, "passed"],
  ["docker build .", "ERROR: Cannot connect to the Docker daemon at unix:///a", 1, undefined],
  ["npm run lint || echo Bad", "Oh\nBad", 0, "failed"],
  ["npm run lint | grep a.ts || echo Clean", "Clean", 0, undefined],
  ["npm run lint | tail -1 && echo Good || echo Bad", "Oh\nGood", 0, undefined],
  ["biome check | grep -v '^$'", "Checked 2 files in 9ms. No fixes applied.", 0, "passed"],
  ["biome check | grep -v Found", "Checked 2 files in 9ms. No fixes applied.", 0, undefined],
  ["markdownlint a.md | head", "a.md:1:1 error MD018/no-missing-space-atx No space", 0, "failed"],
  ["npx actionlint", "", 0, "passed"],
  ["cat > a.py <<'EOF'\nmake\nEOF\npytest | tail", pytest.failed, 0, "failed"],
])("the summary and the exit code count together: %j", ([command, output, exit, expected]) => {
  expect(verdict(command, output, exit)).toBe(expected);
});

test.for([
  ["jest; pytest", jest.failed + pytest.passed, "failed"],
  ["npm run verify | tail -99", tsc.failed + jest.passed, "failed"],
  ["jest | tail; mocha | tail", jest.passed + mocha.passed, "passed"],
  ["jest | tail; ./lint.sh | tail", `${jest.passed}Two complaints`, undefined],
  ["for n in 1 2; do bun test; done", bun.failed + bun.passed, "failed"],
  ["bun --filter '*' test | tail -3", "b test:  0 fail\nb test: Ran 2 tests\nb test: Exited with code 0", undefined],
  [
    "pnpm -r test | tail",
    "packages/a test: Tests: 1 failed, 1 total\npackages/b test: Tests: 1 passed, 1 total",
    "failed",
  ],
])("several runs in one output: %j", ([command, output, expected]) => {
  expect(verdict(command, output)).toBe(expected);
});

test.for([
  "CI=1 timeout 60 npx --yes jest@29",
  "uv run --with x python -m pytest",
  "bundle exec rspec",
  "pnpm --filter web exec tsc",
  "yarn workspace web lint",
  "nx run-many -t test",
  "docker compose run --rm app ./gradlew :app:testDebug",
  "bash -lc 'cd app && go vet ./...'",
  "./node_modules/.bin/vitest run",
  "cargo +nightly clippy",
])("a wrapper passes the exit code on: %s", (command) => {
  expect(verdict(command, "Fine")).toBe("passed");
});

test.for([
  "npm ci",
  "npm install jest",
  "pnpm --filter e2e add left-pad",
  "uv add pytest",
  "npx tsc --version",
  "make clean",
  "go run ./cmd/build",
  "test -f a && cat a",
  "git commit -m 'npm test'",
  "tmux new -s test",
  "docker exec app cat test_a.py",
  "python -c 'import pytest'",
  "rtk npm test",
  "timeout 9 tsc | tail",
])("an exit code of 0 shows no pass: %s", (command) => {
  expect(verdict(command, "")).toBeUndefined();
});

test("a log that is only shown is no run", () => {
  expect(verdict("tail test.log", jest.failed)).toBeUndefined();
  expect(verdict("gh run view --log", jest.failed)).toBeUndefined();
});

test.for([
  ["bun run lint | tail", 'bash: line 1: biome: command not found\nerror: script "lint" exited with code 127', 0],
  ["npm test", 'npm error Missing script: "test"\nnpm error', 1],
  ["cd app && make", "bash: line 1: cd: app: No such file or directory", 1],
  ["jest --passWithNoTests", "No tests found, exiting with code 0", 0],
  ["pytest", "=== no tests ran in 0.01s ===", 5],
  ["bun test", " 0 pass\n 0 fail\nRan 0 tests across 1 file. [9.00ms]", 0],
  ["node --test", "# tests 0\n# suites 0\n# pass 0\n# fail 0", 0],
  ["timeout 5 pytest", "collected 2 items", 124],
  ["npm test", "Command did not complete within its 120s timeout and was moved to the background (ID: b1).", 0],
])("a run that did not start, or did not end, has no verdict: %j", ([command, output, exit]) => {
  expect(verdict(command, output, exit)).toBeUndefined();
});

test.for([
  ["dotnet test", "Passed!  - Failed:     0, Passed:     3", "Failed!  - Failed:     1, Passed:     2"],
  [
    "go test -json",
    ...["pass", "fail"].map((Action) => JSON.stringify({ Time: "t", Action, Package: "a", Elapsed: 0 })),
  ],
  ["./e2e.sh", "== 4/4 passed ==", "== 3/4 passed =="],
  ["npm run build", "created out/a.js in 1.2s", "created out/a.js in 1.2s\n[!] RollupError: No"],
  ["docker build .", "#9 naming to docker.io/library/a done", "ERROR: failed to solve: no"],
  ["gradle test", "BUILD SUCCESSFUL in 2s", "BUILD FAILED in 2s"],
  [
    "swift test",
    "\t Executed 2 tests, with 0 failures (0 unexpected)",
    "\t Executed 2 tests, with 1 failure (0 unexpected)",
  ],
  [
    "swift test",
    "✔ Test run with 2 tests passed after 0.1 seconds.",
    "✘ Test run with 2 tests failed after 0.1 seconds",
  ],
  ["nx test a", " NX   Successfully ran target test for project a", " NX   Running target test for project a failed"],
  ["deno test", "ok | 2 passed | 0 failed (9ms)", "FAILED | 1 passed | 1 failed (9ms)"],
  ["./check.sh", "Results: 4 passed, 0 failed", "Results: 3 passed, 1 failed"],
])("the summary of %j", ([command, passed, failed]) => {
  expect([passed, failed].map((output) => verdict(`${command} | tail`, output))).toEqual(["passed", "failed"]);
});

test("where a tool does not flag failures, only its text counts", () => {
  const generic = { harness: "unknown", tool: "shell" };
  expect(verdict("npm test", "Oh", 0, generic)).toBeUndefined();
  expect(verdict("npm test", jest.passed, 0, generic)).toBe("passed");
  expect(verdict("npm test", "Oh\n[exit code: 1]", 0, generic)).toBe("failed");
});

test("a hostile command or output is read to its end", () => {
  for (const unit of ["1 a, ", " ", "\n", "[a] ", "a:test: ", "a.go:1:", "1 failed\n", "$(", "npx "])
    expect(verdict(`npm test | tail; ${unit.repeat(500)}`, `Oh\n${unit.repeat(6000)}`)).not.toBe("passed");
});
