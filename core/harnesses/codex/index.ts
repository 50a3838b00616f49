import type { Harness } from "../../model/interfaces/harness";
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
import { readTelemetry } from "./telemetry";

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
