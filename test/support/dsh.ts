// A session log of the DeepSeek Harness, in its first format or in the fourth.

import { START } from "./transcript";

const blocks = (text) => [{ type: "text", text }];

export class DshLog {
  rows = [];
  time = START;

  constructor(
    public id = "session-a",
    public version = 0,
    header = {},
  ) {
    this.rows.push({ type: "session", version, id, createdAt: START, cwd: "/work/shop/api", ...header });
  }

  get seq() {
    return this.rows.length - 1;
  }

  event(type, data = {}, fields = {}) {
    this.time += 100;
    this.rows.push({ type, seq: this.seq, time: this.time, data, ...fields });
    return this;
  }

  message(text, source = {}, surfaceOp = "append") {
    const message = { role: "user", content: blocks(text), source: { kind: "user", ...source } };
    return this.event("user/message", message, { surfaceOp });
  }

  turn(prompt) {
    const isFirst = !this.rows.some(({ type }) => type === "request/header");
    const header = { config: { model: "deepseek-v4-flash" }, tools: [{ name: "bash" }] };
    this.event("turn/start").event("step/start");
    if (isFirst && this.version > 0) this.event("system/message", { message: { content: blocks("Be useful.") } });
    this.message(prompt);
    if (isFirst)
      this.event("request/header", { header: this.version > 0 ? header : { ...header, system: "Be useful." } });
    return this;
  }

  /** Each call is `[id, tool, input]`. */
  response(inputTokens, text, ...calls) {
    const content = [
      ...(text ? blocks(text) : []),
      ...calls.map(([id, name, input]) => ({ type: "tool-call", id, name, arguments: JSON.stringify(input) })),
    ];
    const chunk = { type: "finish", reason: { kind: calls.length > 0 ? "tool-calls" : "stop" } };
    const data = {
      message: { content, source: { model: "deepseek-v4-flash" } },
      usage: { inputTokens, outputTokens: 5 },
    };
    if (this.version > 0) this.event("assistant/message", { ...data, stream: [{ type: "chunk", chunk }] });
    else
      this.event("text-chunks", { texts: [text] })
        .event("assistant/chunk", { chunk })
        .event("assistant/message", data);
    return calls.reduce((log, [callId]) => log.event("tool/call", { callId }), this);
  }

  result(toolCallId, text, isError = false) {
    const result = { toolCallId, content: blocks(text), isError };
    const message = this.version > 0 ? { role: "tool", ...result } : { content: [{ type: "tool-result", ...result }] };
    return this.event("tool/result", { message }).event("step/start");
  }

  end(kind = "completed", fields = {}) {
    return this.event("turn/end", { reason: { kind, ...fields } });
  }

  toString() {
    return this.rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  }
}
