import { HARNESSES, harnessNamed } from "../harnesses";
import type { Evidence, HarnessFile, OtlpMeta, TelemetryRecord, TranscriptMeta } from "../model/evidence";
import { type Reading, readings } from "../model/facts";
import { gapMessage, readGap } from "../model/gaps";
import type { Harness } from "../model/interfaces/harness";
import { withLogEvents } from "../protocols/gen-ai/log-events";
import { decodeTelemetry } from "../protocols/otlp/decode";
import { type TracePart, traceParts } from "../protocols/otlp/trace-parts";
import { readExported, storesOf } from "../protocols/reins-spans/read";
import { readExchange } from "../protocols/wire/exchange";
import { firstOf } from "../util/collections";
import { isObject, object, parseJson, withinDepth } from "../util/json";
import { decodeText, errorMessage } from "../util/text";

type Report = (problem: string) => void;

/** A file that is no transcript at all would otherwise give a message for each of its lines. */
const MAX_PROBLEMS = 5;

/** The harness of the first row that any recognises. */
export function harnessOfLog(lines: string[]): Harness | undefined {
  return firstOf(lines, (source) => {
    const row = parseJson(source);
    return isObject(row) ? HARNESSES.find(({ logs }) => logs?.recognises(row)) : undefined;
  });
}

function readTranscript({ path, firstLine, harness }: TranscriptMeta, body: Uint8Array, report: Report): Reading[] {
  const lines = decodeText(body).split("\n");
  const reader = (harness ? harnessNamed(harness) : harnessOfLog(lines))?.logs;
  return lines.flatMap((source, index) => {
    if (source.trim() === "") return [];
    const line = firstLine + index;
    try {
      const row: unknown = JSON.parse(withinDepth(source));
      const found = isObject(row) && reader?.readRow(row, path, line);
      if (!found) report(`${path}:${line}: not a transcript row, so it was skipped`);
      return found || [];
    } catch (error) {
      const cause = source.includes("\0") ? "it has NUL bytes, as binary and UTF-16 files do" : errorMessage(error);
      report(`${path}:${line}: not valid JSON (${cause}), so it was skipped`);
      return [];
    }
  });
}

/** A record is read by the first harness that makes something of it. */
function firstReadings(record: TelemetryRecord, part: number, file?: string): Reading[] {
  const found = firstOf(HARNESSES, (harness) => {
    const own = harness.telemetry?.read(record, part, file);
    return own?.length || harness.telemetry?.owns?.(record) ? own : undefined;
  });
  return found ?? [];
}

function readExport({ meta, body, run }: Evidence<OtlpMeta>, note: (traces: TracePart[]) => void): Reading[] {
  // A record's `part` is its place in the whole export, by which it is shown and pruned.
  const records = withLogEvents(decodeTelemetry(meta, body)).flatMap((record, part) => {
    if (storesOf(record).some((id) => id === meta.echoOf)) return [];
    const found = readExported(record, part) ?? firstReadings({ ...record, run }, part);
    return { record, found, name: found.find(({ type }) => type !== "tie")?.session };
  });
  note(traceParts(records));
  return records.flatMap(({ found }) => found);
}

function read({ meta, body, reply, run }: Evidence, report: Report, note: (traces: TracePart[]) => void): Reading[] {
  switch (meta.kind) {
    case "exchange":
      return readExchange({ meta, body, reply, run }, HARNESSES, report);
    case "otlp":
      return readExport({ meta, body, run }, note);
    case "otlp_file":
      return firstReadings(meta.record, 0, decodeText(body));
    case "hook": {
      const payload = parseJson(decodeText(body));
      if (!isObject(payload)) report(`A ${meta.harness} hook sent something that is not a JSON object`);
      return harnessNamed(meta.harness).hooks?.read(object(payload), meta.at) ?? [];
    }
    case "transcript":
      return readTranscript(meta, body, report);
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
export function readEvidence(evidence: Evidence): { readings: Reading[]; problems: string[]; traces: TracePart[] } {
  let traces: TracePart[] = [];
  const note = (parts: TracePart[]): void => {
    traces = parts;
  };
  const problems: string[] = [];
  let found: Reading[] = [];
  try {
    found = read(evidence, (problem) => problems.push(problem), note);
  } catch (error) {
    problems.push(`Could not read ${evidence.meta.kind} evidence: ${errorMessage(error)}`);
  }
  if (evidence.meta.startedIn) found.push(...folderReadings(found, evidence.meta.startedIn));
  if (evidence.meta.imported) for (const reading of found) reading.imported = true;
  const more = problems.splice(MAX_PROBLEMS).length;
  if (more > 0) problems.push(`… and ${more} more lines after that`);
  return { readings: found, problems, traces };
}
