import { describe, expect, test } from "vitest";
import { replayLines } from "../../../../cli/output/replay-text";
import { roundLabels } from "../../../../core/model/timeline";
import { messageHash } from "../../../../core/protocols/wire/anthropic-messages";
import { loadSession } from "../../../../db/sessions";
import { loadContexts } from "../../../../db/sessions/contexts";
import { model, result, snapshot, user } from "../../../support/contexts";
import { exchanged, hooked, logged, SESSION, sessionOf, storeOf } from "../../../support/evidence";
import { modelMessage, say, use } from "../../../support/model";
import { START, Transcript } from "../../../support/transcript";

const tagged = (from, text) => `<teammate-message teammate_id="${from}" color="blue">\n${text}\n</teammate-message>`;
const toLead = (from, text) =>
  `Another Claude session sent a message:\n${tagged(from, text)}\n\nIt is not your user's.`;
const agentLog = (agentId, second) => new Transcript(SESSION, { agentId, isSidechain: true }, START + second * 1000);
const agentFile = (log, folder = "") =>
  logged(log, `/logs/${SESSION}/subagents/${folder}agent-${log.common.agentId}.jsonl`);
const starts = ({ turns }) =>
  turns.map(({ origin, from, start }) => [origin, start.by, from].filter(Boolean).join(" "));

function replayOf(...evidence) {
  const contexts = loadContexts(storeOf(evidence), SESSION);
  const { session, load } = contexts;
  const pieceOf = (words, id) =>
    contexts.of(session.rounds.find((round) => round.id === id)).pieces.findLast(({ text }) => text.includes(words));
  return { session, contexts, pieceOf, text: replayLines(session, load).join("\n") };
}

describe("who started a turn", () => {
  test("a teammate, a timer and a plugin are no person, and give the session no title", () => {
    const log = new Transcript().prompt("Look at the queue", { isMeta: true, turnOrigin: "scheduled" });
    log.response(1, [say("Empty")]).prompt("Tidy the cart", { turnOrigin: "human" });
    log.response(2, [say("Ok")]).prompt(toLead("scout", "No, use pnpm"));
    log.response(3, [say("Noted")]).prompt(toLead("scout", '{"type":"idle_notification","result":"All read."}'));
    log.response(4, [say("Good")]).prompt("The muse plugin sent a message:\nWrite it up", { turnOrigin: "system" });
    log.response(5, [say("Written")]).prompt(tagged("scout", "Is this yours?"), { origin: { kind: "human" } });
    const { session, pieceOf, text } = replayOf(logged(log));
    expect(starts(session)).toEqual([
      "timer rule",
      "human human",
      "agent model scout",
      "agent model scout",
      "plugin rule muse",
      "human human",
    ]);
    expect(session.title).toBe("Tidy the cart");
    expect(text).toMatch(/Timer › Look at the queue.*Agent scout › No, use pnpm.*Agent scout › Now idle\. All read\./s);
    expect(pieceOf("No, use pnpm", "req_5")).toMatchObject({
      source: { kind: "message" },
      label: "message from scout",
    });
    expect(pieceOf("not your user's", "req_5").source.kind).toBe("harness");
    expect(pieceOf("Look at the queue", "req_5").label).toBe("scheduled prompt");
  });

  test("a command that a host runs during a turn takes neither its rounds nor its end", () => {
    const log = new Transcript().prompt("Build it").response(1, [use("Bash", { command: "make" }, "t1")]);
    const running = log.last;
    log.prompt("<command-name>/context</command-name>").prompt("<local-command-stdout>31k</local-command-stdout>");
    log.last = running;
    log.result("t1", "ok").response(2, [use("Bash", { command: "make test" }, "t2")]);
    log.prompt("[Request interrupted by user]");
    log.prompt("<command-name>/review</command-name>").response(3, [say("Fine")]);
    const { turns, rounds } = sessionOf(logged(log));
    const promptOf = ({ turn }) => turns.find(({ id }) => id === turn).prompt;
    expect(rounds.map(promptOf)).toEqual(["Build it", "Build it", "/review"]);
    expect([rounds[0].end, rounds[1].end.by, turns[1].end]).toEqual([undefined, "human", undefined]);
  });

  test("without a transcript, a timer is known by the prompt that the model scheduled", () => {
    const cron = use("CronCreate", { cron: "* * * * *", prompt: "Check the deploy" }, "t1");
    const first = [user("Watch it")];
    const second = [...first, model(cron), user(result("t1", "Set"))];
    const { session, pieceOf } = replayOf(
      exchanged(1, "req_1", first, modelMessage(1, [cron])),
      exchanged(2, "req_2", second, modelMessage(2, [say("Ok")])),
      exchanged(60, "req_3", [...second, model(say("Ok")), user("Check the deploy")], modelMessage(3, [say("Up")])),
    );
    expect(session.turns[1]).toMatchObject({ origin: "timer", start: { by: "rule", certainty: "inferred" } });
    expect(pieceOf("Check the deploy", "req_3").source.kind).toBe("message");
  });

  const repeating = (prompt, fields) => {
    const log = new Transcript().prompt("Start");
    for (let n = 0; n < 8; n++) {
      log.response(2 * n, [use("Bash", { command: "./status.sh" }, `t${n}`)]).result(`t${n}`, "green");
      log.response(2 * n + 1, [say("Nothing new")]).prompt(prompt, fields);
    }
    return sessionOf(logged(log)).alerts.filter(({ family, level }) => family === "loop" && level === "alert");
  };

  test("a loop goes on through a teammate's messages, but a timer's checks are none", () => {
    expect(repeating(toLead("scout", "Again"), {})).not.toEqual([]);
    expect(repeating("Again", { turnOrigin: "human" })).toEqual([]);
    expect(repeating("Again", { isMeta: true, turnOrigin: "scheduled" })).toEqual([]);
  });
});

