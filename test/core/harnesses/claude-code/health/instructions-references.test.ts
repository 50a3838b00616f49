import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { posixTest, test } from "../../../../support/fixtures";
import { findingsOf } from "../../../../support/health";

const SHOP = {
  "src/cart.ts": "",
  "src/pay/card-fees.ts": "",
  "docs/guide.md": "",
  "pkg/lib/tax.ts": "",
  "lib/a.ts": "",
};
const dead = (sandbox, files) => findingsOf("dead-reference", sandbox, { ...SHOP, ...files });
const brief = (findings) => findings.map(({ severity, path, line, about }) => `${severity} ${path}:${line} ${about}`);

test("imports, links and paths that lead nowhere are found at their lines", ({ sandbox }) => {
  const lines = [
    "\ufeff# Shop",
    "@docs/style.md",
    "[plan](<docs/价 格.md#top>)",
    "Totals: `src/total.ts:12`",
    "详见 docs/gone.md。",
  ];
  const fine = "@docs/guide.md [guide](docs/guide.md#a 'Guide') `src/cart.ts` [space](docs/a%20b.md)";
  const files = { "CLAUDE.md": [...lines, fine].join("\r\n"), "docs/a b.md": "", "docs/pitfalls.md": "[why](why.md)" };
  expect(brief(dead(sandbox, files))).toEqual([
    "error CLAUDE.md:2 docs/style.md",
    "error CLAUDE.md:3 docs/价 格.md",
    "error docs/pitfalls.md:1 why.md",
    "warning CLAUDE.md:4 src/total.ts",
    "warning CLAUDE.md:5 docs/gone.md",
  ]);
});

test.for([
  ["See `docs/guide.md`.", "docs/guide.md"],
  ["It starts in src/old/thing.ts, instead of a bundle.", "src/old/thing.ts"],
  ["If you write a test, read `TESTING.md` first.", "TESTING.md", "info"],
  ["生成代码前，请阅读docs/指南.md里的约定", "docs/指南.md"],
  ["If it exists, read `docs/guide.md`."],
  ["Import `lodash/fp.js`, and give each package a `NOTES.md`."],
  ["See `NEAR.md`."],
])("with no such folder: %s", ([text, about, severity = "warning"], { sandbox }) => {
  const found = findingsOf("dead-reference", sandbox, { "CLAUDE.md": text, "pkg/NEAR.md": "" });
  expect(brief(found)).toEqual(about ? [`${severity} CLAUDE.md:1 ${about}`] : []);
});

test.for([
  [{ pay: "src/pay", ship: "src/ship", note: "in/out" }],
  [{ modules: ["src/pay", "src/ship"] }],
  [{ "src/pay": {}, "src/ship": {} }],
  [[{ location: "src/ship" }]],
])("a catalog may be written as %j", ([catalog], { sandbox }) => {
  expect(brief(dead(sandbox, { "modules.json": JSON.stringify(catalog) }))).toEqual(["error modules.json:1 src/ship"]);
});

test("what need not exist is no defect", ({ sandbox }) => {
  const text = [
    "`src/<name>.ts`, `src/[feature].ts`, `src/foo.ts`, `src/MyWidget.tsx`, `src/**/*.ts` and `src/\\w+.ts`.",
    "Ask @ann about @scope/package, https://shop.test/src/gone.ts, `react-dom/client.js` and CLAUDE.md/AGENTS.md.",
    "Create `docs/plan.md`.",
    "Read `docs/plan.md`, `src/made.ts`, `.claude/settings.local.json` and `lib/tax.ts`.",
    "One file for each route, e.g. `src/orders.ts`.",
    "Read `docs/notes.md`\nif it exists.",
    "`src/money.ts` was removed.",
    "新建 `docs/设计.md`",
    "`[a](gone.md)` [site](https://shop.test) [up](../other/README.md) @~/.claude/mine.md",
    "- Steps\n  ```\n  [a](gone.md) src/gone.ts\n  ```",
    "<!-- @gone.md -->",
  ];
  const skill = {
    ".claude/skills/ship/SKILL.md": "Run `lib/go.sh`. Then read `src/list.ts`. See `pkg/pay/Till.kt`.",
    "pkg/src/main/kotlin/shop/pay/Till.kt": "",
    ".claude/skills/ship/lib/go.sh": "",
  };
  expect(dead(sandbox, { "CLAUDE.md": text.join("\n\n"), ".gitignore": "made.ts", ...skill })).toEqual([]);
});

