// The evidence behind a fact, as it arrived.

import type { Channel } from "../../model/channels";
import type { Evidence, ExchangeMeta, HeaderList, Ref } from "../../model/evidence";
import type { Fact, LoadFact } from "../../model/facts";
import { decodeTelemetry } from "../../protocols/otlp/decode";
import { bodyBytes } from "../../protocols/wire/exchange";
import { baseName, decodeText, errorMessage } from "../../util/text";

/** `Body` stands for the text of a request or a response, before it is decoded. */
export interface RawRecord<Body = string> {
  channel: Channel;
  title: string;
  /** Headers, or the file that it came from. */
  head?: string;
  text: string | Body;
}

type Shown = Omit<RawRecord<Uint8Array>, "channel">;
export type PartReader = (fact: Fact) => Shown[];

function httpMessage(title: string, headers: HeaderList, bytes: Uint8Array | undefined): Shown {
  const head = headers.map(([name, value]) => `${name}: ${value}`).join("\n");
  try {
    return { title, head, text: bodyBytes(bytes, headers) };
  } catch (error) {
    return { title, head, text: `The body cannot be shown: ${errorMessage(error)}` };
  }
}

function exchangeRecords(meta: ExchangeMeta, { body, reply }: Evidence): Shown[] {
  const request = httpMessage(`${meta.method} ${meta.path}`, meta.requestHeaders, body);
  if (meta.status === undefined) return [request];
  return [request, httpMessage(`Response ${meta.status}`, meta.responseHeaders, reply)];
}

/** Returns a reader, as several facts often come from different parts of one piece of evidence. */
function partReader(evidence: Evidence): PartReader {
  const { meta, body } = evidence;
  switch (meta.kind) {
    case "exchange":
      return () => exchangeRecords(meta, evidence);
    case "otlp": {
      const records = decodeTelemetry(meta, body);
      return ({ part = 0 }) => [{ title: records[part]?.name ?? meta.signal, text: JSON.stringify(records[part]) }];
    }
    case "transcript": {
      const lines = decodeText(body).split("\n");
      return ({ part = meta.firstLine }) => [
        { title: `${baseName(meta.path)}:${part}`, head: meta.path, text: lines[part - meta.firstLine] ?? "" },
      ];
    }
    case "otlp_file":
    case "side_file":
      return () => [{ title: baseName(meta.path), head: meta.path, text: decodeText(body) }];
    case "hook":
      return ({ key }) => [{ title: key.split(/[:#]/, 1).join(), text: decodeText(body) }];
    case "gap":
      return () => [{ title: "Gap in the recording", text: JSON.stringify(meta) }];
    case "snapshot":
      return () => [{ title: "Harness files", text: decodeText(body) }];
  }
}

/** By evidence. Whoever goes through many rounds hands the same ones to each, as neighbours share a part of a log. */
export interface PartReaders {
  get(id: number): PartReader | undefined;
  set(id: number, reader: PartReader): unknown;
}

export function rawRecords(
  refs: Ref[],
  load: LoadFact,
  loadEvidence: (id: number) => Evidence | undefined,
  readers: PartReaders = new Map(),
): RawRecord<Uint8Array>[] {
  const shown = new Set<string>();
  return refs.flatMap((ref) => {
    const [id] = ref;
    const fact = load(ref);
    if (!fact || shown.has(`${id}:${fact.part}`)) return [];
    shown.add(`${id}:${fact.part}`);
    const evidence = readers.get(id) ? undefined : loadEvidence(id);
    if (evidence) readers.set(id, partReader(evidence));
    return (readers.get(id)?.(fact) ?? []).map((record) => ({ channel: fact.channel, ...record }));
  });
}

export function withBodies<Body, Other>(
  records: RawRecord<Body>[],
  convert: (body: Body) => Other,
): RawRecord<Other>[] {
  return records.map(({ text, ...rest }) => ({ ...rest, text: typeof text === "string" ? text : convert(text) }));
}

export function requestBytes(evidence: Evidence | undefined): Uint8Array | undefined {
  return evidence?.meta.kind === "exchange" && !evidence.meta.oversized ? evidence.body : undefined;
}
