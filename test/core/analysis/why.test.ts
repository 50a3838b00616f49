import { expect, test } from "vitest";
import { findCandidates } from "../../../core/analysis/why/candidates";
import { Query } from "../../../core/analysis/why/query";
import { searchEverything } from "../../../db/queries/search-everything";
import {
  contextsOf,
  indexed,
  loadedFile,
  model,
  OPENING,
  requests,
  result,
  snapshot,
  user,
} from "../../support/contexts";
import { exchanged, logged } from "../../support/evidence";
import { modelMessage, say, use } from "../../support/model";
import { Transcript } from "../../support/transcript";

const CLAUDE_MD =
  '# Shop\n\n<!-- secret note -->\nNever call page.goto("/") or NEAR(a*).\n修改配置文件后运行测试\nWrap long\n  lines. OK';
const SENT = CLAUDE_MD.replace("<!-- secret note -->\n", "");
const FILES = {
  "CLAUDE.md": ["instructions", CLAUDE_MD],
  "AGENTS.md": ["instructions", "agents text"],
  "db/CLAUDE.md": ["instructions", "nested text"],
  ".claude/rules/sql.md": ["rule", "---\npaths:\n  - db/*.sql\n---\nrule text"],
  ".claude/skills/ship/SKILL.md": ["skill", "---\ndescription: Ships\n---\nskill text"],
  ".claude/hooks/note.sh": ["hook_script", "#!/bin/sh\necho script text"],
  ".claude/settings.json": [
    "settings",
    JSON.stringify({ hooks: { PostToolUse: [{ hooks: [{ command: "./.claude/hooks/note.sh" }] }] } }),
  ],
};
const FIRST = [user(OPENING, loadedFile("CLAUDE.md", SENT), "Go")];
const SECOND = [...FIRST, model(use("Bash", { command: "grep 配置 a" }, "t1")), user(result("t1", "配置 found"))];

test.for([
  ['page.goto("/")', 4],
  ["near(A*)", 4],
  ['"', 4],
  ["配置文件", 5],
  ["测试", 5],
  ["wrap long lines", 6],
  ["ok", 7],
])("%s is found as plain text, at its line", ([text, line]) => {
  const { hits } = indexed(...requests(FIRST), snapshot(FILES)).why(text);
  expect(hits[0]).toMatchObject({
    firstRound: "req_1",
    source: { kind: "instructions", path: "/work/shop/CLAUDE.md", line },
  });
});

test("the answer is a sentence, and standing instructions come ahead of echoes", () => {
  const { why } = indexed(...requests(FIRST, SECOND), snapshot(FILES));
  const { answer, hits } = why("配置");
  expect(answer).toBe("“配置” came from CLAUDE.md:5 (loaded at the start), in every round since 1.");
  expect(hits.map(({ source, firstRound }) => `${source.kind} ${firstRound}`)).toEqual([
    "instructions req_1",
    "tool_result req_2",
    "model req_2",
  ]);
  expect(why(".*")).toMatchObject({ hits: [], notSent: [], answer: expect.stringMatching(/^No recorded request/) });
});

test.for([
  ["secret note", "CLAUDE.md", /HTML comment/],
  ["agents text", "AGENTS.md", /CLAUDE\.md beside it/],
  ["nested text", "db/CLAUDE.md", /only when a file in db is opened/],
  ["rule text", ".claude/rules/sql.md", /db\/\*\.sql.* never matched/],
  ["skill text", ".claude/skills/ship/SKILL.md", /skill ship was never invoked/],
  ["script text", ".claude/hooks/note.sh", /PostToolUse hook/],
])("%s was not sent, and the reason is given", ([text, name, reason]) => {
  const { hits, notSent } = indexed(...requests(FIRST), snapshot(FILES)).why(text);
  expect([hits, notSent]).toMatchObject([[], [{ path: `/work/shop/${name}`, reason: expect.stringMatching(reason) }]]);
});