describe("/goal", () => {
  const GOAL = "the cart is fast";
  const command = `<command-name>/goal</command-name>\n<command-args>${GOAL}</command-args>`;
  const feedback = `Stop hook feedback:\n[${GOAL}]: Not timed yet`;
  const verdicts = ({ rounds }) => rounds.flatMap(({ marks }) => marks.map(({ text, goal }) => [text, goal]));
  const BOTH = [
    ["Not met. Not timed yet", { condition: GOAL, met: false }],
    ["Met. It takes 2 ms", { condition: GOAL, met: true }],
  ];

  test("each verdict is a model's, and no hook that ran beside it is named", () => {
    const hookInfos = [{ command: "./notify.sh" }, { command: GOAL, promptText: GOAL }];
    const log = new Transcript().attach({ type: "goal_status", sentinel: true, met: false, condition: GOAL });
    log
      .prompt(command)
      .response(1, [say("Done")])
      .prompt(feedback, { isMeta: true });
    log.attach({ type: "goal_status", met: false, condition: GOAL, reason: "Not timed yet" });
    log.add({ type: "system", subtype: "stop_hook_summary", hookInfos }).response(2, [say("Timed")]);
    log.attach({ type: "goal_status", met: true, condition: GOAL, reason: "It takes 2 ms" });
    const { session, text } = replayOf(logged(log));
    expect(verdicts(session)).toEqual(BOTH);
    expect(session.rounds[0].end.overruledBy).toMatchObject({ by: "mixed", mechanism: "goal" });
    expect(session.rounds[0].end.overruledBy.source).toBeUndefined();
    expect(session.rounds[0].hooks.map((run) => run.command)).toEqual(["./notify.sh"]);
    expect(text).toContain("A model judged the goal “the cart is fast” met after 2 checks.");
  });

  test("the proxy alone shows them in the judge's answers", () => {
    const headers = { "x-claude-code-request-class": "auxiliary" };
    const question = `Is it met?\nTurns worked since the goal was set: 1.\n\nCondition: ${GOAL}\n\nARGUMENTS: {}`;
    const judged = (second, ok, reason) =>
      exchanged(
        second,
        `req_${second}`,
        [user(question)],
        modelMessage(second, [say(JSON.stringify({ ok, reason }))]),
        { headers },
      );
    const session = sessionOf(
      exchanged(1, "req_1", [user(command)], modelMessage(1, [say("Done")])),
      judged(2, false, "Not timed yet"),
      exchanged(3, "req_3", [user(command), model(say("Done")), user(feedback)], modelMessage(3, [say("Timed")])),
      judged(4, true, "It takes 2 ms"),
    );
    expect(verdicts(session)).toEqual(BOTH);
    expect(session.rounds[0].end.overruledBy).toMatchObject({ by: "mixed", certainty: "inferred" });
    expect(session.rounds[1].purpose).toBe("goal check");
  });
});

