// Runs the real-client tests against the newest Claude Code and Codex. Arguments go to Vitest, in place of those tests.

import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { node, npm, ROOT } from "./workspace.mjs";

const UNPINNED = ["@anthropic-ai/claude-code", "@anthropic-ai/claude-agent-sdk", "@openai/codex"];
const TESTS = ["test/real-clients", "test/collector/harnesses/codex.test.ts"];

const manifestIn = (...folder) => JSON.parse(readFileSync(join(...folder, "package.json"), "utf8"));
const pinned = join(ROOT, "test", "clients");
const scratch = mkdtempSync(join(tmpdir(), "reins-newest-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
// A child gets the signal too. This process has to outlast it, to remove the folder.
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));

// The lock file keeps every other library as it is, so that a failure is the clients'.
for (const entry of readdirSync(pinned, { withFileTypes: true }))
  if (entry.isFile()) copyFileSync(join(pinned, entry.name), join(scratch, entry.name));
npm(
  "install",
  scratch,
  UNPINNED.map((name) => `${name}@latest`),
);
for (const name of UNPINNED)
  console.error(
    `${name} ${manifestIn(scratch, "node_modules", name).version} (pinned: ${manifestIn(pinned).dependencies[name]})`,
  );

const args = process.argv.slice(2);
node([join(ROOT, "scripts", "test.mjs"), "--project", "product", ...(args.length > 0 ? args : TESTS)], {
  env: { TEST_CLIENTS: scratch },
  stdout: "inherit",
});
