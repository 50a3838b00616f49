// A small project with a failing test, the real clients, and the four rounds that fix it.

import { join } from "node:path";
import { say, use } from "./model";
import { DUMMY_KEY, ROOT } from "./sandbox";

/** `npm run test:newest` installs them elsewhere. */
export const CLIENTS = process.env.TEST_CLIENTS ?? join(ROOT, "test", "clients");
export const CLAUDE = join(CLIENTS, "node_modules", "@anthropic-ai", "claude-code", "bin", "claude.exe");
export const PROMPT = "Fix the failing tests in auth.ts";
export const ANSWER = "Fixed: a token now expires at its expiry time.";

export function makeShop(sandbox, settings = {}) {
  sandbox.write("shop/CLAUDE.md", "# Shop\n\nRun the tests after every change.\n");
  sandbox.write("shop/auth.ts", "export const isExpired = (expiresAt, now) => now > expiresAt;\n");
  sandbox.write(
    "shop/auth.test.cjs",
    `const source = require("fs").readFileSync("auth.ts", "utf8");
const isExpired = new Function(source.replace("export const isExpired =", "return"))();
console.log(isExpired(5, 5) ? "1 passed" : "FAIL a token expires on time");
process.exitCode = isExpired(5, 5) ? 0 : 1;\n`,
  );
  sandbox.write("shop/package.json", { scripts: { test: "node auth.test.cjs" } });
  sandbox.write("shop/.claude/settings.json", {
    permissions: { allow: ["Bash(npm test)", "Edit(auth.ts)"] },
    ...settings,
  });
  trustProject(sandbox);
}

export function trustProject(sandbox) {
  const trusted = { [sandbox.project.replaceAll("\\", "/")]: { hasTrustDialogAccepted: true } };
  sandbox.write("home/.claude/.claude.json", {
    hasCompletedOnboarding: true,
    customApiKeyResponses: { approved: [DUMMY_KEY.slice(-20)] },
    projects: trusted,
  });
}

export function fourRounds({ project }) {
  const auth = join(project, "auth.ts");
  return [
    [say("I will run the tests first."), use("Bash", { command: "npm test" })],
    [use("Read", { file_path: auth }), use("Read", { file_path: join(project, "auth.test.cjs") })],
    [
      use("Edit", { file_path: auth, old_string: "now > expiresAt", new_string: "now >= expiresAt" }),
      use("Bash", { command: "npm test" }),
    ],
    [say(ANSWER)],
  ];
}

/** What each round did, in a form that is easy to compare. */
export function outline({ rounds }) {
  return rounds.map(({ toolCalls }) =>
    toolCalls.map(({ tool, outcome, failed }) => `${tool} ${failed ? "failed" : outcome}`),
  );
}

export const FOUR_ROUNDS = [["Bash failed"], ["Read ran", "Read ran"], ["Edit ran", "Bash ran"], []];
export const FOUR_ROUNDS_USAGE = { input: 40, output: 80, cacheRead: 6000, cacheWrite: 400 };
