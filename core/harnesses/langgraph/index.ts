// LangGraph. Its requests look like any other client's, so only its spans name it.

import type { Harness } from "../../model/interfaces/harness";
import { genericHarness } from "../../protocols/generic";
import { decideCall } from "./deciding";
import { withSteps } from "./steps";
import { readTelemetry } from "./telemetry";

export const langGraph: Harness = {
  ...genericHarness,
  name: "langgraph",
  title: "LangGraph",
  wire: undefined,
  telemetry: { read: (record, part) => readTelemetry(langGraph, record, part) },
  deciding: { decideCall },
  relate: withSteps,
};
