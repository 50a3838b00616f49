// Shows an editor every text in a session's evidence, whatever it was packed in, and gives the evidence as edited.

import { createParser, type EventSourceMessage } from "eventsource-parser";
import { type Evidence, type EvidenceMeta, type ExchangeMeta, type HeaderList, header } from "../../model/evidence";
import { exportAsJson } from "../../protocols/otlp/decode";
import { isStream } from "../../protocols/wire/events";
import { bodyBytes, bodyText } from "../../protocols/wire/exchange";
import { attempt } from "../../util/attempt";
import { append } from "../../util/collections";
import { parseJson } from "../../util/json";
import { editEvents, editJson } from "../../util/secrets/json";
import { LEFT_OUT } from "../../util/secrets/unsearchable";
import { type Editor, edited } from "../../util/secrets/vocabulary";
import { decodeText } from "../../util/text";
import { RequestEditor } from "./requests";

/** Is told of each body that is left out because it is no text. */
type OnBinary = (bytes: Uint8Array) => void;

/** Each source is JSON, or else plain text. */
function editSources(sources: string[], editor: Editor): string[] {
  const values = sources.map(parseJson);
  return editEvents(values, editor).map((value, index) => {
    const source = sources[index] ?? "";
    return value === undefined ? edited(source, editor(source, "")) : JSON.stringify(value);
  });
}

/** An event that was cut off is dropped, as a reader would drop it. */
function editStream(stream: string, editor: Editor): string {
  const events: EventSourceMessage[] = [];
  const whole = /data: ?\[DONE]\s*$/.test(stream.slice(-20)) ? `${stream}\n\n` : stream;
  createParser({ onEvent: (event) => events.push(event) }).feed(whole);
  if (events.length === 0) return editBody(stream, editor);
  return editSources(
    events.map(({ data }) => data),
    editor,
  )
    .map((data, index) => {
      const name = events[index]?.event;
      return `${name ? `event: ${editBody(name, editor)}\n` : ""}data: ${data.replaceAll("\n", "\ndata: ")}\n\n`;
    })
    .join("");
}

function editBody(source: string, editor: Editor): string {
  const value = parseJson(source);
  return value === undefined ? edited(source, editor(source, "")) : JSON.stringify(editJson(value, editor));
}

/** `decode` may throw. */
function readable(bytes: Uint8Array, decode: () => string, onBinary: OnBinary): string {
  try {
    const text = decode();
    if (!text.includes("\0")) return text;
  } catch {
    // It is packed in a way that Reins cannot undo.
  }
  onBinary(bytes);
  return LEFT_OUT;
}

function editMessage(
  headers: HeaderList,
  bytes: Uint8Array,
  editor: Editor,
  onBinary: OnBinary,
  requests?: RequestEditor,
): [HeaderList, Uint8Array] {
  const asText = (): Buffer => {
    const text = readable(bytes, () => bodyText(bytes, headers), onBinary);
    return Buffer.from((isStream(text, header(headers, "content-type")) ? editStream : editBody)(text, editor));
  };
  const plain = requests && attempt(() => bodyBytes(bytes, headers));
  const body = (plain && requests.edit(plain)) ?? asText();
  const own = headers
    .filter(([name]) => !/^(content-(encoding|md5|digest)|etag)$/i.test(name))
    .map(([name, value]): [string, string] => [
      name,
      /^content-length$/i.test(name) ? String(body.length) : edited(value, editor(value, name)),
    ]);
  return [own, body];
}

function editMeta<Meta extends EvidenceMeta>(meta: Meta, editor: Editor): Meta {
  return Object.assign({}, meta, editJson(meta, editor), { kind: meta.kind });
}

function editExchange(
  { meta, body, reply, run }: Evidence<ExchangeMeta>,
  editor: Editor,
  onBinary: OnBinary,
  requests: RequestEditor,
): Evidence {
  const [requestHeaders, request] = editMessage(meta.requestHeaders, body, editor, onBinary, requests);
  const [responseHeaders, response] = editMessage(meta.responseHeaders, reply ?? new Uint8Array(), editor, onBinary);
  const rest = editMeta({ ...meta, requestHeaders: [], responseHeaders: [] }, editor);
  return { meta: { ...rest, requestHeaders, responseHeaders }, body: request, reply: reply && response, run };
}

function editPiece(piece: Evidence, editor: Editor, onBinary: OnBinary, requests: RequestEditor): Evidence {
  const { meta, body, run } = piece;
  if (meta.kind === "exchange") return editExchange({ ...piece, meta }, editor, onBinary, requests);
  const text = readable(body, () => (meta.kind === "otlp" ? exportAsJson(meta, body) : decodeText(body)), onBinary);
  // A side file is a tool's output, and keeps its layout even if that is JSON.
  const result = meta.kind === "side_file" ? edited(text, editor(text, "")) : editBody(text, editor);
  return {
    meta: editMeta(meta.kind === "otlp" ? { ...meta, encoding: "json" } : meta, editor),
    body: Buffer.from(result),
    run,
  };
}

/** A streamed text may run from one piece of a log into the next. */
function editLog(pieces: Evidence[], editor: Editor, onBinary: OnBinary): Evidence[] {
  const linesOf = pieces.map(({ body }) =>
    decodeText(body)
      .split("\n")
      .map((line) => (line.includes("\0") ? readable(Buffer.from(line), () => line, onBinary) : line)),
  );
  const lines = editSources(linesOf.flat(), editor).values();
  return pieces.map(({ meta, run }, index) => ({
    meta: editMeta(meta, editor),
    body: Buffer.from((linesOf[index] ?? []).map(() => lines.next().value).join("\n")),
    run,
  }));
}

export function* editEvidence(pieces: Iterable<Evidence>, editor: Editor, onBinary: OnBinary): Generator<Evidence> {
  const [logs, requests] = [new Map<string, Evidence[]>(), new RequestEditor(editor)];
  for (const piece of pieces) {
    if (piece.meta.kind === "transcript") append(logs, piece.meta.path, piece);
    else yield editPiece(piece, editor, onBinary, requests);
  }
  for (const own of logs.values()) yield* editLog(own, editor, onBinary);
}
