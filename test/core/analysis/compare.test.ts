import { expect, test } from "vitest";
import { comparisonLines } from "../../../cli/commands/compare";
import { partnersOf } from "../../../core/analysis/compare/partners";
import { listCandidates, loadComparison } from "../../../db/queries/compare";
import { reminder, user } from "../../support/contexts";
import { exchanged, logged, storeOf } from "../../support/evidence";
import { modelMessage, say, use } from "../../support/model";
import { START, Transcript } from "../../support/transcript";

const FIRST_ROUND = { a: 100, b: 200 };
const bash = (command, description = "") => use("Bash", { command, description });
const read = (file_path, range = {}) => use("Read", { file_path, ...range });
const edit = (file_path, old_string, new_string) => use("Edit", { file_path, old_string, new_string });

/** A round for each list of blocks. A call whose description is "fails" does. */
function log(id, cwd, rounds, { prompt = "Fix it", ...common } = {}) {
  const transcript = new Transcript(id, { cwd, ...common }).prompt(prompt);
  for (const [index, blocks] of rounds.entries()) {
    const round = (FIRST_ROUND[id] ?? 0) + index;
    transcript.response(round, blocks);
    for (const [place, { input }] of blocks.entries())
      if (input)
        transcript.result(`toolu_${round}_${place}`, "Exit code 1", { isError: input.description === "fails" });
  }
  return transcript;
}

function onWire(id, texts, fields = {}) {
  const headers = { "x-claude-code-session-id": id };
  const round = FIRST_ROUND[id];
  const exchange = exchanged(1, `req_${round}`, [user(...texts)], modelMessage(round, [say("ok")]), { headers });
  return { ...exchange, body: Buffer.from(JSON.stringify({ ...JSON.parse(String(exchange.body)), ...fields })) };
}

function files(session, project, texts, { at = START, modifiedAt = {} } = {}) {
  const body = Object.entries(texts).map(([name, text]) => ({
    path: `${project}/${name}`,
    role: "instructions",
    scope: "project",
    text,
    modifiedAt: modifiedAt[name] ?? START - 1,
  }));
  return { meta: { kind: "snapshot", harness: "claude-code", session, at }, body: Buffer.from(JSON.stringify(body)) };
}

const compare = (...evidence) =>
  loadComparison(storeOf(evidence.map((item) => (item instanceof Transcript ? logged(item) : item))), {
    a: "a",
    b: "b",
  });
const actionsOf = (a, b) => compare(log("a", "/work/shop", a), log("b", "/tmp/copy 2", b));
const names = ({ differences }) => differences.map(({ name }) => name);

test("calls are the same if they do the same in their own projects, whatever their order and comments", () => {
  const { actions, answer } = actionsOf(
    [
      [say("First."), read("/work/shop/a.ts"), bash("cd /work/shop && cat /work/shop/b.ts > /tmp/tmp.x8Kq2p", "Look")],
      [edit("/work/shop/a.ts", "one\ntwo", "one\n2")],
      [bash("npm test", "fails")],
      [bash("rm a.test.ts"), bash("ls")],
    ],
    [
      [bash("cat b.ts > /tmp/tmp.Zr41mm", "Print"), read("/tmp/copy 2/a.ts")],
      [edit("/tmp/copy 2/a.ts", "two", "2")],
      [bash("npm test")],
      [bash("ls"), edit("/tmp/copy 2/b.ts", "x", "y")],
    ],
  );
  expect(actions.alike.map(({ endedOtherwise }) => endedOtherwise)).toEqual([false, false, true]);
  expect(actions.parting).toMatchObject({
    a: { id: "req_103", calls: [{ isShared: false }, { isShared: true }] },
    b: { id: "req_203" },
  });
  expect(answer.split("\n")[0]).toBe(
    "They part at round 4: A ran “rm a.test.ts”, while B edited b.ts. In round 3 the same call ended differently.",
  );
});

