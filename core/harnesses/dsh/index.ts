import type { Harness } from "../../model/interfaces/harness";
import { describeCall } from "./actions";
import { identifyCaller } from "./caller";
import { decideCall, decideStart } from "./deciding";
import { DSH, SERVICE } from "./names";
import { relate } from "./relate";
import { readResult } from "./results";
import { isLogRow, readRow, readTelemetry } from "./rows";
import { findPrompt, splitText } from "./sources";

export const dsh: Harness = {
  name: DSH,
  title: "DeepSeek Harness",
  wire: { identifyCaller },
  telemetry: { read: (record, part) => readTelemetry(dsh, record, part), owns: ({ service }) => service === SERVICE },
  logs: { recognises: isLogRow, readRow: (row, path, line) => readRow(dsh, row, path, line) },
  messages: { splitText, findPrompt },
  tools: { describeCall, readResult },
  deciding: { decideCall, decideStart },
  relate,
};