test("a moved file is named, and repaired only where no other can be meant", ({ sandbox }) => {
  const [link, path, doubtful] = dead(sandbox, {
    ".claude/rules/a.md": "[docs/guide.md](docs/../guide.md)\n\nFees: `src/card-fees.ts`\n\nCart: `src/cart.js`",
  });
  expect(link.repair).toMatchObject({ line: 1, before: "](docs/../guide.md", after: "](../../docs/guide.md" });
  expect(path.repair).toMatchObject({ line: 3, before: "src/card-fees.ts", after: "src/pay/card-fees.ts" });
  expect(doubtful).toMatchObject({ fix: "It is probably src/cart.ts.", repair: undefined });
});

test("an import starts at its own file, and ends at a space", ({ sandbox }) => {
  const [misplaced, punctuated, ...others] = dead(sandbox, {
    ".claude/CLAUDE.md": "@docs/guide.md",
    "AGENTS.md": "See @docs/guide.md's end.",
    "CLAUDE.md": "See @docs/guide.md.",
  });
  expect(others).toEqual([]);
  expect(misplaced.repair).toMatchObject({ before: "@docs/guide.md", after: "@../docs/guide.md" });
  expect(punctuated).toMatchObject({
    severity: "warning",
    message: expect.stringContaining('takes the "\'s" after it'),
  });
});

test("the user's files are held only to what lies beside them", ({ sandbox }) => {
  sandbox.write(
    "home/.claude/CLAUDE.md",
    "@style.md\nSee `src/gone.ts`, [docs](docs/gone.md) and `~/.claude/notes/go.md`.",
  );
  sandbox.write("home/.claude/skills/ship/SKILL.md", "[steps](steps.md)");
  expect(brief(dead(sandbox, {}))).toEqual([
    "error ~/.claude/CLAUDE.md:1 style.md",
    "error ~/.claude/skills/ship/SKILL.md:1 steps.md",
    "warning ~/.claude/CLAUDE.md:2 ~/.claude/notes/go.md",
  ]);
});

posixTest("a linked rule's links start where the file really is", ({ sandbox }) => {
  sandbox.write("shop/.claude/rules/other.md", "");
  symlinkSync(sandbox.write("shop/docs/rule.md", "[guide](guide.md)"), join(sandbox.project, ".claude/rules/rule.md"));
  expect(dead(sandbox, {})).toEqual([]);
});

test("many faults of one cause are one finding", ({ sandbox }) => {
  const copies = Object.fromEntries(
    [1, 2, 3, 4, 5].map((n) => [`.claude/commands/c${n}.md`, "See `.claude/tools.md`."]),
  );
  const [copied, foreign, ...others] = dead(sandbox, {
    ...copies,
    "CLAUDE.md": "`src/aa.go` `src/bb.go` `src/cc.go` `src/dd.go`",
  });
  expect(brief([copied, ...copied.also])).toEqual(
    Object.keys(copies).map((path) => `warning ${path}:1 .claude/tools.md`),
  );
  expect(foreign).toMatchObject({ severity: "info", message: "4 of the 4 paths that it names do not exist." });
  expect(others).toEqual([]);
});

test("a catalog's module folders must exist, but a program's own modules.json is left alone", ({ sandbox }) => {
  const catalog = '{"modules": [\n{"name": "pay", "path": "src/pay"},\n{"name": "ship", "path": "src/ship"}]}';
  expect(brief(dead(sandbox, { ".claude/catalog/modules.json": catalog, "src/modules.json": catalog }))).toEqual([
    "error .claude/catalog/modules.json:3 src/ship",
  ]);
});

test("odd lines end in time", ({ sandbox }) => {
  const text = ["`", "[", "](", "a/", "@.", '"', " ", "never ", "never use `a`,"].map(
    (piece) => `src/a1.ts ${piece.repeat(3900 / piece.length)}`,
  );
  expect(dead(sandbox, { "CLAUDE.md": `[a](%E0.md)\n\n${text.join("\n\n")}` })[0].about).toBe("%E0.md");
});
