// One call to a model, through its provider's own SDK. The SDKs are loaded only here, and retry nothing by themselves.

import { type IncomingMessage, STATUS_CODES } from "node:http";
import type { Request } from "../../../core/analysis/prove/request";
import { anthropicMessages } from "../../../core/protocols/wire/anthropic-messages";
import { errorText } from "../../../core/protocols/wire/events";
import { type JsonObject, number, object, text } from "../../../core/util/json";
import { MASK } from "../../../core/util/masked-text";
import { errorMessage, preview } from "../../../core/util/text";
import { isLoopbackHost } from "../../http/loopback";
import { connectUpstream, displayUrl, type Upstream } from "../../http/upstream";
import { UNRECORDED } from "../../proxy";
import type { Destination } from "./destination";

export interface Failure {
  message: string;
  /** `denied` is for the key, `refused` for the request, `busy` will pass, and a `broken` call may have been billed. */
  kind: "denied" | "refused" | "busy" | "broken";
  waitMs?: number;
}

export interface Caller {
  call(body: JsonObject, signal: AbortSignal): Promise<{ message: JsonObject; failure?: Failure }>;
  /** Where the calls go. */
  origin: string;
  /** When the provider last sent anything, if only a part of a response. */
  heardAt(): number;
  close(): void;
}

const NEVER_SENT = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|ERR_INVALID_CHAR|certificate/i;

/** Unlike Node's own, this goes through the user's network proxy, and never follows a redirect with the key. */
function fetchFrom(upstream: Upstream, onHeard: () => void): typeof fetch {
  return async (input, { method, headers, body, signal } = {}) => {
    const { pathname, search } = new URL(String(input));
    const sent = upstream.request(method, pathname + search, Object.fromEntries(new Headers(headers)));
    signal?.addEventListener("abort", () => sent.destroy(), { once: true });
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      sent.on("response", resolve).on("error", reject).end(body),
    );
    onHeard();
    const chunks: Buffer[] = [];
    for await (const chunk of response) {
      chunks.push(chunk);
      onHeard();
    }
    const received = Object.entries(response.headers).map(([name, value]): [string, string] => [name, `${value}`]);
    return new Response(new Uint8Array(Buffer.concat(chunks)), { status: response.statusCode, headers: received });
  };
}

function waitIn(headers: unknown): number | undefined {
  if (!(headers instanceof Headers)) return undefined;
  const after = headers.get("retry-after") ?? "";
  const seconds = number(after) ?? number((Date.parse(after) - Date.now()) / 1000);
  return number(headers.get("retry-after-ms")) ?? (seconds === undefined ? undefined : seconds * 1000);
}

function failureOf(error: unknown): Failure {
  const { status, headers, cause, error: said } = object(error);
  if (typeof status !== "number") {
    const message = errorMessage(cause ?? error);
    return { message, kind: NEVER_SENT.test(`${message} ${object(cause).code}`) ? "refused" : "broken" };
  }
  const body = errorText(object(said)) ?? text(object(said).message) ?? errorMessage(error).replace(/^\d+ /, "");
  // A gateway answers with a whole web page.
  const detail = /^\s*<(?:!doctype|html)/i.test(body) ? (STATUS_CODES[status] ?? "a web page") : body;
  const isBusy = [408, 409, 429].includes(status) || status >= 500;
  const kind = [401, 402, 403].includes(status) ? "denied" : isBusy ? "busy" : "refused";
  return { message: `HTTP ${status}: ${detail}`, kind, waitMs: waitIn(headers) };
}

export async function connectCaller(
  { protocol, headers: recorded }: Request,
  { url, path }: Destination,
  { variable, key }: { variable: string; key: string },
): Promise<Caller> {
  const upstream = connectUpstream(url);
  let heardAt = 0;
  const fetch = fetchFrom(upstream, () => {
    heardAt = Date.now();
  });
  const options = { baseURL: displayUrl(url), maxRetries: 0, logLevel: "off", fetch } as const;
  // The SDK would send a key as a bearer token, and a gateway may know only the header that Claude Code uses.
  const credential = variable.endsWith("_TOKEN")
    ? { authToken: key }
    : { apiKey: key, defaultHeaders: { "x-api-key": key, authorization: null } };
  const client =
    protocol === anthropicMessages
      ? new (await import("@anthropic-ai/sdk")).default({ ...options, ...credential, openTelemetry: false })
      : new (await import("openai")).default({ ...options, apiKey: key });
  // Whatever listens on this machine may be a proxy of Reins, or lead to one.
  const headers = { ...recorded, ...(isLoopbackHost(url.host) && { [UNRECORDED]: "1" }) };
  // Providers quote a key that they refuse. One as short as a word is a local server's stand-in.
  const masked = (said: string): string => (key.length < 8 ? said : said.replaceAll(key, MASK));
  return {
    async call(body, signal) {
      try {
        const response = await client.post(path, { body, headers, signal }).asResponse();
        const type = response.headers.get("content-type") ?? undefined;
        const { message, error } = protocol.readReply(masked(await response.text()), type);
        if (message.stop_reason && !error) return { message };
        return { message, failure: { kind: "broken", message: preview(error ?? "The response ended early") } };
      } catch (error) {
        const failure = failureOf(error);
        return { message: {}, failure: { ...failure, message: preview(masked(failure.message), 400) } };
      }
    },
    origin: url.origin,
    heardAt: () => heardAt,
    close: upstream.close,
  };
}
