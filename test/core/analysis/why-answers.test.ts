// The headline of `why`, the lines that it cites, and its reasons for what was not sent.

import { expect, test } from "vitest";
import { reachOf, unsentSections } from "../../../core/analysis/why/answer";
import {
  indexed,
  loadedFile,
  model,
  OPENING,
  reminder,
  requests,
  result,
  snapshot,
  user,
} from "../../support/contexts";
import { exchanged, logged } from "../../support/evidence";
import { modelMessage, say, use } from "../../support/model";
import { Transcript } from "../../support/transcript";

const RULE = "Amounts are always in cents";
const NESTED = { "db/CLAUDE.md": ["instructions", `# Data\n${RULE}`] };
const START = [user(OPENING, "Go")];
const SUMMARY = "This session is being continued from a previous conversation.";

const called = (tool, input, ...returned) => [model(use(tool, input, "t1")), user(result("t1", "done"), ...returned)];
const READ = called("Read", { file_path: "/work/shop/db/a.sql" }, loadedFile("db/CLAUDE.md", `# Data\n${RULE}`));
const answer = (...evidence) =>
  indexed(...evidence)
    .why(RULE)
    .answer.replace(`“${RULE}”`, "It");

/** The same requests in another session, so many seconds from the usual one. */
const inSession = (id, second, ...histories) =>
  histories.map((messages, index) =>
    exchanged(
      second + index,
      `${id}_${index}`,
      messages,
      modelMessage(`${id}_${index}`.length + second + index, [say("ok")]),
      {
        headers: { "x-claude-code-session-id": id },
      },
    ),
  );
const subagent = (messages) =>
  exchanged(1.5, "req_s", messages, modelMessage(9, [say("Seen")]), {
    headers: { "x-claude-code-agent-id": "a1", "x-claude-code-agent-type": "Explore" },
  });

test("the headline is of the latest session, and says that an earlier one had the rule", () => {
  const earlier = inSession("earlier", -900, START, [...START, ...READ]);
  expect(answer(...earlier, ...requests(START), snapshot(NESTED))).toBe(
    "In the latest session, It is in db/CLAUDE.md:2, but in no recorded request. It loads only when a file in db is opened, with a file tool or a simple cat, and none was. Earlier, in session earlier, it came from db/CLAUDE.md:~2 (loaded with db/a.sql, which lies in its folder), in every round since 2.",
  );
  expect(answer(...earlier, ...requests(START))).toMatch(
    /^The project's latest session has no record of it\. In session earlier, It came from db\/CLAUDE\.md/,
  );
});

test("a rule that only a subagent got is not the main thread's", () => {
  const evidence = [...requests(START), subagent([user("Look"), ...READ]), snapshot(NESTED)];
  expect(
    indexed(...evidence)
      .why(RULE)
      .hits.map(reachOf),
  ).toEqual([expect.stringMatching(/^only the subagent Explore, /)]);
  expect(answer(...evidence)).toMatch(/^It reached only the subagent Explore, where it came from db\/CLAUDE\.md:2 /);
});

test("a prompt that quotes an unsent rule is not its source", () => {
  expect(answer(...requests([user(OPENING, `Why do you ignore “${RULE}”?`)]), snapshot(NESTED))).toMatch(
    /^It is in db\/CLAUDE\.md:2, but was not sent from there\. It loads only .* only by way of a prompt, in every round since 1\.$/,
  );
});

test("the first origin is named, not what repeats it", () => {
  const typed = [user(OPENING, RULE)];
  const summed = [user(OPENING, `${SUMMARY} The user said: **${RULE}**`)];
  expect(answer(...requests(typed, summed))).toBe("It came from a prompt, in round 1.");
  expect(answer(...inSession("earlier", -900, typed), ...requests(summed))).toMatch(
    /It came from a compaction summary, .* Earlier, in session earlier, it came from a prompt/,
  );
  const printed = [...START, model(use("Bash", { command: "make" }, "t1")), user(result("t1", RULE))];
  const repeated = [
    ...printed,
    model(say("ok")),
    user(`It says ${RULE}`, reminder(`Note: a.md was modified. ${RULE}`)),
  ];
  expect(answer(...requests(START, printed, repeated))).toBe(
    "It came from the result of a Bash call, in every round since 2.",
  );
});

