// A seeded session of some length on all four channels, as the pieces of evidence in which it would arrive.

import { snapshot } from "./contexts";
import { exchanged, exported, hooked, SESSION } from "./evidence";
import { modelMessage, say, use } from "./model";
import { seededBytes } from "./random";
import { START, Transcript } from "./transcript";

const NO_RESPONSE = { status: 529, reply: '{"type":"error","error":{"type":"overloaded_error","message":"Busy"}}' };

class Growing {
  pieces = [];
  main = new Transcript();
  messages = [];
  round = 0;
  turn = 0;
  written = new Map();
  /** Where the conversation stood before each prompt. */
  points = [];

  constructor(seed) {
    const bytes = seededBytes(seed, 4096);
    let next = 0;
    this.pick = (count) => bytes[next++ % bytes.length] % count;
  }

  get second() {
    return (this.main.clock - START) / 1000;
  }

  emit(channel, evidence) {
    this.pieces.push({ channel, evidence });
  }

  hook(event, fields) {
    this.emit("hooks", hooked(this.second + 0.1, event, { prompt_id: `p${this.turn}`, ...fields }));
  }

  event(name, fields) {
    this.emit("otel", exported([this.second, name, { "prompt.id": `p${this.turn}`, ...fields }]));
  }

  flush(log = this.main, path = `/logs/${SESSION}.jsonl`) {
    const from = this.written.get(path) ?? 0;
    const rows = log.rows.slice(from).map((row) => `${JSON.stringify(row)}\n`);
    this.written.set(path, log.rows.length);
    this.emit("transcript", {
      meta: { kind: "transcript", path, firstLine: from + 1 },
      body: Buffer.from(rows.join("")),
    });
  }

  prompt() {
    const text = `Please do task ${++this.turn}`;
    this.points.push({ last: this.main.last, messages: [...this.messages] });
    this.main.common.gitBranch = `branch-${this.pick(3)}`;
    this.main.prompt(text, { promptId: `p${this.turn}` });
    this.messages.push({ role: "user", content: [say(text)] });
    this.hook("UserPromptSubmit", { prompt: text });
    this.event("user_prompt", { prompt: text });
    this.flush();
  }

  respond(blocks) {
    const message = modelMessage(++this.round, blocks);
    if (this.pick(12) === 0)
      this.emit("wire", exchanged(this.second + 0.2, `req_${this.round}_failed`, this.messages, message, NO_RESPONSE));
    this.emit("wire", exchanged(this.second + 0.5, `req_${this.round}`, this.messages, message));
    this.main.response(this.round, blocks);
    this.messages.push({ role: "assistant", content: message.content });
    const tokens = { input_tokens: 10, output_tokens: 20, cache_creation_tokens: 100 };
    const request = { request_id: `req_${this.round}`, model: message.model, duration_ms: 400 };
    this.event("api_request", { ...request, ...tokens, cache_read_tokens: 1000 * (this.round - 1) });
    this.flush();
    return message.content;
  }

  call(name, input, output, { isError = false, during = (_id) => undefined } = {}) {
    const [{ id }] = this.respond([use(name, input)]);
    const call = { tool_name: name, tool_use_id: id, tool_input: input };
    this.hook("PreToolUse", call);
    during(id);
    if (this.pick(4) === 0)
      this.main.attach({ type: "hook_success", hookName: `PreToolUse:${name}`, toolUseID: id, command: "lint.sh" });
    this.main.result(id, output, { isError });
    this.messages.push({
      role: "user",
      content: [{ type: "tool_result", tool_use_id: id, content: output, is_error: isError }],
    });
    this.hook(isError ? "PostToolUseFailure" : "PostToolUse", { ...call, tool_response: output, error: output });
    this.event("tool_result", { tool_name: name, tool_use_id: id, success: String(!isError) });
    this.flush();
  }

  /** Only its transcript shows the subagent. */
  delegate(call) {
    const agentId = `a${call}`;
    const log = new Transcript(SESSION, { agentId, isSidechain: true }, this.main.clock).prompt(`Look at ${call}`);
    for (let left = this.pick(6); left >= 0; left--) {
      log.response(++this.round, [use("Read", { file_path: `/work/shop/${left}.ts` })]);
      this.flush(
        log.result(`toolu_${this.round}_0`, `Text ${left}`),
        `/logs/${SESSION}/subagents/agent-${agentId}.jsonl`,
      );
    }
    this.flush(log.response(++this.round, [say("Seen")]), `/logs/${SESSION}/subagents/agent-${agentId}.jsonl`);
    this.main.clock = log.clock;
  }

  endTurn() {
    this.respond([say(`Answer ${this.turn}`)]);
    this.hook("Stop", { last_assistant_message: `Answer ${this.turn}` });
  }

  step() {
    const [file_path, suite] = [`/work/shop/src/${this.pick(6)}.ts`, ["npm test", "npm run lint"][this.pick(2)]];
    const steps = [
      () => this.call("Edit", { file_path, old_string: "a", new_string: `b${this.round}` }, "Updated"),
      () => this.call("Read", { file_path }, `Text ${this.round}`),
      () => this.call("Bash", { command: suite }, "12 passed"),
      () => this.call("Bash", { command: suite }, "Exit code 1\n1 failed", { isError: true }),
      () => this.call("Bash", { command: "git commit -m Go" }, `[main ${(0xabc0000 + this.round).toString(16)}] Go`),
      () => this.call("Skill", { skill: `skill-${this.pick(2)}` }, "Launching skill"),
      () =>
        this.call("Agent", { prompt: `Look at toolu_${this.round + 1}_0` }, "Seen", {
          during: (id) => this.delegate(id),
        }),
      () => {
        this.main.queue("enqueue", `Mind point ${this.round}`).queue("remove");
        this.call("Read", { file_path }, `Text ${this.round}`);
      },
      () => {
        this.endTurn();
        this.prompt();
      },
    ];
    const seldom = [
      () => {
        const summary = `This session is being continued from round ${this.round}.`;
        this.main.add({ type: "system", subtype: "compact_boundary", parentUuid: null });
        this.main.prompt(summary, { isCompactSummary: true });
        this.messages = [{ role: "user", content: [say(summary)] }];
      },
      () => {
        this.endTurn();
        const [point] = this.points.splice(-1 - this.pick(Math.min(3, this.points.length)));
        [this.main.last, this.messages] = [point.last, point.messages];
        this.prompt();
      },
      () => this.main.rows.push({ type: "ai-title", aiTitle: `Title ${this.round}`, sessionId: SESSION }),
      () => this.snapshot(),
    ];
    const own = this.pick(10) === 0 ? seldom : steps;
    own[this.pick(own.length)]();
  }

  snapshot() {
    const settings = JSON.stringify({ permissions: { allow: ["Bash(npm test)"] } });
    const files = {
      "CLAUDE.md": ["instructions", `Rule ${this.round}`],
      ".claude/settings.json": ["settings", settings],
    };
    this.emit("snapshot", snapshot(files, this.second));
  }
}

export function growingSession(seed, rounds, channels = ["transcript"]) {
  const session = new Growing(seed);
  session.snapshot();
  session.prompt();
  while (session.round < rounds) session.step();
  session.endTurn();
  return session.pieces.flatMap(({ channel, evidence }) =>
    [...channels, "snapshot"].includes(channel) ? evidence : [],
  );
}
