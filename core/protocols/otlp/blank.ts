// Empties some records of an export. Every other record keeps its position, and the fields that Reins does not read.

import protobuf from "protobufjs";
import type { OtlpMeta, OtlpSignal } from "../../model/evidence";
import { isObject, type JsonObject, objects } from "../../util/json";
import { decodeText } from "../../util/text";

/** The way down to the records: at each level the fields that lead on, by their names in JSON and their numbers. */
type Levels = Record<string, number>[];

export const LEVELS: Record<OtlpSignal, Levels> = {
  logs: [{ resourceLogs: 1 }, { scopeLogs: 2 }, { logRecords: 2 }],
  traces: [{ resourceSpans: 1 }, { scopeSpans: 2 }, { spans: 2 }],
  metrics: [
    { resourceMetrics: 1 },
    { scopeMetrics: 2 },
    { metrics: 2 },
    { gauge: 5, sum: 7, histogram: 9, exponentialHistogram: 10, summary: 11 },
    { dataPoints: 1 },
  ],
};
const LENGTH_DELIMITED = 2;

/** Asked once for each record, in order. */
type Keeps = () => boolean;

/** A group that keeps no record loses its own fields too, which describe the process that sent them. */
function blankJson(message: JsonObject, [level, ...deeper]: Levels, keeps: Keeps): [JsonObject, isKept: boolean] {
  if (!level) return keeps() ? [message, true] : [{}, false];
  let isKept = false;
  const blank = (child: JsonObject): JsonObject => {
    const [result, hasRecords] = blankJson(child, deeper, keeps);
    isKept ||= hasRecords;
    return result;
  };
  const children: JsonObject = {};
  for (const name of Object.keys(level)) {
    const value = message[name];
    if (value) children[name] = isObject(value) ? blank(value) : objects(value).map(blank);
  }
  return [isKept ? { ...message, ...children } : children, isKept];
}

function blankProtobuf(message: Uint8Array, [level, ...deeper]: Levels, keeps: Keeps): [Uint8Array, isKept: boolean] {
  if (!level) return keeps() ? [message, true] : [new Uint8Array(), false];
  const reader = protobuf.Reader.create(message);
  const fields: { bytes: Uint8Array; isChild: boolean }[] = [];
  let isKept = false;
  while (reader.pos < reader.len) {
    const start = reader.pos;
    const tag = reader.uint32();
    if ((tag & 7) === LENGTH_DELIMITED && Object.values(level).includes(tag >>> 3)) {
      const [child, hasRecords] = blankProtobuf(reader.bytes(), deeper, keeps);
      isKept ||= hasRecords;
      fields.push({ bytes: protobuf.Writer.create().uint32(tag).bytes(child).finish(), isChild: true });
    } else fields.push({ bytes: message.subarray(start, reader.skipType(tag & 7).pos), isChild: false });
  }
  return [Buffer.concat(fields.flatMap(({ bytes, isChild }) => (isKept || isChild ? [bytes] : []))), isKept];
}

export function blankExport({ signal, encoding }: OtlpMeta, body: Uint8Array, gone: Set<number>): Uint8Array {
  let position = 0;
  const keeps = (): boolean => !gone.has(position++);
  if (encoding === "protobuf") return blankProtobuf(body, LEVELS[signal], keeps)[0];
  return Buffer.from(JSON.stringify(blankJson(JSON.parse(decodeText(body)), LEVELS[signal], keeps)[0]));
}
