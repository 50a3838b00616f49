import type { Harness } from "../harness";
import { describeCall } from "./actions";
import { identifyCaller } from "./caller";
import { decideCall, decideStart } from "./deciding";
import { readHook } from "./hook-events";
import { CODEX } from "./names";
import { relate } from "./relate";
import { readResult } from "./results";
import { readTranscriptRow } from "./rollout";
import { scriptClaims } from "./scripts";
import { findPrompt, splitText } from "./sources";
import { readTelemetry } from "./telemetry";
import { provenance } from "./trace";

export const codex: Harness = {
  name: CODEX,
  title: "Codex",
  provenance,
  identifyCaller,
  splitText,
  relate,
  findPrompt,
  readResult,
  readCall: (call, input) => scriptClaims(codex, call, input),
  describeCall,
  decideCall,
  decideStart,
  ownsTelemetry: ({ service = "" }) => /^codex([-_ ]|$)/i.test(service),
  readTelemetry: (record, part) => readTelemetry(codex, record, part),
  readHook: (payload, at) => readHook(codex, payload, at),
  readTranscriptRow: (row, path, line) => readTranscriptRow(codex, row, path, line),
};