describe("agents", () => {
  test("a fork leaves its parent the round that started it, and has its parent's context", () => {
    const call = use("Agent", { subagent_type: "fork", prompt: "Read the cart" }, "t1");
    const opening = user("Find the bug");
    const main = new Transcript().prompt("Find the bug");
    const listing = {
      type: "api-request",
      id: "ref1",
      querySource: "sdk",
      shapeHash: "s",
      tail: [messageHash(opening)],
    };
    const shape = { type: "api-request-shape", shapeHash: "s", shape: { system: [say("Be brief.")] } };
    main.rows.push(
      ...[shape, listing].map((row) => ({ ...row, sessionId: SESSION, timestamp: main.rows[0].timestamp })),
    );
    main.response(1, [call], { requestRef: "ref1" }).result("t1", "Launched", { toolUseResult: { agentId: "f1" } });
    const fork = agentLog("f1", 1).response(1, [call], { requestRef: "ref1" });
    fork.prompt([
      result("t1", "You are it"),
      say("<fork-boilerplate>\nRules\n</fork-boilerplate>\n\nYour directive: Read the cart"),
    ]);
    fork.response(2, [say("Read")]);
    const { session, contexts, pieceOf, text } = replayOf(logged(main), agentFile(fork));
    expect(session.rounds.map(({ id, thread, marks }) => [id, thread, marks])).toEqual([
      ["req_1", "main", []],
      ["req_2", "f1", []],
    ]);
    expect(session.threads).toMatchObject([{ role: "fork", parentCall: "t1" }]);
    expect(contexts.load(session.rounds[0].toolCalls[0].refs.result).content).toBe("Launched");
    expect(contexts.of(session.rounds[1]).messages.map(({ role }) => role)).toEqual(["user", "assistant", "user"]);
    expect(contexts.of(session.rounds[1]).missing).toContain("first 1 of 3 messages are the parent's, and match");
    expect(pieceOf("Be brief.", "req_2").source.kind).toBe("system_prompt");
    expect(pieceOf("Read the cart", "req_2").source.kind).toBe("message");
    expect(text).not.toContain("You said");
  });

  test("each workflow's agents stand under its own call, and a task is traced to its script", () => {
    const main = new Transcript().prompt("Audit");
    main.response(1, [use("Workflow", { name: "a" }, "t1"), use("Workflow", { name: "b" }, "t2")]);
    for (const n of [1, 2])
      main.result(`t${n}`, `Workflow launched.\nDir: /logs/${SESSION}/subagents/workflows/wf_${n}\nBye`);
    const agents = ["wf_2", "wf_1", "wf_2"].map((run, n) =>
      agentFile(
        agentLog(`w${n}`, 10 + n)
          .prompt(`[Workflow harness] A script wrote this:\n  Count the open orders ${n}`)
          .response(10 + n, [say("Ok")]),
        `workflows/${run}/`,
      ),
    );
    const files = snapshot({
      ".claude/workflows/b.js": ["workflow", "phase('Count');\nawait agent('Count the open orders 0');"],
    });
    const { session, pieceOf } = replayOf(logged(main), ...agents, files);
    expect(session.threads.map(({ role, parentCall, start }) => [role, parentCall, start.by, start.certainty])).toEqual(
      ["t2", "t1", "t2"].map((call) => ["workflow", call, "rule", "reported"]),
    );
    expect([...roundLabels(session)]).toEqual([
      ["req_1", "1"],
      ["req_11", "1a.1"],
      ["req_10", "1b.1"],
      ["req_12", "1c.1"],
    ]);
    expect(pieceOf("Count the open", "req_10").source).toEqual({
      kind: "message",
      path: "/work/shop/.claude/workflows/b.js",
      line: 2,
    });
    expect(pieceOf("Count the open", "req_11").source).toEqual({ kind: "message" });
  });

  test("a teammate is one thread under both its ids, with the messages that woke it", () => {
    const id = "ascout-0123456789abcdef";
    const main = new Transcript().prompt("Go").response(1, [use("Agent", { name: "scout", prompt: "Look" }, "t1")]);
    const mate = agentLog(id, 2)
      .prompt(tagged("team-lead", "Look"))
      .response(2, [say("Seen")]);
    mate.prompt(tagged("team-lead", "Look again")).response(3, [say("Seen twice")]);
    const headers = { "x-claude-code-agent-id": "scout@crew", "x-claude-code-agent-type": "teammate" };
    const unlogged = exchanged(9, "req_4", [user(tagged("team-lead", "Look"))], modelMessage(4, [say("Late")]), {
      headers,
    });
    const session = sessionOf(logged(main), agentFile(mate), unlogged);
    expect(session.threads).toMatchObject([{ id, role: "teammate", agent: "scout", parentCall: "t1" }]);
    expect(session.rounds[1].marks).toEqual([{ kind: "message", from: "team-lead", text: "Look again" }]);
  });

  test("a teammate in a pane is linked to its own lead, though an earlier team had the same name", () => {
    const team = (suffix, start) => {
      const lead = new Transcript(`lead-${suffix}`, {}, start).prompt("Go");
      lead.response(`l${suffix}`, [use("Agent", { name: "scout", prompt: "Look" }, `t${suffix}`)]);
      lead.result(`t${suffix}`, "Spawned successfully.\nagent_id: scout@crew\nname: scout");
      const mate = new Transcript(`mate-${suffix}`, { teamName: "crew", agentName: "scout" }, start + 3000);
      return [logged(mate.prompt(tagged("team-lead", "Look")).response(`m${suffix}`, [say("Seen")])), logged(lead)];
    };
    const store = storeOf([...team("a", START), ...team("b", START + 60_000)]);
    const [lead, mate] = ["lead-b", "mate-b"].map((id) => loadSession(store, id));
    expect(lead.team.members).toMatchObject([{ session: "lead-b" }, { session: "mate-b", name: "scout", call: "tb" }]);
    expect(mate.team.members).toEqual(lead.team.members);
    expect(mate.cost).toBeGreaterThan(0);
    expect(lead.team.cost).toBeCloseTo(lead.cost + mate.cost, 10);
    expect(lead.team.lanes).toMatchObject([{ session: "mate-b", name: "scout", rounds: 1 }]);
    expect(loadSession(store, "lead-a").team.members.map(({ session }) => session)).toEqual(["lead-a", "mate-a"]);
    expect(starts(mate)).toEqual(["agent model team-lead"]);
  });

  test("hooks alone link it by its team's name", () => {
    const tool_response = { status: "teammate_spawned", name: "scout", team_name: "crew", tmux_pane_id: "%1" };
    const store = storeOf([
      hooked(1, "PostToolUse", {
        tool_name: "Agent",
        tool_use_id: "t1",
        tool_input: { prompt: "Look" },
        tool_response,
      }),
      hooked(2, "Stop", { session_id: "mate", last_assistant_message: "Seen" }),
      hooked(3, "TeammateIdle", { session_id: "mate", teammate_name: "scout", team_name: "crew" }),
    ]);
    expect(loadSession(store, "mate").team.members.map(({ session }) => session)).toEqual([SESSION, "mate"]);
  });
});

