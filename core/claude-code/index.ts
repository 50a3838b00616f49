import type { Harness } from "../harness";
import { describeCall } from "./actions";
import { identifyCaller } from "./caller";
import { decideCall } from "./decisions";
import { readHook } from "./hook-events";
import { CLAUDE_CODE } from "./names";
import { findPrompt } from "./prompts";
import { readResult } from "./results";
import { readSideFile } from "./side-files";
import { splitText } from "./sources";
import { readTelemetry, telemetryFile } from "./telemetry";
import { readTranscriptRow } from "./transcript";

export const claudeCode: Harness = {
  name: CLAUDE_CODE,
  identifyCaller,
  splitText,
  findPrompt,
  readResult,
  describeCall,
  decideCall,
  readTelemetry: (record, part, body) => readTelemetry(claudeCode, record, part, body),
  telemetryFile,
  readHook: (payload, at) => readHook(claudeCode, payload, at),
  readTranscriptRow: (row, path, line) => readTranscriptRow(claudeCode, row, path, line),
  readSideFile,
};
