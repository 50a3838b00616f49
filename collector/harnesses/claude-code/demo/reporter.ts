// A session's reports of itself, in Claude Code's formats: transcript rows, hook events and telemetry.

import { randomUUID } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLAUDE_CODE, HOOK_PATH } from "../../../../core/harnesses/claude-code/common/names";
import type { JsonObject } from "../../../../core/util/json";
import type { Cue, Stage } from "../../../clients/stage";
import { configFolder } from "../settings";

const VERSION = "scripted";
export const PERMISSION_MODE = "acceptEdits";

function attributes(fields: JsonObject): JsonObject[] {
  return Object.entries(fields).map(([key, value]) => ({ key, value: { stringValue: String(value) } }));
}

export class Reporter {
  promptId = "";
  private readonly rows: JsonObject[] = [];
  private readonly events: JsonObject[] = [];

  /** A session that is not `isRecorded` ran without `reins run`, and leaves only its transcript. */
  constructor(
    private readonly stage: Stage,
    readonly session: string,
    private readonly cwd: string,
    private readonly isRecorded: boolean,
  ) {}

  row(fields: JsonObject): void {
    this.rows.push({
      sessionId: this.session,
      cwd: this.cwd,
      version: VERSION,
      entrypoint: "cli",
      uuid: randomUUID(),
      parentUuid: this.rows.at(-1)?.uuid ?? null,
      timestamp: new Date(++this.stage.clock).toISOString(),
      ...fields,
    });
  }

  async hook(hook_event_name: string, fields: JsonObject = {}): Promise<void> {
    const { session: session_id, cwd, promptId: prompt_id } = this;
    const payload = { session_id, cwd, prompt_id, permission_mode: PERMISSION_MODE, hook_event_name, ...fields };
    if (this.isRecorded) await this.stage.tellReceiver(HOOK_PATH, payload);
  }

  event(name: string, fields: JsonObject): void {
    const own = { "event.name": name, "event.sequence": this.events.length, "session.id": this.session };
    this.events.push({
      timeUnixNano: `${this.stage.clock}000000`,
      attributes: attributes({ ...own, "prompt.id": this.promptId, ...fields }),
    });
  }

  async request(kind: "main" | "compaction", body: JsonObject, cue: Cue): Promise<void> {
    const headers = {
      "user-agent": `claude-cli/${VERSION} (external, cli)`,
      "x-claude-code-session-id": this.session,
      "x-claude-code-request-class": kind,
      ...(kind === "main" ? { "x-claude-code-prompt-id": this.promptId } : { "x-claude-code-compaction": "auto" }),
    };
    if (this.isRecorded) await this.stage.askModel(headers, body, cue);
    else this.stage.clock += cue.takesMs;
    const { model, usage } = cue.message;
    this.event("api_request", {
      model,
      request_id: cue.requestId,
      query_source: kind === "main" ? "repl_main_thread" : "compact",
      duration_ms: cue.takesMs,
      input_tokens: usage.input_tokens,
      output_tokens: usage.output_tokens,
      cache_read_tokens: usage.cache_read_input_tokens,
      cache_creation_tokens: usage.cache_creation_input_tokens,
    });
  }

  async close(): Promise<void> {
    await this.hook("SessionEnd");
    const resource = { attributes: attributes({ "service.name": CLAUDE_CODE }) };
    const logs = { resourceLogs: [{ resource, scopeLogs: [{ logRecords: this.events }] }] };
    if (this.isRecorded) await this.stage.tellReceiver("/v1/logs", logs);
    const path = join(configFolder(), "projects", this.cwd.replace(/\W/g, "-"), `${this.session}.jsonl`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, this.rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
    this.stage.readTranscript(path);
  }
}
