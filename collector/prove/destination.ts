// Where an experiment's requests go, and with which key.

import type { Request } from "../../core/prove/request";
import { anthropicMessages } from "../../core/wire/anthropic-messages";
import { openAiChat } from "../../core/wire/openai-chat";
import { upstreamIn } from "../claude-code/plan";
import { configFolder, effectiveEnvironment, settingsLayers } from "../claude-code/settings";
import { type Environment, reinsHome } from "../home";
import { isHttpUrl } from "../http/upstream";
import { providerUpstreams } from "../providers";

export interface Destination {
  url: URL;
  /** Under `url`. */
  path: string;
  /** The first that is set holds the key. */
  keyVariables: string[];
}

const KEY_VARIABLES = {
  anthropic: ["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"],
  openai: ["OPENAI_API_KEY"],
  deepseek: ["DEEPSEEK_API_KEY"],
};

/** A gateway may be named in Claude Code's settings only, and its key is not for Anthropic. */
function anthropicUpstream(env: Environment): string {
  if (env.ANTHROPIC_BASE_URL?.trim()) return upstreamIn(env);
  const layers = settingsLayers(configFolder(env), reinsHome(env)).filter(({ scope }) => scope !== "project");
  return upstreamIn(effectiveEnvironment(env, layers));
}

export function destinationOf(request: Request, env: Environment, chosen?: string): Destination {
  const { protocol, headers, body } = request;
  const [, route, recordedPath] = request.path?.match(/^(?:\/to\/([^/?]+))?([^?]*)/) ?? [];
  const isMessages = protocol === anthropicMessages;
  const isDeepSeek = route
    ? route === "deepseek"
    : !isMessages && /^deepseek/.test(`${body.model}`) && env.DEEPSEEK_API_KEY;
  const provider = isDeepSeek ? "deepseek" : isMessages ? "anthropic" : "openai";
  const address = chosen ?? (provider === "anthropic" ? anthropicUpstream(env) : providerUpstreams(env)[provider]);
  if (!address || !isHttpUrl(address))
    throw new Error(`${provider.toUpperCase()}_BASE_URL must be an http:// or https:// URL.`);
  const url = new URL(address);
  const endpoint = isMessages ? "/v1/messages" : protocol === openAiChat ? "/chat/completions" : "/responses";
  // A bare host says nothing of a prefix such as /v1, and the recorded path does.
  const path = url.pathname === "/" && provider !== "anthropic" ? (recordedPath ?? endpoint) : endpoint;
  const query = [url.search.slice(1), headers["anthropic-beta"] && "beta=true"].filter(Boolean).join("&");
  return { url, path: query ? `${path}?${query}` : path, keyVariables: KEY_VARIABLES[provider] };
}

export function keyIn(env: Environment, { keyVariables }: Destination): { variable: string; key: string } | undefined {
  return keyVariables.map((variable) => ({ variable, key: env[variable]?.trim() ?? "" })).find(({ key }) => key !== "");
}
