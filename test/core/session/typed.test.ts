import { describe, expect, test } from "vitest";
import { replayLines } from "../../../cli/output/replay-text";
import { stepOfTyped } from "../../../core/model/timeline";
import { loadContexts } from "../../../db/sessions/contexts";
import { exchanged, hooked, logged, SESSION, sessionOf, storeOf } from "../../support/evidence";
import { modelMessage, say, use } from "../../support/model";
import { Transcript } from "../../support/transcript";

const run = (id) => use("Bash", { command: "make" }, id);
const working = () => new Transcript().prompt("Build it").response(1, [run("t1")]);
const LONG = `Then rename it.\n\n${"One more thing to keep in mind. ".repeat(200)}The end.`;
const REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";
const wrapped = (typed) =>
  `The user sent a new message while you were working:\n${typed}\n\nThis is how Claude Code surfaces messages.`;

const marksOf = ({ turns, rounds }) => [...turns, ...rounds].flatMap(({ marks }) => marks);

function replayOf(...evidence) {
  const contexts = loadContexts(storeOf(evidence), SESSION);
  const { session, load } = contexts;
  const sent = (round) => contexts.of(session.rounds[round]).pieces;
  const typed = (round) => sent(round).flatMap(({ source, text }) => (source.kind === "user" ? text.trim() : []));
  return { session, sent, typed, text: replayLines(session, load).join("\n") };
}

describe("a prompt that is logged only in the queue", () => {
  test("is whole in the replay, and in the requests from the next on", () => {
    const transcript = working().queue("enqueue", LONG).result("t1", "ok").queue("remove");
    transcript
      .response(2, [run("t2")])
      .result("t2", "ok")
      .response(3, [say("Done")]);
    const { session, typed, sent, text } = replayOf(logged(transcript));
    expect(session.turns).toHaveLength(1);
    expect(session.rounds.map(({ marks }) => marks)).toEqual([[{ kind: "steer", text: LONG }], [], []]);
    expect([typed(0), typed(1), typed(2)]).toEqual([["Build it"], ["Build it", LONG], ["Build it", LONG]]);
    expect(sent(1).map(({ source }) => source.kind)).toEqual(["user", "model", "tool_result", "user"]);
    expect(text).toMatch(/You added: Then rename it\.\n.*\n.*The end\./);
    expect(stepOfTyped({ content: LONG }, session)).toEqual({ round: "req_1" });
  });

  test.for<[string, (transcript: Transcript) => unknown]>([
    ["taken back", (own) => own.queue("popAll", "Use pnpm").queue("remove")],
    ["dropped", (own) => own.queue("remove", "Use pnpm", { reason: "cleared" })],
    [
      "sent as the next prompt",
      (own) =>
        own
          .response(2, [say("Ok")])
          .queue("dequeue")
          .prompt("Use pnpm"),
    ],
    [
      "passed over",
      (own) =>
        own
          .queue("remove")
          .response(2, [say("Ok")])
          .queue("dequeue")
          .prompt("Use pnpm"),
    ],
    ["joined to another", (own) => own.queue("enqueue", "Thanks").queue("dequeue").prompt("Use pnpm\nThanks")],
  ])("is no part of the turn once it was %s", ([, then]) => {
    const transcript = working().queue("enqueue", "Use pnpm").result("t1", "ok");
    then(transcript);
    const { session, typed } = replayOf(logged(transcript.response(3, [say("Done")])));
    expect(marksOf(session)).toEqual([]);
    expect(typed(session.rounds.length - 1)).toHaveLength(session.turns.length);
  });

  test("still waits where a task's report has the same words on a line", () => {
    const transcript = working().queue("enqueue", "Thanks").result("t1", "ok").queue("dequeue");
    transcript.prompt("<task-notification>\n<summary>Done</summary>\nThanks\n</task-notification>");
    expect(marksOf(replayOf(logged(transcript.response(2, [say("Ok")]))).session)).toMatchObject([{ text: "Thanks" }]);
  });

  test("opens its turn where a compaction left it no row", () => {
    const transcript = working()
      .result("t1", "ok")
      .response(2, [say("Ok")]);
    transcript.queue("enqueue", "Use pnpm").queue("dequeue");
    transcript.add({ type: "system", subtype: "compact_boundary", parentUuid: null });
    transcript.prompt("This session is being continued from before.", { isCompactSummary: true });
    const { session } = replayOf(logged(transcript.response(3, [say("Done")])));
    expect(session.turns.map(({ prompt }) => prompt)).toEqual(["Build it", "Use pnpm"]);
    expect(session.rounds.at(-1).turn).toBe(session.turns[1].id);
    expect(marksOf(session).map(({ kind }) => kind)).toEqual(["compaction"]);
  });

  test("is still there when the same words open a later turn", () => {
    const transcript = working().queue("enqueue", "go on").result("t1", "ok").queue("remove");
    transcript.response(2, [say("Ok")]).prompt("go on");
    expect(sessionOf(logged(transcript))).toMatchObject({
      turns: [{}, { prompt: "go on" }],
      rounds: [{ marks: [{ kind: "steer" }] }, {}],
    });
  });

  test("is not called sent while it waits, and the client's own items are nobody's", () => {
    const transcript = working().queue("enqueue", '{"task_id":"b1","description":"Build"}');
    transcript.queue("enqueue", "<task-notification>\n<summary>Built</summary>\n</task-notification>\nRead it.");
    transcript.queue("enqueue", "/clear").queue("remove").queue("enqueue", "Use pnpm");
    expect(marksOf(sessionOf(logged(transcript)))).toEqual([
      { kind: "queued", text: "/clear" },
      { kind: "queued", text: "Use pnpm" },
    ]);
  });
});