test("text added to a file after the session is not blamed on anything else", () => {
  const later = snapshot({ "CLAUDE.md": ["instructions", `${CLAUDE_MD}\nbrand new`] }, 900);
  expect(indexed(...requests(FIRST), snapshot(FILES), later).why("brand new").notSent).toMatchObject([
    { line: 8, reason: expect.stringContaining("changed after") },
  ]);
});

test("an instruction that a compaction dropped, or that a subagent lacked, is named", () => {
  const explore = exchanged(1.5, "req_s", [user("Look")], modelMessage(9, [say("Seen")]), {
    headers: { "x-claude-code-agent-id": "a1", "x-claude-code-agent-type": "Explore" },
  });
  const { hits, notSent } = indexed(
    ...requests(FIRST, [user("This session is being continued from a summary.")]),
    explore,
    snapshot(FILES),
  ).why("Never call");
  expect(hits).toMatchObject([{ firstRound: "req_1", lastRound: "req_1", lasted: false }]);
  expect(notSent.map(({ reason }) => reason)).toEqual([
    expect.stringContaining("dropped at the compaction before round 2"),
    expect.stringContaining("subagent Explore did not get it"),
  ]);
});

test("an older transcript does not claim that CLAUDE.md was not sent", () => {
  const { hits, notSent } = indexed(
    logged(new Transcript().prompt("Go").response(1, [say("ok")])),
    snapshot(FILES),
  ).why("Never call");
  expect([hits, notSent]).toMatchObject([[{ source: { kind: "instructions" }, certainty: "inferred" }], []]);
});

test("all sessions are searched, the latest first, and the search finds prompts, answers and commands", () => {
  const session = (id, round) =>
    logged(
      new Transcript(id, {}, round * 1e9)
        .prompt(`Deploy ${id}`)
        .response(round, [say("Deployed it"), use("Bash", { command: "make deploy" })]),
    );
  const { store, why } = indexed(session("old", 1), session("new", 2));
  expect(why("deploy", 1)).toMatchObject({ hits: [{ session: "new" }], hasMore: true });
  expect(searchEverything(store, new Query("deploy")).asked[1]).toMatchObject({
    session: "old",
    inTitle: [0, 6],
    hits: [
      { kind: "prompt", step: { turn: expect.any(String) } },
      { kind: "call", step: { round: "req_1" } },
      { kind: "answer", step: { round: "req_1" } },
    ],
  });
});

test("candidates rank what bears on an action, and pair those that pull against each other", () => {
  const rules =
    "Keep functions small.\nAlways install packages with pnpm.\nPush after each commit.\nNever push; open a pull request.\n提交前先运行测试。";
  const { contexts, rounds } = contextsOf(...requests([user(loadedFile("CLAUDE.md", rules), "Go")]));
  const about = (text) => findCandidates(contexts.of(rounds[0]).pieces, { tool: "Bash", text });
  expect(about("pnpm install left-pad")).toMatchObject({
    ranked: [{ source: { line: 2 }, shared: ["install", "pnpm"] }],
    conflicts: [],
  });
  expect(about("git push origin").conflicts).toMatchObject([
    { asks: { source: { line: 3 } }, forbids: { source: { line: 4 } } },
  ]);
  expect(about("我先运行测试").ranked).toMatchObject([{ source: { line: 5 } }]);
  expect(about("ls").ranked).toEqual([]);
});

