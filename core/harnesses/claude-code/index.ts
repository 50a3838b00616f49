import type { Harness } from "../../model/interfaces/harness";
import { lastingOfAgents, relateAgents } from "./agents";
import { describeCall, fileShown } from "./common/actions";
import { ECONOMIES } from "./common/economies";
import { offerOf } from "./common/hook-offers";
import { locateHook } from "./common/hooks";
import { globsOf } from "./common/instruction-files";
import { CLAUDE_CODE } from "./common/names";
import { findPrompt } from "./common/prompts";
import { readResult, refusingHook } from "./common/results";
import { ADVICE, appendedAt, splitText } from "./common/sources";
import { isVolatile } from "./common/system-prompt";
import { typedIn } from "./common/typed";
import { checkedInput, decideCall, decideStart } from "./deciding";
import { QUESTIONS } from "./deciding/reported";
import { TIMING } from "./deciding/timing";
import { partsOf } from "./health/files/parts";
import { INSTRUCTION_CHECKS } from "./health/instructions";
import { MECHANISM_CHECKS } from "./health/mechanisms";
import { RECORDED_CHECKS } from "./health/recorded";
import { useOf } from "./health/recorded/use";
import { withUse } from "./health/recorded/with-use";
import { guardPoint, readHook } from "./hooks/events";
import { LESSON_HOME } from "./lessons/places";
import { UNLOGGED } from "./sources/standing";
import { trace, withoutHeading } from "./sources/trace";
import { listsDeferredTools } from "./sources/trace-servers";
import { explainUnsent } from "./sources/unsent";
import { relateStreams } from "./stream/relate";
import { readStreamRow } from "./stream/rows";
import { isOurs, readTelemetry, telemetryFile } from "./telemetry";
import { isOwnRow, readTranscriptRow } from "./transcript";
import { relateCopies } from "./transcript/copies";
import { relateMods } from "./transcript/mods";
import { relateQueue } from "./transcript/queue";
import { readSideFile } from "./transcript/side-files";
import { skimRow } from "./transcript/skim";
import { identifyCaller } from "./wire/caller";

export const claudeCode: Harness = {
  name: CLAUDE_CODE,
  title: "Claude Code",
  testedVersion: "2.1.358",
  wire: { identifyCaller },
  telemetry: {
    read: (record, part, body) => readTelemetry(claudeCode, record, part, body),
    owns: isOurs,
    fileOf: telemetryFile,
  },
  hooks: { read: (payload, at) => readHook(claudeCode, payload, at), guardPoint },
  logs: {
    recognises: isOwnRow,
    readRow: (row, path, line) =>
      readStreamRow(claudeCode, row, path, line) ?? readTranscriptRow(claudeCode, row, path, line),
    skimRow: (row, path, line) => readStreamRow(claudeCode, row, path, line) ?? skimRow(claudeCode, row, path, line),
    readSideFile,
  },
  messages: { splitText, findPrompt, refusingHook, typedIn, appendedAt, isVolatile },
  tools: { describeCall, readResult, fileShown, questions: QUESTIONS, skillTool: "Skill" },
  deciding: { decideCall, decideStart, checkedInput },
  relate: (facts, load) => relateAgents(relateQueue(relateMods(relateStreams(relateCopies(facts))), load), load),
  lasting: lastingOfAgents,
  provenance: {
    trace,
    revisesEarlier: listsDeferredTools,
    explainUnsent,
    scopeOf: ({ role, text }) => (role === "rule" ? globsOf(text) : []),
    offerOf,
    withoutHeading,
    locateHook,
    advice: ADVICE,
    unlogged: UNLOGGED,
  },
  lessons: LESSON_HOME,
  timing: TIMING,
  economies: ECONOMIES,
  health: { checks: [...MECHANISM_CHECKS, ...INSTRUCTION_CHECKS, ...RECORDED_CHECKS], partsOf, useOf, withUse },
};
