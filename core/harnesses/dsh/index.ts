import type { Harness } from "../../model/interfaces/harness";
import { describeCall } from "./actions";
import { identifyCaller } from "./caller";
import { decideCall, decideStart } from "./deciding";
import { DSH, SERVICE } from "./names";
import { relate } from "./relate";
import { readResult } from "./results";
import { readRow, readTelemetry } from "./rows";
import { findPrompt, splitText } from "./sources";

export const dsh: Harness = {
  name: DSH,
  title: "DeepSeek Harness",
  identifyCaller,
  splitText,
  relate,
  findPrompt,
  readResult,
  describeCall,
  decideCall,
  decideStart,
  ownsTelemetry: ({ service }) => service === SERVICE,
  readTelemetry: (record, part) => readTelemetry(dsh, record, part),
  readTranscriptRow: (row, path, line) => readRow(dsh, row, path, line),
};