test("a prompt that has an attachment as well is shown once, and only its words are the user's", () => {
  const transcript = working().queue("enqueue", "user").result("t1", "ok").queue("remove");
  transcript.attach({ type: "queued_command", prompt: "user" }, { rendered: [{ content: wrapped("user") }] });
  transcript.attach({ type: "queued_command", prompt: "From a peer", origin: { kind: "peer" } });
  const { session, typed } = replayOf(logged(transcript.response(2, [say("Done")])));
  expect(marksOf(session).map(({ kind }) => kind)).toEqual(["steer", "notice"]);
  expect(typed(1)).toEqual(["Build it", "user"]);
});

const result = (content, is_error = false) => ({ type: "tool_result", tool_use_id: "t1", content, is_error });
const REMINDER = "\n\n<system-reminder>\n<total_tokens>9 tokens left</total_tokens>\n</system-reminder>";
const ANSWERS = 'User has answered your questions: "Which, "a" or b?"="Say "a"", "Why?"="Speed" user notes: Be quick.';

describe.for(["transcript", "wire"])("by %s", (channel) => {
  const replayWith = (content) => {
    if (channel === "transcript")
      return replayOf(
        logged(
          working()
            .prompt(content)
            .response(2, [say("Done")]),
        ),
      );
    const [asked, headers] = [{ role: "user", content: "Build it" }, { "x-claude-code-prompt-id": "p1" }];
    const messages = [asked, { role: "assistant", content: [run("t1")] }, { role: "user", content }];
    return replayOf(
      exchanged(1, "req_1", [asked], modelMessage(1, [run("t1")]), { headers }),
      exchanged(2, "req_2", messages, modelMessage(2, [say("Done")]), { headers }),
    );
  };

  test.for<[string, unknown[], string[]]>([
    ["a refusal", [result(`${REFUSED} To tell you how to proceed, the user said:\n${LONG}${REMINDER}`, true)], [LONG]],
    [
      "an older refusal",
      [result(`${REFUSED} The user provided the following reason for the rejection:  不要`, true)],
      ["不要"],
    ],
    ["an approval", [result("ok"), say("Then lint")], ["Then lint"]],
    ["answers", [result(`${ANSWERS} You can now continue with them.`)], ['Say "a"', "Speed", "Be quick"]],
  ])("the words of %s are the person's", ([, content, words]) => {
    const { session, typed, text } = replayWith(content);
    expect(session.rounds[0].toolCalls[0].decision).toMatchObject({ by: "human", said: words.join("\n") });
    expect([session.turns.length, marksOf(session), typed(1)]).toEqual([1, [], ["Build it", ...words]]);
    expect(text).toContain(`You said: ${words[0].split("\n")[0]}`);
  });

  test("a refusal's words count once, though the client repeats them", () => {
    const refusal = result(`${REFUSED} To tell you how to proceed, the user said:\nUse pnpm`, true);
    const { session, typed } = replayWith([refusal, say("[Tool call refused by user] Use pnpm")]);
    expect([session.rounds[0].toolCalls[0].decision.said, marksOf(session)]).toEqual(["Use pnpm", []]);
    expect(typed(1)).toEqual(["Build it", "Use pnpm", "Use pnpm"]);
  });

  test.for<[string, unknown[]]>([
    ["a loaded tool", [result("ok"), say("Tool loaded.")]],
    ["a reminder", [result("ok"), say(REMINDER)]],
    ["a wish to talk", [result(`${REFUSED} the user said:\nThe user wants to clarify these questions.\n  Ask.`, true)]],
    ["a file that quotes a refusal", [result(`${REFUSED} the user said:\nno`)]],
  ])("%s is not", ([, content]) => {
    const { session, typed } = replayWith(content);
    expect([session.rounds[0].toolCalls[0].decision.said, marksOf(session), typed(1)]).toEqual([
      undefined,
      [],
      ["Build it"],
    ]);
  });
});

