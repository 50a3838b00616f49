import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { checkFiles } from "../../../../../collector/actions/health/check-files";
import { draftRepairs, makeEdit } from "../../../../../collector/actions/health/edits";
import { withProjectIgnores } from "../../../../../collector/actions/health/scan-project";
import { ignoresIn, withIgnore, withoutIgnored } from "../../../../../core/analysis/health/ignores";
import { weighedBySessions } from "../../../../../core/analysis/health/looked-for";
import { reportOf } from "../../../../../core/analysis/health/report";
import { NO_TREND } from "../../../../../core/analysis/health/trend/vocabulary";
import { test } from "../../../../support/fixtures";
import { repositoryIn } from "../../../../support/git";
import { findingsOf, scanOf } from "../../../../support/health";

const DAY = 86_400_000;
const START = Date.UTC(2026, 2, 2, 12);
const FENCE = "```";
const SKILL = ".claude/skills/ship/SKILL.md";
const skill = (text) => `---\nname: ship\ndescription: Ships an order.\n---\n${text}`;
const fenced = (language, ...lines) => [FENCE + language, ...lines, FENCE].join("\n");
const dead = (sandbox, files) => findingsOf("dead-reference", sandbox, files);
const places = (findings) => findings.flatMap((own) => [own, ...(own.also ?? [])]);
const brief = (findings) => places(findings).map(({ severity, line, about }) => `${severity} ${line} ${about}`);
const code = (name) => Array.from({ length: 20 }, (_, n) => `export const ${name}${n} = ${n};\n`).join("");

function fixed(sandbox, findings, name) {
  for (const edit of draftRepairs(sandbox.project, findings).edits) makeEdit(edit);
  return readFileSync(join(sandbox.project, name), "utf8");
}

test("git tells what was there, where it went, and which lines are notes about that", ({ sandbox }) => {
  const { commit } = repositoryIn(sandbox);
  const before = [
    "Never import `src/tax.ts` in a view.",
    "Invoices live in `src/billing`.",
    "Mail is in `src/mail`.",
    "Follow `RULES.md`.",
    "Audit `docs/specs/` after a merge.",
    "Name a branch `src/anything`.",
    fenced("sh", "pytest tests/test_till.py"),
  ];
  commit(START, {
    "CLAUDE.md": before.join("\n\n"),
    "RULES.md": "Be brief.",
    "src/tax.ts": code("tax"),
    "src/billing/invoice.ts": code("invoice"),
    "src/mail/send.ts": code("send"),
    "tests/test_till.py": "assert True",
    ...Object.fromEntries(["a", "b", "c"].map((name) => [`docs/specs/${name}.md`, name])),
  });
  commit(START + DAY, {
    "src/tax.ts": null,
    "src/money/tax.ts": code("tax"),
    "docs/specs/a.md": null,
    "docs/specs/b.md": null,
  });
  const hash = commit(START + 2 * DAY, {
    "CLAUDE.md": [...before, "Früher lag das in `src/tax.ts`."].join("\n\n"),
    ...Object.fromEntries(
      ["src/money", "src/billing", "src/mail", "RULES.md", "docs/specs", "tests"].map((name) => [name, null]),
    ),
    "src/pay/vat.ts": `${code("tax")}// rounded\n`,
    "lib/post/send.ts": code("send"),
  });
  const found = dead(sandbox);
  expect(brief(found)).toEqual([
    "warning 1 src/tax.ts",
    "info 17 src/tax.ts",
    "warning 3 src/billing",
    "warning 5 src/mail",
    "warning 7 RULES.md",
    "warning 14 tests/test_till.py",
  ]);
  expect(found[1].fix).toContain(`It was deleted in ${hash.slice(0, 7)}`);
  expect(fixed(sandbox, found, "CLAUDE.md")).toBe(
    [
      ...before.with(0, "Never import `src/pay/vat.ts` in a view.").with(2, "Mail is in `lib/post`."),
      "Früher lag das in `src/tax.ts`.",
    ].join("\n\n"),
  );
});

test("a deleted file is not repaired to its namesake, and a project may be a folder of its repository", ({
  sandbox,
}) => {
  const { commit } = repositoryIn(sandbox, join(sandbox.project, ".."));
  commit(START, {
    "shop/CLAUDE.md": "See `src/card-fees.ts`.",
    "shop/src/card-fees.ts": code("a"),
    "shop/web/card-fees.ts": "b",
  });
  commit(START + DAY, { "shop/src/card-fees.ts": null });
  expect(dead(sandbox)).toMatchObject([
    { fix: expect.stringMatching(/deleted.*probably web\/card-fees/), repair: undefined },
  ]);
});