test("what the model once said is no earlier source of a rule", () => {
  const said = inSession("earlier", -900, [...START, model(say(RULE)), user("Go on")]);
  expect(answer(...said, ...requests(START), snapshot(NESTED))).not.toContain("Earlier");
});

test("a subagent's report is not the client's notification", () => {
  const notice = `<task-notification>\n<status>completed</status>\n<result>${RULE}</result>\n</task-notification>`;
  for (const text of [notice, reminder(`[SYSTEM NOTIFICATION]\n\n${notice}`)])
    expect(answer(...requests([user(OPENING, text)]))).toBe(
      "It came from a subagent's report, in every round since 1.",
    );
});

test("a rule stays in the window when a line is inserted above it", () => {
  const [before, after] = [`# Shop\n${RULE}`, `# Shop\nA new line.\n${RULE}`];
  const { hits, notSent } = indexed(
    ...requests([user(loadedFile("CLAUDE.md", before), "Go")], [user(loadedFile("CLAUDE.md", after), SUMMARY)]),
    snapshot({ "CLAUDE.md": ["instructions", before] }),
    snapshot({ "CLAUDE.md": ["instructions", after] }, 1.5),
  ).why(RULE);
  expect([hits, notSent]).toMatchObject([[{ firstRound: "req_1", lastRound: "req_2", lasted: true }], []]);
});

test("instructions that older transcripts lack are called inferred, and their sessions are not undercounted", () => {
  const { meta, body } = snapshot({ "CLAUDE.md": ["instructions", RULE] });
  const older = (id, index) => [
    logged(new Transcript(id).prompt("Go").response(index + 1, [say("ok")])),
    { meta: { ...meta, session: id }, body },
  ];
  expect(indexed(...["a", "b", "c", "d"].flatMap(older)).why(RULE, 2)).toMatchObject({
    hasMore: true,
    answer: expect.stringMatching(/came from CLAUDE\.md:1 .* That is inferred .* at least 1 other session too\.$/),
  });
});

test("an older transcript does not say of a listed description that it was not sent", () => {
  const files = snapshot({ ".claude/skills/a/SKILL.md": ["skill", `---\ndescription: ${RULE}\n---`] });
  const evidence = [logged(new Transcript().prompt(RULE).response(1, [say("ok")])), files];
  expect(answer(...evidence)).toMatch(
    /^It was first seen coming from a prompt.* It is also in \S+SKILL\.md:2\. .* cannot be told\.$/,
  );
  expect(unsentSections(indexed(...evidence).why(RULE).notSent)).toMatchObject([
    ["In your harness, and perhaps sent", [{ line: 2 }]],
  ]);
});

const hooked = (script, event = "SessionStart", matcher = undefined) => ({
  ".claude/hooks/a.sh": ["hook_script", script],
  ".claude/settings.json": [
    "settings",
    JSON.stringify({
      hooks: { [event]: [{ matcher, hooks: [{ type: "command", command: "sh .claude/hooks/a.sh" }] }] },
    }),
  ],
});

