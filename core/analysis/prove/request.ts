// A round's request, whole enough to be sent again.

import { type ExchangeMeta, header } from "../../model/evidence";
import { loadAs } from "../../model/facts";
import type { Round } from "../../model/rounds";
import { blocksOf } from "../../protocols/wire/anthropic-messages";
import type { Protocol } from "../../protocols/wire/protocol";
import { protocolNamed } from "../../protocols/wire/protocols";
import type { SessionContexts } from "../../session/context/session-contexts";
import { firstOf } from "../../util/collections";
import { isObject, type JsonObject, list, object, objects, parseJson } from "../../util/json";

export interface Request {
  protocol: Protocol;
  body: JsonObject;
  /** The recorded headers that change how a request is read. */
  headers: Record<string, string>;
  /** Where the client sent it, if it passed the proxy. */
  path?: string;
  upstream?: ExchangeMeta["upstream"];
}

const MEANINGFUL_HEADERS = ["anthropic-beta", "anthropic-version"];

function recorded(contexts: SessionContexts, round: Round, meta: ExchangeMeta): Request {
  const fact = loadAs(contexts.load, "request", round.refs.request);
  const body = parseJson(fact?.content?.body);
  const protocol = protocolNamed(fact?.protocol);
  if (!isObject(body) || !protocol.isOwn(meta.path) || /\/compact\b/.test(meta.path))
    throw new Error(`Round ${round.id} did not ask a model for a response, so there is nothing to count.`);
  const headers = MEANINGFUL_HEADERS.flatMap((name) => {
    const value = header(meta.requestHeaders, name);
    return value ? [[name, value]] : [];
  });
  return { protocol, body, headers: Object.fromEntries(headers), path: meta.path, upstream: meta.upstream };
}

function rebuilt(contexts: SessionContexts, round: Round): Request {
  const logged = firstOf(round.refs.logged, (ref) => loadAs(contexts.load, "request", ref)?.content?.envelope);
  if (!logged?.parameters.model || !logged.parameters.max_tokens)
    throw new Error(
      `The transcript lacks the model and parameters of round ${round.id}. Record it with reins run --upstream.`,
    );
  const { system, tools, messages } = contexts.of(round);
  const body: JsonObject = structuredClone({
    ...logged.parameters,
    ...(system ? { system: blocksOf(system) } : {}),
    ...(tools.length > 0 && { tools }),
    messages: objects(messages).map((message) => ({ ...message, content: blocksOf(message.content) })),
    stream: true,
  });
  for (const { path, value } of logged.cacheMarkers) {
    const step = (at: unknown, key: unknown): unknown =>
      typeof key === "number" ? list(at)[key] : object(at)[`${key}`];
    object(path.reduce(step, body)).cache_control = value;
  }
  const headers: Request["headers"] = logged.betas.length > 0 ? { "anthropic-beta": logged.betas.join(",") } : {};
  return { protocol: protocolNamed(undefined), body, headers };
}

/** `meta` is that of the round's exchange, where the proxy recorded one. */
export function requestOfRound(contexts: SessionContexts, round: Round, meta: ExchangeMeta | undefined): Request {
  const { fidelity, missing = "" } = contexts.of(round);
  if (fidelity === "exact" && meta) return recorded(contexts, round, meta);
  if (fidelity === "verified") return rebuilt(contexts, round);
  throw new Error(
    `An experiment needs an exact or verified round, and ${round.id} is partial. ${missing} reins run --upstream records exact ones.`,
  );
}