test.for([
  ["Ported from `src/card-fees.ts`.", []],
  ["Origin: `src/card-fees.ts`", []],
  ["This was split out of [the fees](src/card-fees.ts).", []],
  ["Fees are loaded from `src/card-fees.ts`.", [false]],
  ["Ursprünglich stand das in `src/card-fees.ts`.", [false]],
  ["See `src/card-fees.ts` and `rates.ts`.", [false]],
  ["See `src/card-fees.ts`.", [true]],
  ["- `src/card-fees.ts`: the fees", [true]],
])("without git, only what cannot be a note is repaired: %s", ([text, repaired], { sandbox }) => {
  const found = dead(sandbox, { "CLAUDE.md": text, "src/pay/card-fees.ts": "" });
  expect(found.map(({ repair }) => repair !== undefined)).toEqual(repaired);
});

test("a fenced command needs its script, unless it is a sample, makes the script or runs elsewhere", ({ sandbox }) => {
  const text = [
    fenced("bash", "uv run python tools/pack_boxes.py --all", "bash $CLAUDE_SKILL_DIR/label.sh"),
    fenced("bash", "./tools/deploy.sh", "cd web && node tools/pack_boxes.py"),
    fenced("bash", "echo ls > .claude/skills/ship/go.sh", "sh .claude/skills/ship/go.sh"),
    fenced(
      "markdown",
      fenced("bash", "python tools/pack_boxes.py"),
      "[More](more.md)",
      fenced("sh", "ls"),
      "[Next](../next/)",
    ),
    "[Rates](rates.md)",
  ];
  const found = dead(sandbox, { [SKILL]: skill(text.join("\n")), "tools/stock/pack_boxes.py": "" });
  expect(brief(found)).toEqual([
    "error 27 rates.md",
    "warning 6 tools/pack_boxes.py",
    "warning 7 $CLAUDE_SKILL_DIR/label.sh",
  ]);
  expect(fixed(sandbox, found, SKILL)).toBe(skill(text.join("\n").replace("tools/pack", "tools/stock/pack")));
});

test("samples need no fence", ({ sandbox }) => {
  const text = "<good_example>\n\n[Plan](plan.md)\n\n</good_example>\n\n![Label](label.png)\n\n[Rates](rates.md)";
  expect(brief(dead(sandbox, { [SKILL]: skill(text) }))).toEqual(["error 13 rates.md"]);
});

test("a file that git never had is a warning only if something else says that it should be there", ({ sandbox }) => {
  const { commit } = repositoryIn(sandbox);
  commit(START, { "conf/base.toml": "", "src/cart.ts": "" });
  const text = ["Your overrides go in `conf/mine.toml`.", "See `conf/help.md`.", "`src/till.ts` uses `src/cart.ts`."];
  commit(START + DAY, { "CLAUDE.md": text.join("\n\n") });
  expect(brief(dead(sandbox))).toEqual(["warning 3 conf/help.md", "warning 5 src/till.ts", "info 1 conf/mine.toml"]);
});

test("a file that is newer than a move keeps what it says of the old path", ({ sandbox }) => {
  const { commit } = repositoryIn(sandbox);
  commit(START, { "docs/plan.md": code("plan") });
  const text = "Supersedes: `docs/plan.md`\n\n| `docs/plan.md` | `docs/next/` |\n\nIt was [here](docs/plan.md).";
  commit(START + DAY, { "docs/plan.md": null, "docs/next/draft.md": code("plan"), "CLAUDE.md": text });
  expect(fixed(sandbox, dead(sandbox), "CLAUDE.md")).toBe(text);
});

test("a fence that is never closed hides nothing after the next", ({ sandbox }) => {
  expect(brief(dead(sandbox, { "CLAUDE.md": "```js\na\n```js\nb\n```\n[Rates](rates.md)" }))).toEqual([
    "error 6 rates.md",
  ]);
});

test("a skill's companions must be there, but not what it works on or what the reader may write", ({ sandbox }) => {
  const text = [
    "Read `customs.md` in this folder.",
    "## Guides\n- `air.md`: by plane\n- `sea.md`: by ship",
    "## Steps\nSee `references/rates.md`.",
    "Then sum up `NOTES.md`.",
    `Set your carriers in \`.post/carriers.json\`:\n${fenced("json", "{}")}`,
  ];
  const files = { [SKILL]: skill(text.join("\n\n")), ".claude/skills/ship/air.md": "", ".post/carriers.yaml": "" };
  expect(brief(dead(sandbox, files))).toEqual([
    "warning 5 customs.md",
    "warning 9 sea.md",
    "warning 12 references/rates.md",
  ]);
});

