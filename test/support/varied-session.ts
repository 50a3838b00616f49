// A seeded session with all that makes a request more, or other, than the one before it with messages added.

import { messageHash } from "../../core/protocols/wire/anthropic-messages";
import { loadedFile, model, result, snapshot, user } from "./contexts";
import { exchanged, logged, SESSION } from "./evidence";
import { modelMessage, say, use } from "./model";
import { seededBytes } from "./random";
import { Transcript } from "./transcript";

export const SECRETS = [`ghp_${"a1B2c3D4e5F6".repeat(3)}`, "tr0ub4dor-and-3"];
const [TOKEN, PASSWORD] = SECRETS;

/** It logs each request's hashes too, if `isListed`. */
class Thread extends Transcript {
  messages = [];
  sent = { id: undefined, length: 0 };

  said(role, content) {
    this.messages.push({ role, content });
    return role === "system" ? this : this.prompt(content);
  }

  request(round, shapeHash) {
    const tail = this.messages.slice(this.sent.length);
    const row = (type, fields) => this.rows.push({ type, sessionId: this.id, ...this.common, ...fields });
    row("api-request-shape", { shapeHash, shape: { system: [say(`Be useful. ${shapeHash} ${TOKEN}`)], tools: [] } });
    for (const message of tail) row("api-request-blob", { hash: messageHash(message), message });
    const [id, timestamp] = [`link-${round}`, new Date(this.clock).toISOString()];
    const listing = { shapeHash, base: this.sent.id, keep: this.sent.length, tail: tail.map(messageHash) };
    row("api-request", { id, timestamp, querySource: "sdk", ...listing });
    this.sent = { id, length: this.messages.length };
    return { requestRef: id };
  }
}

export function variedSession(seed, isListed, length = 40) {
  const dice = seededBytes(seed, length);
  const main = new Thread().said("user", [say("Fix the cart")]);
  const files = [];
  let [round, shape] = [0, "shape"];
  const step = (thread, name, input, content, after = []) => {
    round++;
    const link = isListed ? thread.request(round, shape) : {};
    const blocks = [say(`Step ${round}`), use(name, input)];
    thread
      .response(round, blocks, link)
      .messages.push({ role: "assistant", content: modelMessage(round, blocks).content });
    const call = `toolu_${round}_1`;
    const result = { type: "tool_result", tool_use_id: call, content, is_error: false };
    thread.messages.push({ role: "user", content: [result, ...after.map(say)] });
    return () => thread.result(call, content);
  };
  const run = (command, output, after = []) => step(main, "Bash", { command }, output, after)();
  const restart = (messages) => Object.assign(main, { messages, sent: { id: undefined, length: 0 } });
  const moves = [
    () => run("ls", `cart.ts ${PASSWORD}`),
    () => run("env", `GITHUB_TOKEN=${TOKEN}\nDB_PASSWORD=${PASSWORD}`),
    () => step(main, "Read", { file_path: "/work/shop/api/cart.ts" }, "1\texport {}")(),
    () => run("date", "Monday").said("user", [say(`Go on with ${PASSWORD}`)]),
    () => {
      const content = { path: "/work/shop/api/CLAUDE.md", type: "Project", content: "Validate input." };
      run("cd api", "", [loadedFile("api/CLAUDE.md", content.content)]);
      main.attach({ type: "nested_memory", path: content.path, content });
    },
    () => {
      const hook = { hookName: "PostToolUse:Bash", hookEvent: "PostToolUse", command: "lint.sh" };
      run("make", "ok", ["<system-reminder>\nPostToolUse:Bash hook additional context: Lint.\n</system-reminder>"]);
      const stdout = JSON.stringify({ hookSpecificOutput: { additionalContext: "Lint." } });
      main.attach({ type: "hook_success", toolUseID: `toolu_${round}_1`, exitCode: 0, stdout, ...hook });
      main.attach({ type: "hook_additional_context", toolUseID: `toolu_${round}_1`, content: ["Lint."], ...hook });
    },
    () => {
      const agentId = `agent${round}`;
      const finish = step(main, "Agent", { prompt: `Look ${agentId}`, subagent_type: "Explore" }, "Found");
      const agent = new Thread(SESSION, { agentId, isSidechain: true }, main.clock).said("user", [
        say(`Look ${agentId}`),
      ]);
      for (const word of ["a", "b", TOKEN]) step(agent, "Grep", { pattern: word }, word)();
      files.push(logged(agent, `/logs/${SESSION}/subagents/agent-${agentId}.jsonl`));
      main.clock = agent.clock;
      finish().rows.at(-1).toolUseResult = { agentId };
    },
    () => {
      const summary = `This session is being continued from a previous conversation. It used ${TOKEN}`;
      main.add({ type: "system", subtype: "compact_boundary", parentUuid: null, compactMetadata: { trigger: "auto" } });
      restart([{ role: "user", content: [say(summary)] }]).prompt(summary, { isCompactSummary: true });
    },
    () => {
      const [last, messages] = [main.last, [...main.messages]];
      run("rm -r cart", "");
      Object.assign(restart(messages), { last }).said("user", [say("Rather not")]);
    },
    () => run("pwd", "/work/shop\n\n<system-reminder>\nMind the time.\n</system-reminder>"),
    () => main.said("system", [say("The date has changed.")]),
    () => (shape += "+"),
  ];
  moves[1]();
  for (const die of dice) moves[die % 2 ? die % 3 : (die >> 1) % moves.length]();
  const instructions = {
    "CLAUDE.md": ["instructions", `Use ${TOKEN}`],
    "api/CLAUDE.md": ["instructions", "Validate input."],
  };
  if (seed % 2) delete instructions["CLAUDE.md"];
  return [logged(main), ...files, snapshot(instructions)];
}

/** The same through the proxy: a cache marker moves on, and a line of the system prompt changes now and then. */
export function variedRequests(seed, length = 30) {
  let [messages, header, rules] = [[user("Fix the cart, 購物車")], 0, `Be useful. ${TOKEN}`];
  const outputs = [`GITHUB_TOKEN=${TOKEN}\nDB_PASSWORD=${PASSWORD}`, `cart.ts ${PASSWORD}`, '"]}\\'];
  const hook = "<system-reminder>\nPostToolUse:Bash hook additional context: Lint.\n</system-reminder>";
  const moves = [
    () => messages.at(-1).content.push(say(loadedFile("api/CLAUDE.md", "Validate input."))),
    () => messages.at(-1).content.push(say(hook)),
    () => messages.push({ role: "system", content: [say("The date has changed.")] }),
    () => (messages = [...messages.slice(0, 1), model(say("Shall I?")), user("Rather not")]),
    () => (rules += "+"),
  ];
  return Array.from(seededBytes(seed, length), (die, index) => {
    const round = index + 1;
    const marked = structuredClone(messages);
    marked.at(-1).content.at(-1).cache_control = { type: "ephemeral" };
    const system = [say(`x-anthropic-billing-header: cch=${header}`), say(rules)];
    const body = Buffer.from(
      JSON.stringify({ model: "claude-sonnet-4-5", messages: marked, system, tools: [{ name: "Bash" }] }),
    );
    const reply = modelMessage(round, [use("Bash", { command: `make ${round}` })]);
    messages.push(model(...reply.content), user(result(`toolu_${round}_0`, outputs[index % outputs.length])));
    header += die % 2;
    moves[(die >> 1) % 16]?.();
    return { ...exchanged(round, `req_${round}`, [], reply), body };
  });
}
