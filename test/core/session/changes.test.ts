import { expect, test } from "vitest";
import { compareRounds } from "../../../core/session/context/changes";
import { hooksView } from "../../../core/views/round/views";
import { contextsOf, loadedFile, model, reminder, requests, result, user } from "../../support/contexts";
import { exchanged, logged } from "../../support/evidence";
import { modelMessage, say, use } from "../../support/model";
import { Transcript } from "../../support/transcript";

const LS = use("Bash", { command: "ls" }, "t1");
const outline = ({ changes }) => changes.map(({ kind, passage }) => (passage ? `${kind} ${passage.text}` : kind));

test("a moved cache marker and reordered input are no change; a cleared result is a rewrite", () => {
  const call = (input) => model({ ...LS, input });
  const first = [
    user({ ...say("Go"), cache_control: { type: "ephemeral" } }),
    call({ a: "1", b: "2" }),
    user(result("t1", "a.ts")),
  ];
  const second = [
    { role: "user", content: "Go" },
    call({ b: "2", a: "1" }),
    user(result("t1", "[cleared]")),
    model(say("Hm")),
    user("More"),
  ];
  const { contexts, rounds } = contextsOf(...requests(first, second));
  expect(outline(compareRounds(contexts, rounds[1]))).toEqual([
    "kept",
    "rewritten [cleared]",
    "entered Hm",
    "entered More",
  ]);
  expect(outline(compareRounds(contexts, rounds[0], rounds[1]))).toEqual([
    "kept",
    "left Hm",
    "left More",
    "rewritten a.ts",
  ]);
});

test("a compaction says which instructions survived, were sent again or were lost", () => {
  const root = loadedFile("CLAUDE.md", "Use tabs.");
  const tail = [model({ ...LS, id: "t2" }), user(result("t2", "b.ts"), loadedFile("lib/CLAUDE.md", "Pure functions."))];
  const before = [
    user(root, "Go"),
    model(LS),
    user(result("t1", "a.ts"), loadedFile("src/CLAUDE.md", "Money is in cents.")),
    ...tail,
  ];
  const { contexts, rounds } = contextsOf(
    ...requests(before, [user(root, "This session is being continued from a summary."), ...tail]),
  );
  expect(
    compareRounds(contexts, rounds[1]).fates.map(({ passage, fate }) => [passage.source.path.slice(11), fate]),
  ).toEqual([
    ["CLAUDE.md", "sent_again"],
    ["src/CLAUDE.md", "lost"],
    ["lib/CLAUDE.md", "survived"],
  ]);
});

test("a cache miss names the time that passed or the first difference, and its cost", () => {
  const missAfter = (second, rule, cacheRead = 0) => {
    const reply = (round, read) => ({
      ...modelMessage(round, [say("ok")]),
      usage: {
        input_tokens: 0,
        output_tokens: 1,
        cache_read_input_tokens: read,
        cache_creation_input_tokens: 100_000 - read,
      },
    });
    const history = (text) => [user(loadedFile("CLAUDE.md", text), "Go")];
    const { contexts, rounds } = contextsOf(
      exchanged(0, "req_1", history("Tabs."), reply(1, 0)),
      exchanged(second, "req_2", [...history(rule), model(say("ok")), user("More")], reply(2, cacheRead)),
    );
    return compareRounds(contexts, rounds[1]).cacheMiss;
  };
  expect(missAfter(400, "Tabs.")).toEqual({
    tokens: 100_000,
    cost: expect.closeTo(0.1 * (3.75 - 0.3)),
    cause: { kind: "expired", idleMs: 400_000, lifeMs: 300_000 },
  });
  expect(missAfter(5, "Spaces.").cause).toMatchObject({
    kind: "differs",
    was: { source: { path: "/work/shop/CLAUDE.md" } },
  });
  expect(missAfter(400, "Tabs.", 99_900)).toBeUndefined();
});

test("each hook run says whether, where and when the model got its output", () => {
  const hook = (type, command, fields) => ({ type, hookName: "PostToolUse:Bash", toolUseID: "t1", command, ...fields });
  const transcript = new Transcript().prompt("Go").response(1, [LS]).result("t1", "a.ts");
  transcript.attach(
    hook("hook_success", "json.sh", { stdout: '{"hookSpecificOutput":{"additionalContext":"Formatter ran."}}' }),
  );
  transcript.attach(hook("hook_success", "plain.sh", { stdout: "Mind the lint." }));
  transcript
    .attach(hook("hook_non_blocking_error", "crash.sh", { stderr: "boom", exitCode: 1 }))
    .response(2, [say("ok")]);
  const next = [
    user("Go"),
    model(LS),
    user(result("t1", `a.ts\n\n${reminder("PostToolUse:Bash hook additional context: Formatter ran.")}`)),
  ];
  const { contexts, rounds } = contextsOf(logged(transcript), ...requests([user("Go")], next));
  expect(hooksView(contexts, rounds[0]).map(({ delivery }) => delivery)).toMatchObject([
    { state: "delivered", round: "req_2", place: "appended to a tool's result" },
    { state: "withheld", reason: expect.stringContaining("Plain output of a PostToolUse hook") },
    { state: "withheld", reason: expect.stringContaining("exit code 2") },
  ]);
});
