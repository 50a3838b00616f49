// The shop and its harness, as they are when the story starts, and what its team changes.

import type { Project } from "../project";
import type { HookRun } from "../script";

const hook = (script: string): string => `node "$CLAUDE_PROJECT_DIR"/.claude/hooks/${script}`;

export const lintSays = (says: string): HookRun => ({ command: hook("lint.mjs"), exitCode: 0, says });

export const LINT_IS_MISSING: HookRun = {
  command: hook("eslint.mjs"),
  exitCode: 1,
  says: "Error: Cannot find module '.claude/hooks/eslint.mjs'",
};

export const STAGING_GUARD: HookRun = {
  command: hook("guard-staging.mjs"),
  exitCode: 2,
  says: "Staging is shared with the support team. Ask before you change its database.",
};

const SETTINGS = {
  permissions: {
    defaultMode: "acceptEdits",
    allow: ["Bash(npm test *)", "Bash(npm run *)"],
    deny: ["Read(./.env)"],
  },
  hooks: {
    PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: STAGING_GUARD.command }] }],
    PostToolUse: [{ matcher: "Edit|Write", hooks: [{ type: "command", command: LINT_IS_MISSING.command }] }],
  },
};

export const SHOP = {
  "CLAUDE.md": `# Shop

The storefront and its checkout: TypeScript, Postgres and Vitest.

## Working here

- Run \`npm test\` after every change.
- Prices are whole cents. Read [the money guide](docs/money-rules.md) before you touch one.
- Text that customers see belongs in \`src/locales\`.
- Never run \`git push --force\`.
- Never run \`npm publish\`.
`,
  ".claude/settings.json": `${JSON.stringify(SETTINGS, null, 2)}\n`,
  ".claude/rules/checkout.md": `---
paths: ["src/checkout/**"]
---

# Checkout

- Card numbers never reach our servers. Pass on the provider's token only.
- While the payment migration lasts, set \`expressCheckout\` to false in \`config/flags.json\` with any change here.
`,
  ".claude/rules/locales.md": `---
paths: ["src/locales/**"]
---

# Translations

- In German, address the customer as "Sie", never as "du".
- Leave each \`{placeholder}\` as it is.
`,
  ".claude/hooks/lint.mjs": `import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

const { tool_input } = JSON.parse(readFileSync(0, "utf8"));
const { stdout } = spawnSync("npx", ["eslint", "--format=unix", tool_input.file_path], { encoding: "utf8" });
if (stdout) console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PostToolUse", additionalContext: stdout } }));
`,
  ".claude/hooks/guard-staging.mjs": `import { readFileSync } from "node:fs";

const { tool_input } = JSON.parse(readFileSync(0, "utf8"));
if (/db:.*staging/.test(tool_input.command)) {
  console.error("${STAGING_GUARD.says}");
  process.exit(2);
}
`,
  "CHANGELOG.md": "# Changelog\n\n## Unreleased\n",
  "config/flags.json": '{\n  "expressCheckout": true,\n  "giftCards": true,\n  "newSearch": false\n}\n',
  "docs/money-rules.md": "# Money\n\nAn amount is a whole number of cents. Round once, at the end, and half up.\n",
  "package.json":
    '{ "name": "shop", "scripts": { "test": "vitest run", "types": "tsc", "db:start": "docker compose up -d db" } }\n',
  "src/locales/en.json": '{\n  "cart.empty": "Your cart is empty."\n}\n',
  "src/checkout/index.ts": 'export * from "./pay-button";\n',
};

/**
 * The lint hook gets its script's real name, a red line becomes a rule, and the agent is told what it kept stumbling
 * over. One new line names a script that is not there.
 */
export function fixHarness(shop: Project): void {
  shop.edit(".claude/settings.json", "eslint.mjs", "lint.mjs");
  shop.edit(".claude/settings.json", '"Read(./.env)"', '"Read(./.env)",\n      "Bash(git push --force *)"');
  shop.edit("CLAUDE.md", "- Prices", "- The tests need the database. Start it with `npm run db:start`.\n- Prices");
  shop.edit("CLAUDE.md", "- Prices", "- Run `npm run typecheck` before you finish.\n- Prices");
}

/** The docs are tidied, and a link to them is forgotten. */
export function tidyUp(shop: Project): void {
  shop.move("docs/money-rules.md", "docs/guides/money-rules.md");
}

export const passed = (tests: number): string => ` Test Files  14 passed (14)\n      Tests  ${tests} passed (${tests})`;

export const failed = (test: string, error: string): string =>
  ` FAIL  ${test}\n${error}\n\n Test Files  1 failed | 13 passed (14)`;
