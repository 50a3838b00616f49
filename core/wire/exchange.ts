// What one request through the proxy says.

import { firstOf } from "../collections";
import { digest } from "../digest";
import { type Evidence, type ExchangeMeta, type HeaderList, header } from "../evidence";
import { type Claim, type Reading, readings } from "../facts";
import type { Harness } from "../harness";
import { object, parseJson, text } from "../json";
import { decodeText, errorMessage, preview } from "../text";
import { isMessagesPath, type Reply, readReply } from "./anthropic-messages";
import { readRequestBody, responseClaims, responseFields } from "./claims";
import { decompress } from "./encoding";

const BROKEN_ENDS: Record<ExchangeMeta["end"], string | undefined> = {
  complete: undefined,
  client_closed: "The client closed the connection",
  upstream_closed: "The connection to the provider broke",
  unreachable: "The provider could not be reached",
  unfinished: "Reins stopped before the response ended",
};

export function bodyText(bytes: Uint8Array | undefined, headers: HeaderList): string {
  return bytes ? decodeText(decompress(bytes, header(headers, "content-encoding"))) : "";
}

function failureOf(meta: ExchangeMeta, reply: Reply, replyText: string): string | undefined {
  if (reply.error) return reply.error;
  if (meta.status !== undefined && meta.status >= 400) return preview(replyText) || `HTTP ${meta.status}`;
  if (reply.message.stop_reason) return undefined;
  const broken = BROKEN_ENDS[meta.end];
  if (broken) return meta.error ? `${broken}: ${meta.error}` : broken;
  return isMessagesPath(meta.path) && !meta.oversized ? "The response ended early" : undefined;
}

export function readExchange(
  evidence: Evidence<ExchangeMeta>,
  harnesses: readonly Harness[],
  report: (problem: string) => void,
): Reading[] {
  const { meta } = evidence;
  const readable = (bytes: Uint8Array | undefined, headers: HeaderList): string => {
    try {
      return bodyText(bytes, headers);
    } catch (error) {
      report(`${meta.method} ${meta.path}: ${errorMessage(error)}`);
      return "";
    }
  };
  if (meta.oversized) report(`${meta.method} ${meta.path}: passed through, but too large to record`);

  const requestText = readable(evidence.body, meta.requestHeaders);
  const body = object(parseJson(requestText));
  const found = firstOf(harnesses, (harness) => {
    const caller = harness.identifyCaller(meta, body);
    return caller && { harness, caller };
  });
  if (!found) return [];
  const { harness, caller } = found;

  const replyText = readable(evidence.reply, meta.responseHeaders);
  const reply = readReply(replyText, header(meta.responseHeaders, "content-type"));
  const error = failureOf(meta, reply, replyText);
  const request = header(meta.responseHeaders, "request-id");
  const message = text(reply.message.id);
  // The same exchange may be recorded twice, but attempts that got no id at all differ only in their time.
  const name = `${request}:${message}:${digest(`${request ?? message ?? meta.startedAt}:${requestText}`)}`;
  const ids = { request, message, link: `wire:${name}` };
  const sent = readRequestBody(body, harness);
  const inLoop = caller.kind === "main" || caller.kind === "subagent";

  const claims: Claim[] = [
    {
      type: "request",
      ids,
      facet: "exchange",
      kind: caller.kind,
      purpose: caller.purpose,
      start: caller.start,
      ...sent.fields,
      ...responseFields(reply.message),
      startedAt: meta.startedAt,
      endedAt: meta.endedAt,
      answered: error === undefined,
      status: meta.status,
      error,
      end:
        error && meta.end !== "client_closed" && meta.end !== "unfinished"
          ? { by: "api", mechanism: "api_error", certainty: "inferred", detail: error }
          : undefined,
      span: header(meta.requestHeaders, "traceparent")?.split("-")[2],
      body: meta.oversized ? undefined : "exact",
      content: { ...sent.fields.content, body: requestText },
    },
    ...responseClaims(reply.message.content, { ids, quality: 3, whole: true, cutCall: reply.cutCall }, harness),
    // A side request may quote the conversation in any form, so its copy of a result proves nothing.
    ...(inLoop ? sent.claims : []),
    ...caller.claims,
  ];
  const { session, thread, promptId } = caller;
  return readings(
    { harness: harness.name, session, thread, promptId, channel: "wire", at: meta.startedAt },
    name,
    claims,
  );
}