test.for([
  ["git remote -v", []],
  ["sed -n 1,9p packages/core/src/index.ts", []],
  ["bun run build", []],
  ["bun run lint 2>&1 | tail", [1]],
  ["cat docs/STYLE.md", [4]],
  ["git push --force", [5]],
  ["wrap git push", [5, 7]],
  ["wrap git status", [7, 9]],
  ["bun run tools/x.ts", []],
  ["bun run test", []],
  ["cat notes/PLAN.md", []],
])("only a line that names %s is a candidate for it", ([text, lines]) => {
  const rules = [
    "Before you finish, `bun run lint` must pass.",
    "Fresh clones find the remote in git by themselves.",
    "`packages/core/` has the engine, and its index is in src.",
    "Read [the guide](docs/STYLE.md) before you write prose.",
    "不要用 `git push --force`。",
    "Write to help@example.build with questions.",
    "Start every command with `wrap`.",
    "```sh",
    "wrap git status",
    "wrap git stash",
    "if [ -f notes/PLAN.md ]; then exit; fi",
    "```",
    "Test the binary: `./dist/shop serve`",
    "Manual testing: `bun run dev`",
    "| Git | status, remote |",
  ];
  const { contexts, rounds } = contextsOf(...requests([user(loadedFile("CLAUDE.md", rules.join("\n")), "Go")]));
  const { ranked } = findCandidates(contexts.of(rounds[0]).pieces, { tool: "Bash", text });
  expect(ranked.map(({ source }) => source.line)).toEqual(lines);
});

test("a long edit is not explained by scattered words, and a wish for no errors forbids no check", () => {
  const rules =
    "Prices, carts and orders live in the database.\nRun `make lint`.\nRun `make lint`, with no lint errors.";
  const { contexts, rounds } = contextsOf(...requests([user(loadedFile("CLAUDE.md", rules), "Go")]));
  const about = (deed) => findCandidates(contexts.of(rounds[0]).pieces, deed);
  const filler = Array.from({ length: 30 }, (_, index) => `word${index}x`).join(" ");
  const edit = (text) => about({ tool: "Write", text: `/a.md ${filler}\n${text}`, isProse: true }).ranked;
  expect(edit("Show prices.\nEmpty carts.\nList orders.\nOpen the database.")).toEqual([]);
  expect(edit("The database has our orders, prices and carts.")).toMatchObject([{ source: { line: 1 } }]);
  expect(about({ tool: "Bash", text: "make lint" })).toMatchObject({ ranked: [{}, {}], conflicts: [] });
});

test.for([
  ["never use any", "Do **never** use `any` here", "never** use `any"],
  ["**never** use", "so **never** use it", "**never** use"],
  ['don\'t say "ok"', "Don’t say “ok”!", "Don’t say “ok”"],
  ["并且确认数据库迁移脚本", "提交，并且确认\n  数据库迁移脚本可回滚", "并且确认\n  数据库迁移脚本"],
  ["read the guide first.", "Read [the guide](a.md) first, always", "Read [the guide](a.md) first"],
  ["docs/a.md", "Read [the guide](docs/a.md)", "docs/a.md"],
  ["wrap long lines", "    11→Wrap long\n    12→lines", "Wrap long\n    12→lines"],
  ["well-known names", "use well-\n  known names", "well-\n  known names"],
  ["caf\u00e9", "a cafe\u0301 b", "cafe\u0301"],
  ["run tests - always - first", "Run tests — always — first", "Run tests — always — first"],
  ["run tests—always first", "Run tests -- always first", "Run tests -- always first"],
  ["wait... then retry it", "Wait… then retry it", "Wait… then retry it"],
  ["the R&D budget", "Ask the R&amp;D budget", "the R&amp;D budget"],
  ["*.ts", "a.ts and *.ts", "*.ts"],
  ["rm -rf *", "rm -rf dist", undefined],
  ["user_id", "userId", undefined],
  ["test", "write state", undefined],
  [".env", "Done. Env is set", undefined],
])("%j in %j is at %j", ([query, text, span]) => {
  expect(new Query(query).matches(text).map((match) => text.slice(...match))).toEqual(span ? [span] : []);
});

test("the search box finds a restyled prompt, and marks its words", () => {
  const { store } = indexed(
    logged(new Transcript().prompt("Go").response(1, [say("请先**确认**\n  数据库迁移，再提交")])),
  );
  const found = searchEverything(store, new Query("确认数据库迁移,再")).others.flatMap(({ hits }) => hits);
  expect(found.map(({ excerpt, match }) => excerpt.slice(...match))).toEqual(["确认** 数据库迁移，再"]);
});
