// Evidence of each channel, and a real database to put it in.

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { catchUp } from "../../db/derive";
import { storeEvidence } from "../../db/evidence";
import { loadSession } from "../../db/sessions";
import { openStore } from "../../db/store/open";
import { databasePath } from "../../db/store/version";
import { eventStream } from "./model";
import { START } from "./transcript";

export const SESSION = "session-a";

/** Copying an empty database is several times faster than running the migrations. */
let emptyDatabase: Buffer;

export function scratchStore() {
  const home = mkdtempSync(join(tmpdir(), "reins-test-"));
  if (emptyDatabase) writeFileSync(databasePath(home), emptyDatabase, { mode: 0o600 });
  else {
    openStore(home).$client.close();
    emptyDatabase = readFileSync(databasePath(home));
  }
  const store = openStore(home);
  onTestFinished(() => {
    store.$client.close();
    rmSync(home, { recursive: true });
  });
  return Object.assign(store, { home });
}

export function storeOf(evidence) {
  const store = scratchStore();
  for (const item of evidence) storeEvidence(store, item);
  catchUp(store);
  return store;
}

export const sessionOf = (...evidence) => loadSession(storeOf(evidence), SESSION);

export function logged(transcript, path = `/logs/${transcript.id}.jsonl`) {
  return { meta: { kind: "transcript", path, firstLine: 1 }, body: Buffer.from(String(transcript)) };
}

export function hooked(second, hook_event_name, fields = {}) {
  const payload = { session_id: SESSION, cwd: "/work/shop", prompt_id: "p1", hook_event_name, ...fields };
  return {
    meta: { kind: "hook", harness: "claude-code", at: START + second * 1000 },
    body: Buffer.from(JSON.stringify(payload)),
  };
}

export function requestBody(messages) {
  return JSON.stringify({
    model: "claude-sonnet-4-5",
    system: "Be useful.",
    tools: [{ name: "Bash" }],
    messages,
    stream: true,
  });
}

export function exchanged(second, id, messages, message, { reply = eventStream(message), headers = {}, ...meta } = {}) {
  return {
    meta: {
      kind: "exchange",
      method: "POST",
      path: "/v1/messages",
      requestHeaders: Object.entries({ "x-claude-code-session-id": SESSION, ...headers }),
      status: 200,
      responseHeaders: [
        ["request-id", id],
        ["content-type", meta.status ? "application/json" : "text/event-stream"],
      ],
      startedAt: START + second * 1000,
      endedAt: START + second * 1000 + 400,
      end: "complete",
      ...meta,
    },
    body: Buffer.from(requestBody(messages)),
    reply: Buffer.from(reply),
  };
}

/** An OTLP logs export of `[second, event name, attributes]`. */
export function logsExport(events) {
  const pairs = (fields) =>
    Object.entries(fields).map(([key, value]) => ({
      key,
      value: typeof value === "number" ? { intValue: value } : { stringValue: value },
    }));
  const logRecords = events.map(([second, name, fields]) => ({
    timeUnixNano: `${START + second * 1000}000000`,
    attributes: pairs({ "event.name": name, "session.id": SESSION, "prompt.id": "p1", ...fields }),
  }));
  return {
    resourceLogs: [{ resource: { attributes: pairs({ "service.name": "claude-code" }) }, scopeLogs: [{ logRecords }] }],
  };
}

export function exported(...events) {
  return {
    meta: { kind: "otlp", signal: "logs", encoding: "json" },
    body: Buffer.from(JSON.stringify(logsExport(events))),
  };
}
