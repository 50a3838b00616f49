import { readFileSync } from "node:fs";
import { expect } from "vitest";
import { draftChange, makeEdit, scanAndKeep } from "../../../collector/actions/health";
import { test } from "../../support/fixtures";
import { scanOf } from "../../support/health";
import { Recording } from "../../support/recorded";

const hook = (command) => ({ matcher: "Bash", hooks: [{ type: "command", command }] });
const SETTINGS = JSON.stringify({
  permissions: { deny: ["Write(.env)"] },
  hooks: { PreToolUse: [hook("$CLAUDE_PROJECT_DIR/gone.sh"), hook("$CLAUDE_PROJECT_DIR/.claude/hooks/guard.sh")] },
});
const GUARD = '#!/bin/sh\nif grep -q "rm -rf"; then\n  echo "Blocked: never do that" >&2\n  exit 1\nfi\n';
const checksOf = (findings) => findings.map(({ check }) => check).sort();

test.for([
  ["a trailing comma", SETTINGS.replace(/}$/, ",}")],
  ["a lost brace", SETTINGS.slice(0, -1)],
  ["another encoding", Buffer.from(SETTINGS, "utf16le")],
])("settings with %s keep their findings until they can be read", ([, broken], { sandbox }) => {
  const files = {
    ".claude/settings.json": SETTINGS,
    ".claude/hooks/guard.sh": GUARD,
    "CLAUDE.md": "Read [the cart](src/cart.ts) first.",
  };
  const past = new Recording(sandbox, { ...files, "src/b.ts": "" });
  const scan = () => scanAndKeep(sandbox.project, past.store).report;
  const first = scan();
  const kept = ["hook-cannot-block", "malformed-permission-rule", "missing-hook-script"];
  expect(checksOf(first.findings)).toEqual(["dead-reference", ...kept]);

  past.write({ ".claude/settings.json": broken });
  expect(scan().score.value).toBeLessThan(first.score.value);
  past.write({ "src/cart.ts": "" });
  const again = scan();
  expect(checksOf(again.findings.filter(({ waitsFor }) => waitsFor))).toEqual(kept);
  expect(checksOf(again.mended)).toEqual(["dead-reference"]);

  past.write({ ".claude/settings.json": "{}" });
  expect(checksOf(scan().mended)).toEqual(expect.arrayContaining(kept));
});

test("a file whose lines end in CR alone gives the same findings and repairs, and its front matter is named", ({
  sandbox,
}) => {
  const text = "# Shop\n\n```sh\nls\n```\n\nSee @docs/billing.md\n\nAnd [the cart](../src/gone.ts).\n";
  const found = (files) => scanOf(sandbox, files).findings;
  const clean = found({ ".claude/CLAUDE.md": text, "docs/billing.md": "", "src/cart.ts": "" });
  const returns = found({ ".claude/CLAUDE.md": text.replaceAll("\n", "\r") });
  expect(clean.map(({ line }) => line)).toEqual([7, 9]);
  expect(returns).toEqual(clean);
  const [edit] = draftChange(sandbox.project, returns).edits;
  makeEdit(edit);
  expect(readFileSync(edit.path, "utf8")).toBe(text.replace("docs/", "../docs/").replaceAll("\n", "\r"));
  expect(found({ ".claude/agents/a.md": "---\rname: a\rdescription: b\r---\rHelp.\r" })).toContainEqual(
    expect.objectContaining({ check: "wrong-front-matter", message: expect.stringContaining("end in CR alone") }),
  );
});
