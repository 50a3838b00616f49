// The traffic of a session as HAR 1.2, entry by entry, as the whole of it may be too long for one string.

import { STATUS_CODES } from "node:http";
import type { Content, Entry, Header } from "har-format";
import { type Evidence, type ExchangeMeta, type HeaderList, header } from "../../../core/model/evidence";
import { bodyText } from "../../../core/protocols/wire/exchange";
import { errorMessage } from "../../../core/util/text";
import { maskQuery, maskRequestHeaders, maskResponseHeaders } from "../../proxy/headers";

const listed = (pairs: Iterable<[string, string]>): Header[] => Array.from(pairs, ([name, value]) => ({ name, value }));

function contentOf(bytes: Uint8Array | undefined, headers: HeaderList): Content & { text: string } {
  const mimeType = header(headers, "content-type") ?? "";
  try {
    const text = bodyText(bytes, headers);
    return { size: Buffer.byteLength(text), mimeType, text };
  } catch (error) {
    return { size: 0, mimeType, text: "", comment: `The body cannot be read: ${errorMessage(error)}` };
  }
}

function entryOf(meta: ExchangeMeta, { body, reply }: Evidence): Entry {
  const { method, status = 0, startedAt, endedAt, firstByteAt = endedAt, end, error, oversized } = meta;
  // The proxy has masked these already, but a session may have come in a bundle.
  const [path, sent] = [maskQuery(meta.path), maskRequestHeaders(meta.requestHeaders)];
  const received = maskResponseHeaders(meta.responseHeaders);
  const { mimeType, text } = contentOf(body, sent);
  const common = { httpVersion: "HTTP/1.1", cookies: [], headersSize: -1 };
  const [wait, receive] = [Math.max(0, firstByteAt - startedAt), Math.max(0, endedAt - firstByteAt)];
  return {
    startedDateTime: new Date(startedAt).toISOString(),
    time: wait + receive,
    request: {
      method,
      url: `http://${header(sent, "host") ?? "localhost"}${path}`,
      ...common,
      headers: listed(sent),
      queryString: listed(new URLSearchParams(path.replace(/^[^?]*/, ""))),
      postData: text ? { mimeType, text } : undefined,
      bodySize: body.length,
    },
    response: {
      status,
      statusText: STATUS_CODES[status] ?? "",
      ...common,
      headers: listed(received),
      content: contentOf(reply, received),
      redirectURL: header(received, "location") ?? "",
      bodySize: reply?.length ?? -1,
    },
    cache: {},
    timings: { send: 0, wait, receive },
    comment:
      [end !== "complete" && end.replace("_", " "), error, oversized && "the bodies were too large to keep"]
        .filter(Boolean)
        .join(": ") || undefined,
  };
}

export function* writeHar(pieces: Iterable<Evidence>, version: string, comment: () => string): Generator<string> {
  const head = JSON.stringify({ log: { version: "1.2", creator: { name: "Reins", version }, entries: [] } });
  yield head.slice(0, -"]}}".length);
  let separator = "\n";
  for (const piece of pieces) {
    if (piece.meta.kind !== "exchange") continue;
    yield separator + JSON.stringify(entryOf(piece.meta, piece));
    separator = ",\n";
  }
  yield `\n],"comment":${JSON.stringify(comment())}}}\n`;
}
