import { START } from "./transcript";

/** A session log of GitHub Copilot CLI, with a second between events. */
export class CopilotLog {
  rows = [];

  constructor(public id = "session-a") {
    this.event("session.start", { sessionId: id, copilotVersion: "1.0.68", context: { cwd: "/work/shop" } });
  }

  event(type, data = {}, envelope = {}) {
    const timestamp = new Date(START + this.rows.length * 1000).toISOString();
    const parentId = this.rows.at(-1)?.id ?? null;
    this.rows.push({ type, data, id: `${this.id}-${this.rows.length}`, timestamp, parentId, ...envelope });
    return this;
  }

  prompt(content, fields = {}) {
    const transformedContent = `<current_datetime>noon</current_datetime>\n\n${content}`;
    return this.event("user.message", { content, transformedContent, ...fields });
  }

  /** Each call is `[id, tool, input]`. */
  response(content, calls = [], fields = {}, envelope = {}) {
    const toolRequests = calls.map(([toolCallId, name, input]) => ({ toolCallId, name, arguments: input }));
    const message = { model: "claude-sonnet-4.5", content, toolRequests, outputTokens: 10, ...fields };
    this.event("assistant.turn_start", {}, envelope).event("assistant.message", message, envelope);
    for (const { name, ...call } of toolRequests)
      this.event("tool.execution_start", { ...call, toolName: name }, envelope);
    return this;
  }

  result(toolCallId, content, envelope = {}) {
    return this.event("tool.execution_complete", { toolCallId, success: true, result: { content } }, envelope);
  }

  failure(toolCallId, message, code = "failure") {
    return this.event("tool.execution_complete", { toolCallId, success: false, error: { message, code } });
  }

  permission(toolCallId, result) {
    const requestId = `ask-${toolCallId}`;
    this.event("permission.requested", { requestId, permissionRequest: { kind: "shell", toolCallId } });
    return this.event("permission.completed", { requestId, result });
  }

  shutdown(count, usage) {
    return this.event("session.shutdown", { modelMetrics: { "claude-sonnet-4.5": { requests: { count }, usage } } });
  }

  toString() {
    return this.rows.map((row) => `${JSON.stringify(row)}\n`).join("");
  }
}