test.for([
  [["a()", "a()\nlog()"], ["b()", "b()\nlog()"], false],
  [["a()", "a()\nlog()"], ["b()", "log()\nb()"], false],
  [["f {\n}", "f {\n}\nlog()"], ["g {\n}", "g {\n}\nlog()"], false],
  [["a()\nx", "a()\ny"], ["b()\nx", "b()\ny"], false],
  [["x", "y"], ["x", "y", true], false],
  [["x", "y"], ["x", "y", false], true],
  [["go a()", "go a()\nlog()"], ["a()\nb()", "a()\nlog()\nb()"], true],
])("edits are the same only at the same place: %j", ([a, b, isSame]) => {
  const rounds = ([old_string, new_string, replace_all]) => [
    [use("Edit", { file_path: "a.ts", old_string, new_string, replace_all })],
  ];
  expect(actionsOf(rounds(a), rounds(b)).actions.parting === null).toBe(isSame);
});

test.for([
  [[read("/work/shop2/a.ts")], [read("/tmp/copy 22/a.ts")], "A read /work/shop2/a.ts, while B read /tmp/copy 22/a.ts"],
  [[read("a.ts", { offset: 1 })], [read("a.ts", { offset: 90 })], "both read a.ts, but not in the same way"],
  [[bash("cat /tmp/notes")], [bash("cat /tmp/plans")], "while B ran “cat /tmp/plans”"],
  [[bash("ls")], [bash("ls"), bash("ls")], "B ran “ls”, while A did not"],
  [[bash(`${"echo again; ".repeat(9)}ls`)], [bash(`${"echo again; ".repeat(9)}pwd`)], "B ran “… echo again; pwd”"],
  [[say("No.")], [bash("ls")], "A answered without a call"],
])("a real difference is not hidden (%#)", ([a, b, words]) => {
  expect(actionsOf([a], [b]).answer).toContain(words);
});

test("other words are the same action, and a session that goes on parts where the other ends", () => {
  expect(actionsOf([[bash("ls")], [say("One.")]], [[bash("ls")], [say("Two.")]]).answer).toContain(
    "same actions in all 2 rounds.",
  );
  expect(actionsOf([[bash("ls")]], [[bash("ls")], [bash("pwd")]]).answer).toContain("2: A had no more rounds, while B");
});

test("a call that the other makes a little later is told from one that it never makes", () => {
  const { actions, answer } = actionsOf([[bash("ls"), bash("pwd")]], [[bash("date")], [bash("id")], [bash("ls")]]);
  expect(actions.parting.a.calls.map(({ laterIn }) => laterIn)).toEqual(["3", undefined]);
  expect(answer).toContain("while B ran “date”. B made A's call later, in round 3.\n");
});

test("they can part within a subagent that both started", () => {
  const side = (id, command) => {
    const round = FIRST_ROUND[id];
    const main = new Transcript(id).prompt("Fix it").response(round, [use("Agent", { prompt: "Look around" })]);
    main.result(`toolu_${round}_0`, "Seen", { toolUseResult: { agentId: `sub-${id}` } });
    const sub = new Transcript(id, { agentId: `sub-${id}`, isSidechain: true }, START + 2000).prompt("Look around");
    sub.response(round + 1, [bash(command)]).result(`toolu_${round + 1}_0`, "ok");
    return [main, logged(sub, `/logs/${id}/subagents/agent-sub-${id}.jsonl`)];
  };
  expect(compare(...side("a", "ls"), ...side("b", "pwd")).answer).toContain("round 1.1: A ran “ls”, while B ran “pwd”");
});

