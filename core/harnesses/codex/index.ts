import type { Harness } from "../../model/interfaces/harness";
import { PLAIN_HOME } from "../../model/interfaces/lesson-home";
import { isObject, time } from "../../util/json";
import { identifyCaller } from "./caller";
import { describeCall } from "./common/actions";
import { decideCall, decideStart } from "./common/deciding";
import { CODEX } from "./common/names";
import { readResult } from "./common/results";
import { scriptClaims } from "./common/scripts";
import { findPrompt, splitText } from "./common/sources";
import { provenance } from "./common/trace";
import { readHook } from "./hook-events";
import { relate } from "./relate";
import { readTranscriptRow } from "./rollout";
import { lastingRows } from "./rollout/rounds";
import { readTelemetry } from "./telemetry";

export const codex: Harness = {
  name: CODEX,
  title: "Codex",
  testedVersion: "0.177.4",
  wire: { identifyCaller },
  telemetry: {
    read: (record, part) => readTelemetry(codex, record, part),
    owns: ({ service = "" }) => /^codex([-_ ]|$)/i.test(service),
  },
  hooks: { read: (payload, at) => readHook(codex, payload, at) },
  logs: {
    recognises: ({ type, payload, timestamp }) =>
      typeof type === "string" && isObject(payload) && time(timestamp) !== undefined,
    readRow: (row, path, line) => readTranscriptRow(codex, row, path, line),
  },
  messages: { splitText, findPrompt },
  tools: {
    describeCall,
    readResult,
    questions: ["request_user_input"],
    readCall: (call, input) => scriptClaims(codex, call, input),
  },
  deciding: { decideCall, decideStart },
  relate,
  lasting: lastingRows,
  provenance,
  lessons: { ...PLAIN_HOME, instructions: { names: ["AGENTS.override.md", "AGENTS.md"], fresh: "AGENTS.md" } },
  economies: {
    compactAt: (tokens) => `In Codex's config.toml, set \`model_auto_compact_token_limit = ${tokens}\`.`,
    askLess:
      "Have Codex remember the commands that you always approve, and set `notify` so that you see the other prompts.",
    loadOnDemand: "Move what only some tasks need into skills, or into documents that it names.",
  },
};
