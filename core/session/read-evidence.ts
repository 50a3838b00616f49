import { HARNESSES, harnessNamed } from "../harnesses";
import type { Evidence, HarnessFile, OtlpMeta, TelemetryRecord, TranscriptMeta } from "../model/evidence";
import { type Reading, readings } from "../model/facts";
import { gapMessage, readGap } from "../model/gaps";
import { withLogEvents } from "../protocols/gen-ai/log-events";
import { decodeTelemetry } from "../protocols/otlp/decode";
import { type TracePart, traceParts } from "../protocols/otlp/trace-parts";
import { readExported, storesOf } from "../protocols/reins-spans/read";
import { readExchange } from "../protocols/wire/exchange";
import { firstOf } from "../util/collections";
import { isObject, object, parseJson } from "../util/json";
import { remembered } from "../util/memo";
import { decodeText, errorMessage } from "../util/text";
import { Transcript } from "./transcript";

type Report = (problem: string) => void;

/** What reading finds out besides the facts. */
export interface Notes {
  problems: string[];
  traces: TracePart[];
  /** Of a transcript: how many facts each line gave. */
  perLine?: number[];
}

/** A hook event is read at the gate, for a first sign of its session, and for its facts. */
const payloads = new WeakMap<Uint8Array, { payload: unknown }>();

/** A file that is no transcript at all would otherwise give a message for each of its lines. */
const MAX_PROBLEMS = 5;

function readTranscript(meta: TranscriptMeta, body: Uint8Array, report: Report, notes: Notes): Reading[] {
  const transcript = new Transcript(meta, body);
  const found: Reading[] = [];
  const perLine: number[] = [];
  for (let index = 0; index < transcript.length; index++) {
    const own = transcript.read(index, report);
    for (const reading of own) found.push(reading);
    perLine.push(own.length);
  }
  notes.perLine = perLine;
  return found;
}

/** A record is read by the first harness that makes something of it. */
function firstReadings(record: TelemetryRecord, part: number, file?: string): Reading[] {
  const found = firstOf(HARNESSES, (harness) => {
    const own = harness.telemetry?.read(record, part, file);
    return own?.length || harness.telemetry?.owns?.(record) ? own : undefined;
  });
  return found ?? [];
}

function readExport({ meta, body, run }: Evidence<OtlpMeta>, notes: Notes): Reading[] {
  // A record's `part` is its place in the whole export, by which it is shown and pruned.
  const records = withLogEvents(decodeTelemetry(meta, body)).flatMap((record, part) => {
    if (storesOf(record).some((id) => id === meta.echoOf)) return [];
    const found = readExported(record, part) ?? firstReadings({ ...record, run }, part);
    return { record, found, name: found.find(({ type }) => type !== "tie")?.session };
  });
  notes.traces = traceParts(records);
  return records.flatMap(({ found }) => found);
}

function read({ meta, body, reply, run }: Evidence, report: Report, notes: Notes): Reading[] {
  switch (meta.kind) {
    case "exchange":
      return readExchange({ meta, body, reply, run }, HARNESSES, report);
    case "otlp":
      return readExport({ meta, body, run }, notes);
    case "otlp_file":
      return firstReadings(meta.record, 0, decodeText(body));
    case "hook": {
      const { payload } = remembered(payloads, body, () => ({ payload: parseJson(decodeText(body)) }));
      if (!isObject(payload)) report(`A ${meta.harness} hook sent something that is not a JSON object`);
      return harnessNamed(meta.harness).hooks?.read(object(payload), meta.at) ?? [];
    }
    case "transcript":
      return readTranscript(meta, body, report, notes);
    case "side_file":
      return HARNESSES.flatMap((harness) => harness.logs?.readSideFile?.(meta.path, decodeText(body)) ?? []);
    case "gap":
      report(gapMessage(meta));
      return readGap(meta);
    case "snapshot": {
      const { harness, session, at, home, commit } = meta;
      const content: HarnessFile[] = JSON.parse(decodeText(body));
      return readings({ harness, session, channel: "transcript", at }, `snapshot:${at}`, [
        { type: "snapshot", home, commit, content },
      ]);
    }
  }
}

function folderReadings(found: Reading[], startedIn: string): Reading[] {
  const bySession = new Map(found.flatMap((reading) => (reading.type === "tie" ? [] : [[reading.session, reading]])));
  return [...bySession.values()].flatMap(({ harness, session, channel, at, part }) =>
    readings({ harness, session, channel, at, part }, "started-in", [{ type: "session", startedIn }]),
  );
}

/** The facts in one piece of evidence. Never throws: what cannot be read is named among the problems. */
export function readEvidence(evidence: Evidence): Notes & { readings: Reading[] } {
  const problems: string[] = [];
  const notes: Notes = { problems, traces: [] };
  let found: Reading[] = [];
  try {
    found = read(evidence, (problem) => problems.push(problem), notes);
  } catch (error) {
    problems.push(`Could not read ${evidence.meta.kind} evidence: ${errorMessage(error)}`);
  }
  if (evidence.meta.startedIn) found.push(...folderReadings(found, evidence.meta.startedIn));
  if (evidence.meta.imported) for (const reading of found) reading.imported = true;
  const more = problems.splice(MAX_PROBLEMS).length;
  if (more > 0) problems.push(`… and ${more} more lines after that`);
  return { readings: found, ...notes };
}

/** At least those facts of a log or a side file that the list depends on. What cannot be read is left to `readEvidence`. */
export function skimEvidence(evidence: Evidence): Reading[] {
  const { meta, body } = evidence;
  if (meta.kind !== "transcript") return readEvidence(evidence).readings.map(withoutText);
  const transcript = new Transcript(meta, body, true);
  const found: Reading[] = [];
  for (let index = 0; index < transcript.length; index++)
    for (const reading of transcript.read(index)) found.push(withoutText(reading));
  return found;
}

/** A whole session is in memory at once. Only its prompts are compared by their texts. */
function withoutText(reading: Reading): Reading {
  if (reading.type !== "prompt" && "content" in reading) reading.content = undefined;
  return reading;
}
