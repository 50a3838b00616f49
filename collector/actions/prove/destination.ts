// Where an experiment's requests go, and with which key.
//
// They go where the round went, provided that Reins was given that address along with the key. A recorded address is
// never used by itself: the key may be another server's, and the record may have come in somebody's bundle.

import type { Request } from "../../../core/analysis/prove/request";
import { anthropicMessages } from "../../../core/protocols/wire/anthropic-messages";
import { openAiChat } from "../../../core/protocols/wire/openai-chat";
import { object, parseJson, text } from "../../../core/util/json";
import { ANTHROPIC, DEEPSEEK, exportedAddress, OPENAI, type Provider } from "../../clients/providers";
import { firstClientWith } from "../../harnesses";
import { addressDigest, isHttpUrl } from "../../http/upstream";
import type { Environment } from "../../system/home";

export interface Destination {
  url: URL;
  /** Under `url`. */
  path: string;
  /** The first that is set holds the key. */
  keyVariables: string[];
  /** Why `url` is only a guess, which a person must see and accept. */
  doubt?: string;
  /** Why `url` is wrong. */
  obstacle?: string;
}

type Address = Pick<Destination, "url" | "doubt" | "obstacle">;

const GIVEN = "REINS_GIVEN_UPSTREAMS";

/** Lets the dashboard that this process starts send experiments to the addresses of its --upstream. */
export function shareUpstreams(given: ReadonlyMap<string, string>): void {
  process.env[GIVEN] = JSON.stringify(Object.fromEntries(given));
}

function providerOf({ protocol, path, body, upstream }: Request, env: Environment): Provider {
  const route = path?.match(/^\/to\/([^/?]+)/)?.[1];
  if (route === DEEPSEEK.name) return DEEPSEEK;
  if (protocol === anthropicMessages) return ANTHROPIC;
  return !route && !upstream && /^deepseek/.test(`${body.model}`) && env.DEEPSEEK_API_KEY ? DEEPSEEK : OPENAI;
}

/** The round did not pass the proxy, or was recorded before the proxy noted its upstream. */
function likelyAddress(provider: Provider, env: Environment, project: string | null): Address {
  const given = object(parseJson(env[GIVEN]));
  const chosen = text(given[provider.name] ?? (provider === ANTHROPIC ? given[""] : undefined));
  const named = chosen ?? exportedAddress(env, provider);
  const fromSettings = provider === ANTHROPIC ? firstClientWith("settings").environment({}, project ?? undefined) : {};
  const inSettings = exportedAddress(fromSettings, provider);
  const url = new URL(named ?? provider.url);
  const unseen = "Reins did not see where this round went";
  if (inSettings && inSettings !== named)
    return { url, doubt: `${unseen}, and the agent's settings name another address.` };
  return { url, doubt: named ? undefined : `${unseen}, so it assumes the provider's own API.` };
}

function addressFor({ upstream }: Request, provider: Provider, env: Environment, project: string | null): Address {
  const exported = exportedAddress(env, provider);
  if (exported && !isHttpUrl(exported)) throw new Error(`${provider.variables[0]} must be an http:// or https:// URL.`);
  if (!upstream) return likelyAddress(provider, env, project);
  const own = new URL(exported ?? provider.url);
  const given = Object.values(object(parseJson(env[GIVEN]))).map((address) => new URL(String(address)));
  const url = [own, ...given].find((one) => addressDigest(one) === upstream.digest);
  const other = own.origin === upstream.origin ? "another path there" : own.origin;
  return url
    ? { url }
    : { url: own, obstacle: `This round went to ${upstream.origin}, and the key here is for ${other}.` };
}

export function destinationOf(
  request: Request,
  env: Environment,
  project: string | null,
  chosen?: string,
): Destination {
  const { protocol, headers } = request;
  const provider = providerOf(request, env);
  const address = chosen ? { url: new URL(chosen) } : addressFor(request, provider, env, project);
  const { url } = address;
  const recordedPath = request.path?.match(/^(?:\/to\/[^/?]+)?([^?]*)/)?.[1];
  const endpoint =
    protocol === anthropicMessages ? "/v1/messages" : protocol === openAiChat ? "/chat/completions" : "/responses";
  // A bare host says nothing of a prefix such as /v1, and the recorded path does.
  const isAsRecorded =
    addressDigest(url) === request.upstream?.digest || (url.pathname === "/" && provider !== ANTHROPIC);
  const path = isAsRecorded ? (recordedPath ?? endpoint) : endpoint;
  const query = [url.search.slice(1), headers["anthropic-beta"] && "beta=true"].filter(Boolean).join("&");
  return { ...address, path: query ? `${path}?${query}` : path, keyVariables: provider.keyVariables };
}

export function keyIn(env: Environment, { keyVariables }: Destination): { variable: string; key: string } | undefined {
  return keyVariables.map((variable) => ({ variable, key: env[variable]?.trim() ?? "" })).find(({ key }) => key !== "");
}