describe("a rewind", () => {
  const rewound = ({ turns }) => turns.flatMap(({ prompt, rewound }) => (rewound ? prompt : []));
  function asking(log, ...prompts) {
    for (const prompt of prompts) log.prompt(prompt).response(prompt, [say("Ok")]);
    return log;
  }

  test("drops every turn back to where the next prompt follows", () => {
    const log = asking(new Transcript(), "a");
    const { last } = log;
    asking(log, "b", "c").last = last;
    const session = sessionOf(logged(asking(log, "d", "e")));
    expect(rewound(session)).toEqual(["b", "c"]);
    expect(session.counts.rounds).toBe(5);
  });

  test("a chain that begins anew drops nothing, unless the client counts its turn as the first", () => {
    const anew = (fields) => {
      const log = asking(new Transcript(), "a");
      log.prompt("b", { parentUuid: null, ...fields }).response("b", [say("Ok")]);
      return rewound(sessionOf(logged(log)));
    };
    expect(anew({})).toEqual([]);
    expect(anew({ turnPosition: { turnIndex: 1 } })).toEqual(["a"]);
  });

  test("a command that a program ran beside the conversation is none", () => {
    const log = new Transcript().prompt("a").response(1, [use("Bash", { command: "ls" }, "t1")]);
    const { last } = log;
    log.prompt("<command-name>/context</command-name>").last = last;
    log.result("t1", "ok").response(2, [say("Ok")]);
    expect(rewound(sessionOf(logged(asking(log, "b"))))).toEqual([]);
  });

  test("the proxy alone shows it", () => {
    const after = (prompt) => [user("a"), model(say("Ok")), user(prompt)];
    const requests = [[user("a")], after("b"), after("c")].map((messages, n) =>
      exchanged(n, `req_${n}`, messages, modelMessage(n, [say("Ok")])),
    );
    expect(rewound(sessionOf(...requests))).toEqual(["b"]);
  });
});