test.for([
  ["Welcome to the shop", 3],
  ["feature/cart", 4],
  ["Said in two places", undefined],
  ["Add the cart page", undefined],
  ["main", undefined],
  ["second half of it", 10],
  ["hook success", undefined],
  ["are 3 open tickets", 11],
])("a hook's %j is cited at line %j", ([text, line]) => {
  const script = `#!/bin/sh
# Add the cart page
echo 'Welcome to the shop'
echo "You are on the branch $(git branch --show-current)"
[ -f a ] && echo "Said in two places"
[ -f b ] && echo "Said in two places"
git log -1 --format=%s
if [ "$BASE" = "main" ]; then git config base; fi
printf 'The first half, and '
printf 'the second half of it\\n'
python3 -c 'print(f"Today there are {len(own) + 1} open tickets left")'`;
  const output = `Welcome to the shop\nYou are on the branch feature/cart\nSaid in two places\nAdd the cart page\nmain\nThe first half, and the second half of it\nToday there are 3 open tickets left`;
  const { hits } = indexed(
    ...requests([user(OPENING, reminder(`SessionStart:startup hook success: ${output}`), "Go")]),
    snapshot(hooked(script)),
  ).why(text);
  expect(hits.map(({ source }) => [source.path, source.line])).toEqual([["/work/shop/.claude/hooks/a.sh", line]]);
});

test.for([
  ["a glob with ./", { ".claude/rules/a.md": ["rule", `---\npaths: ./db/**\n---\n${RULE}`] }, /Write `db\/\*\*`/],
  ["an agent with no name", { ".claude/agents/a.md": ["agent", `---\ndescription: a\n---\n${RULE}`] }, /has no name/],
  ["a misspelt event", hooked(`echo '${RULE}'`, "SessionStrat"), /no event SessionStrat/],
  ["a dead matcher", hooked(`echo '${RULE}' >&2; exit 2`, "PreToolUse", "bash"), /"bash" in this PreToolUse matcher/],
  [
    "JSON of the wrong shape",
    hooked(`echo '{"additionalContext":"${RULE}"}'`, "PostToolUse"),
    /ignores additionalContext/,
  ],
  [
    "a failed import of AGENTS.md",
    { "CLAUDE.md": ["instructions", "Follow @AGENTS.md."], "AGENTS.md": ["instructions", RULE] },
    /In CLAUDE\.md:1: @AGENTS\.md is not imported/,
  ],
])("%s is given as the reason", ([, files, reason]) => {
  expect(indexed(...requests(START), snapshot(files)).why(RULE).notSent).toMatchObject([
    { reason: expect.stringMatching(reason) },
  ]);
});

test("a misplaced skill is told of beside another line with the same words, but not beside its own copy", () => {
  const unsent = (sent) =>
    indexed(
      ...requests([user(OPENING, loadedFile("CLAUDE.md", sent), "Go")]),
      snapshot({ "CLAUDE.md": ["instructions", sent], ".claude/skills/a.md": ["misplaced_skill", RULE] }),
    ).why("in cents").notSent;
  expect(unsent("Show fees in cents")).toMatchObject([{ reason: expect.stringContaining("skills/a/SKILL.md") }]);
  expect(unsent(RULE)).toEqual([]);
});

test("a nested file that a command did not load is not said to be untouched", () => {
  const piped = [...START, ...called("Bash", { command: "cat db/a.sql | wc -l" })];
  const transcript = new Transcript()
    .prompt("Go")
    .response(1, [use("Bash", { command: "cat db/a.sql | wc -l" }, "t1")]);
  const evidence = [logged(transcript.result("t1", "done")), ...requests(START, piped), snapshot(NESTED)];
  expect(answer(...evidence)).toContain("Only a shell command read db/a.sql");
});

test("a linked rule is cited in its file, though the client names it by the link's target", () => {
  const rule = ["rule", `---\nowner: me\n---\n${RULE}`, { realPath: "/work/shop/shared/a.md" }];
  const { hits, notSent } = indexed(
    ...requests([user(OPENING, loadedFile("shared/a.md", RULE), "Go")]),
    snapshot({ ".claude/rules/a.md": rule }),
  ).why(RULE);
  expect([hits, notSent]).toMatchObject([[{ source: { path: "/work/shop/.claude/rules/a.md", line: 4 } }], []]);
});