test("the start differs by file, setting, tool and source, but not by folder, id or date", () => {
  const side = (id, project, { day, uuid, rule, version, tools, more }) => [
    log(id, project, [[say("ok")]], { version }),
    files(id, project, { "CLAUDE.md": rule, "same.md": id === "a" ? "\ufeffx\r\ny\r\n" : "x\ny\n", ...more }),
    onWire(id, [reminder(`Contents of ${project}/CLAUDE.md:\n\n${rule}`), "Fix it"], {
      system: `Work in ${project}. Today is ${day}. Notes go to /h/${project.replace(/\W/g, "-")}/${uuid}/.`,
      tools,
    }),
  ];
  const comparison = compare(
    ...side("a", "/work/shop", {
      day: "2026-03-09",
      uuid: "11111111-1111-4111-8111-111111111111",
      rule: "Ship by 2026-04-01.",
      version: "2.1.0",
      tools: [{ name: "Bash" }, { name: "Read", description: "Reads" }],
    }),
    ...side("b", "/srv/shop-b", {
      day: "2026-03-10",
      uuid: "22222222-2222-4222-8222-222222222222",
      rule: "Ship by 2026-05-01.",
      version: "2.2.0",
      tools: [{ name: "Grep" }, { name: "Read", description: "Reads" }, { name: "Bash" }],
      more: { "new.md": "New\u001b]0;x\u0007" },
    }),
  );
  const { harness, request, answer } = comparison;
  expect(harness.files.differences).toEqual([
    { name: "CLAUDE.md", a: "Ship by 2026-04-01.", b: "Ship by 2026-05-01." },
    { name: "new.md", a: null, b: expect.any(String) },
  ]);
  expect(names(harness.tools)).toEqual(["Grep"]);
  expect(names(request)).toEqual(["Instructions · CLAUDE.md"]);
  expect(request).toMatchObject({ quiet: 1, gaps: [] });
  expect(answer).toContain("At the start they differed in the client version, CLAUDE.md, new.md and 1 tool.");
  const text = comparisonLines(comparison).join("\n");
  expect(text).toContain("CLAUDE.md  differs\n    A Ship by 2026-04-01.\n    B Ship by 2026-05-01.");
  expect(text).not.toContain("\u001b]");
});

test("what is not on record is said, and is no difference", () => {
  const logs = [log("a", "/work/shop", [[say("ok")]]), log("b", "/work/shop", [[say("ok")]], { prompt: "Mend it" })];
  const watched = [onWire("a", ["Fix it"]), files("a", "/work/shop", { "CLAUDE.md": "Old" })];
  const { harness, request, answer } = compare(...logs, ...watched);
  expect(harness.files).toMatchObject({ differences: [], gaps: ["The harness files of B are not on record."] });
  expect(harness.tools).toMatchObject({ differences: [], gaps: ["The tools of B are not on record."] });
  expect(request.differences).toMatchObject([{ name: "Prompt", a: "Fix it", b: "Mend it" }]);
  expect(answer).toContain("the prompt. Their harness files and first requests are not wholly on record.");

  const later = files(
    "b",
    "/work/shop",
    { "CLAUDE.md": "New" },
    { at: START + 9e6, modifiedAt: { "CLAUDE.md": START + 8e6 } },
  );
  expect(compare(...logs, ...watched, later).harness.files).toMatchObject({
    differences: [],
    gaps: [expect.stringContaining("copied after"), expect.stringContaining("cannot be compared: CLAUDE.md")],
  });
});

test("likely partners come first", () => {
  const logs = [
    log("own", "/work/shop", []),
    log("far", "/work/blog", [], { prompt: "Write" }),
    log("neighbour", "/work/shop", [], { prompt: "Write" }),
    log("copy", "/work/copy", []),
    log("twin", "/work/shop", [], { prompt: "fix  it" }),
  ];
  const all = listCandidates(storeOf(logs.map((one) => logged(one))));
  const own = all.find(({ id }) => id === "own");
  const offered = (words?) => partnersOf(own, all, words).flatMap(({ sessions }) => sessions.map(({ id }) => id));
  expect(offered()).toEqual(["twin", "copy", "neighbour", "far"]);
  expect(offered("BLOG")).toEqual(["far"]);
});
