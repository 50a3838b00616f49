import type { Harness } from "../harness";
import { locateHook } from "../hook-definitions";
import { describeCall } from "./actions";
import { identifyCaller } from "./caller";
import { checkedInput, decideCall } from "./deciding";
import { decideStart } from "./deciding/starts";
import { fileShown } from "./file-reads";
import { guardPoint } from "./guard";
import { readHook } from "./hook-events";
import { offerOf } from "./hook-offers";
import { LESSON_HOME } from "./lesson-places";
import { CLAUDE_CODE } from "./names";
import { findPrompt } from "./prompts";
import { readResult, refusingHook } from "./results";
import { readSideFile } from "./side-files";
import { ADVICE, appendedAt, splitText } from "./sources";
import { relateStreams } from "./stream/relate";
import { readStreamRow } from "./stream/rows";
import { isVolatile } from "./system-prompt";
import { isOurs, readTelemetry, telemetryFile } from "./telemetry";
import { trace, withoutHeading } from "./trace";
import { readTranscriptRow } from "./transcript";
import { explainUnsent } from "./unsent";

export const claudeCode: Harness = {
  name: CLAUDE_CODE,
  title: "Claude Code",
  provenance: { trace, explainUnsent, offerOf, withoutHeading, locateHook, advice: ADVICE },
  lessons: LESSON_HOME,
  identifyCaller,
  refusingHook,
  appendedAt,
  isVolatile,
  relate: relateStreams,
  splitText,
  findPrompt,
  readResult,
  describeCall,
  checkedInput,
  fileShown,
  decideCall,
  decideStart,
  readTelemetry: (record, part, body) => readTelemetry(claudeCode, record, part, body),
  ownsTelemetry: isOurs,
  telemetryFile,
  readHook: (payload, at) => readHook(claudeCode, payload, at),
  readTranscriptRow: (row, path, line) =>
    readStreamRow(claudeCode, row, path, line) ?? readTranscriptRow(claudeCode, row, path, line),
  readSideFile,
  guardPoint,
};