test.for([
  [[result("ok"), say(wrapped("Use pnpm"))]],
  [[result(`ok\n\n<system-reminder>\n${wrapped("Use pnpm")}\n</system-reminder>${REMINDER}`)]],
])("the proxy shows a prompt typed mid-turn once, and hooks add none that was taken back", ([content]) => {
  const asked = { role: "user", content: [say(REMINDER), say("Build it")] };
  const messages = [asked, { role: "assistant", content: [run("t1")] }, { role: "user", content }];
  const hooks = ["Build it", "Use pnpm", "Never mind"].map((prompt, second) =>
    hooked(second, "UserPromptSubmit", { prompt }),
  );
  const { session, typed } = replayOf(
    ...hooks,
    exchanged(0.5, "req_1", [asked], modelMessage(1, [run("t1")])),
    exchanged(3, "req_x", messages, {}, { status: 529, reply: "{}" }),
    exchanged(4, "req_2", messages, modelMessage(2, [say("Done")])),
  );
  expect(session).toMatchObject({ turns: [{ prompt: "Build it" }], rounds: [{ marks: [{ kind: "steer" }] }, {}] });
  expect([marksOf(session).length, typed(1)]).toEqual([1, ["Build it", "Use pnpm"]]);
  expect(marksOf(sessionOf(...hooks)).map(({ kind }) => kind)).toEqual(["queued", "queued"]);
});

test("a prompt is known by its own words, whatever was put before them", () => {
  const transcript = new Transcript().prompt(`<system_instruction>${LONG}</system_instruction>\n\nFix the login`);
  transcript.prompt("<system-reminder>Be brief.</system-reminder>\nAnd the logout").prompt("<b>Bold</b> is broken");
  const { turns } = sessionOf(logged(transcript));
  expect(turns.map(({ prompt }) => prompt)).toEqual(["Fix the login", "And the logout", "<b>Bold</b> is broken"]);
});

test("a session is titled by the first thing that a person typed, and not by a host's wrapper", () => {
  const wrapper = `<system_instruction>${LONG}</system_instruction>`;
  const titleOf = (transcript) => sessionOf(logged(transcript)).title;
  expect(titleOf(new Transcript().prompt(`${wrapper}\n\n${wrapper}\n`).prompt("Make it a plugin"))).toBe(
    "Make it a plugin",
  );
  expect(titleOf(new Transcript().prompt(`${wrapper}\nFix the login\n${wrapper}`))).toBe("Fix the login");
  const attached = new Transcript().prompt(wrapper).response(1, [{ type: "text", text: "Reading the ticket" }]);
  expect(titleOf(attached.prompt("<command-name>/context</command-name>"))).toBe("Reading the ticket");
});

test("a ! command shows all its output and its errors, also from a side file", () => {
  const transcript = new Transcript().prompt("<bash-input>make</bash-input>");
  transcript.prompt(`<bash-stdout>${LONG}</bash-stdout><bash-stderr>no &lt;rule&gt; &amp;amp;\n</bash-stderr>`);
  const spill = `/logs/${SESSION}/tool-results/b1.txt`;
  transcript.prompt("<bash-input>seq 9</bash-input>");
  transcript.prompt(
    `<bash-stdout><persisted-output>\nFull output saved to: ${spill}\n</persisted-output></bash-stdout>`,
  );
  const file = { meta: { kind: "side_file", path: spill }, body: Buffer.from("1\n2\n3") };
  const { session, text, sent } = replayOf(logged(transcript.prompt("Why?").response(1, [say("So")])), file);
  expect(sent(0).find(({ text }) => text.includes("The end."))).toMatchObject({
    source: { kind: "tool_result" },
    label: "your command",
  });
  expect(marksOf(session)).toEqual([
    { kind: "stdout", text: LONG },
    { kind: "stderr", text: "no <rule> &amp;" },
    { kind: "stdout", text: "1\n2\n3" },
  ]);
  expect(text).toMatch(/The end\.\n.*Errors: no <rule>/);
});
