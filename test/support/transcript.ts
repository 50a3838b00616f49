// Builds transcripts in the client's format, one second a row.

import { modelMessage } from "./model";

export const START = Date.parse("2026-03-09T12:00:00Z");

export class Transcript {
  rows = [];
  last = null;
  clock;

  constructor(
    public id = "session-a",
    public common = {},
    start = START,
  ) {
    this.clock = start;
  }

  add(row) {
    const uuid = `${this.common.agentId ?? this.id}-${this.rows.length}`;
    this.clock += 1000;
    const timestamp = new Date(this.clock).toISOString();
    this.rows.push({
      sessionId: this.id,
      cwd: "/work/shop",
      version: "2.1.0",
      uuid,
      parentUuid: this.last,
      timestamp,
      ...this.common,
      ...row,
    });
    this.last = this.rows.at(-1).uuid;
    return this;
  }

  prompt(content, fields = {}) {
    return this.add({ type: "user", message: { role: "user", content }, ...fields });
  }

  /** One row for each block, each repeating the usage, as the client writes them. */
  response(round, blocks, { model = undefined, ...fields } = {}) {
    const message = modelMessage(round, blocks, model);
    for (const block of message.content)
      this.add({ type: "assistant", requestId: `req_${round}`, message: { ...message, content: [block] }, ...fields });
    return this;
  }

  result(call, content, { isError = false, ...fields } = {}) {
    return this.prompt([{ type: "tool_result", tool_use_id: call, content, is_error: isError }], {
      toolUseResult: {},
      ...fields,
    });
  }

  attach(attachment, fields = {}) {
    return this.add({ type: "attachment", attachment, ...fields });
  }

  /** A row of the client's queue, which is no part of the chain. */
  queue(operation, content?, fields = {}) {
    this.clock += 1000;
    const timestamp = new Date(this.clock).toISOString();
    this.rows.push({ type: "queue-operation", operation, timestamp, sessionId: this.id, content, ...fields });
    return this;
  }

  toString() {
    return this.rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  }
}
