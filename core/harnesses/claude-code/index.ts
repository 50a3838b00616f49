import { locateHook } from "../../model/hook-definitions";
import type { Harness } from "../../model/interfaces/harness";
import { describeCall } from "./common/actions";
import { fileShown } from "./common/file-reads";
import { offerOf } from "./common/hook-offers";
import { CLAUDE_CODE } from "./common/names";
import { findPrompt } from "./common/prompts";
import { readResult, refusingHook } from "./common/results";
import { ADVICE, appendedAt, splitText } from "./common/sources";
import { isVolatile } from "./common/system-prompt";
import { checkedInput, decideCall } from "./deciding";
import { decideStart } from "./deciding/starts";
import { readHook } from "./hooks/events";
import { guardPoint } from "./hooks/guard";
import { LESSON_HOME } from "./lessons/places";
import { trace, withoutHeading } from "./sources/trace";
import { explainUnsent } from "./sources/unsent";
import { relateStreams } from "./stream/relate";
import { readStreamRow } from "./stream/rows";
import { isOurs, readTelemetry, telemetryFile } from "./telemetry";
import { readTranscriptRow } from "./transcript";
import { readSideFile } from "./transcript/side-files";
import { identifyCaller } from "./wire/caller";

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