test(".yml for .yaml is found in a bare name and in a command, unless both are named", ({ sandbox }) => {
  const text = [
    "Services are in `compose.yml`.",
    fenced("sh", "act -W ci/test.yaml"),
    "It reads `compose.yml` or `compose.yaml`.",
  ];
  const found = dead(sandbox, { "CLAUDE.md": text.join("\n"), "compose.yaml": "", "ci/test.yml": "" });
  expect(fixed(sandbox, found, "CLAUDE.md")).toBe(
    ["Services are in `compose.yaml`.", fenced("sh", "act -W ci/test.yml"), text[2]].join("\n"),
  );
});

test("a doubtful path counts once a session has looked for it in vain", ({ sandbox }) => {
  expect(
    dead(sandbox, {
      [SKILL]: skill("The carriers are in `data/carriers.csv` and `data/zones.csv`."),
    }),
  ).toEqual([]);
  const failure = (did) => ({ kind: "path", did, times: [{ round: "r1" }] });
  const failures = [failure("data/carriers.csv"), { ...failure("data/zones.csv"), isProbe: true }];
  const sessions = [{ session: "s1", root: "s1", failures }];
  expect(weighedBySessions(checkFiles(sandbox.project).findings, { sessions })).toMatchObject([
    {
      severity: "warning",
      message: "data/carriers.csv does not exist. The agent looked for it in 1 session.",
      seenIn: { session: "s1", round: "r1" },
    },
  ]);
});

test("a red line or a step that is ignored leaves the snippet that it shares", ({ sandbox }) => {
  const ignore = ["Bash(sudo *)", "npm run lint before git commit"].map((about) => ({
    check: "unenforced-red-line",
    about,
    reason: "Meant as advice",
  }));
  const { findings, ignored } = withProjectIgnores(
    scanOf(sandbox, {
      "CLAUDE.md": `- Never use \`sudo\`.
- Never run \`terraform apply\`.
- Never run \`make deploy\`.
- Run \`npm run lint\` before committing.
- Run \`npm test\` before committing.
`,
      "reins.json": { gc: { ignore } },
    }),
  );
  const pasted = (all) =>
    places(all.filter(({ check }) => check === "unenforced-red-line")).map(({ snippet }) => {
      const { permissions, hooks } = JSON.parse(snippet);
      return permissions?.deny.join() ?? hooks.PreToolUse[0].hooks[0].command.match(/&& (.*)\)/)[1];
    });
  const open = "Bash(terraform apply *),Bash(make deploy *)";
  expect(pasted(findings)).toEqual([open, open, "npm test"]);
  expect(pasted(ignored)).toEqual(["Bash(sudo *)", "npm run lint"]);
});

test("one mistake in several places is one finding, which lasts until the last is fixed", ({ sandbox }) => {
  const [link, rule] = ["[docs/price-list.md](docs/price-list.md)", ".claude/rules/pay.md"];
  const first = scanOf(sandbox, {
    "CLAUDE.md": `${link}\n\nAlso ${link}`,
    [rule]: "See `docs/price-list.md`.",
    "docs/shop/price-list.md": "",
  });
  expect(first.findings).toHaveLength(1);
  expect(brief(first.findings).map((own) => own.split(" ", 2).join(" "))).toEqual(["error 1", "error 3", "warning 1"]);

  const ignoring = (source) => withoutIgnored(first, ignoresIn(source));
  expect(ignoring(withIgnore("", first.findings[0], "Kept"))).toMatchObject({
    findings: [],
    ignored: [{ reason: "Kept" }],
  });
  const oneLine = ignoring(withIgnore("", first.findings[0].also[0], "Kept", true));
  expect(places(oneLine.ignored)).toMatchObject([{ path: "CLAUDE.md", line: 3 }]);
  expect(places(oneLine.findings)).toHaveLength(2);
  const partly = ignoring(
    JSON.stringify({ gc: { ignore: [{ check: "dead-reference", path: "CLAUDE.md", reason: "Kept" }] } }),
  );
  expect(places(partly.findings).map(({ path }) => path)).toEqual([rule]);

  for (const text of [`Gone.\n\nAlso ${link}`, "Gone."]) {
    const report = reportOf(scanOf(sandbox, { "CLAUDE.md": text }), first, NO_TREND);
    expect(report).toMatchObject({ findings: [{ status: "lasting" }], mended: [] });
  }
  const { findings } = scanOf(sandbox, { "CLAUDE.md": `${link}\n\nAlso ${link}` });
  expect(fixed(sandbox, findings, "CLAUDE.md")).toBe(`${link}\n\nAlso ${link}`.replaceAll("docs/", "docs/shop/"));
  expect(reportOf(scanOf(sandbox), first, NO_TREND)).toMatchObject({
    findings: [],
    mended: [{ id: first.findings[0].id }],
  });
});
