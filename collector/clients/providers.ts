// The providers whose SDKs take their address from a variable.

import { rebased } from "../http/upstream";
import type { Environment } from "../system/home";

export interface Provider {
  name: string;
  /** The first is the standard one. */
  variables: [string, ...string[]];
  url: string;
  /** The first that is set holds the key. */
  keyVariables: string[];
}

export const ANTHROPIC: Provider = {
  name: "anthropic",
  variables: ["ANTHROPIC_BASE_URL"],
  url: "https://api.anthropic.com",
  keyVariables: ["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"],
};

export const OPENAI: Provider = {
  name: "openai",
  variables: ["OPENAI_BASE_URL", "OPENAI_API_BASE"],
  url: "https://api.openai.com/v1",
  keyVariables: ["OPENAI_API_KEY"],
};

export const DEEPSEEK: Provider = {
  name: "deepseek",
  variables: ["DEEPSEEK_BASE_URL"],
  url: "https://api.deepseek.com",
  keyVariables: ["DEEPSEEK_API_KEY"],
};

export const PROVIDERS: readonly Provider[] = [ANTHROPIC, OPENAI, DEEPSEEK];

/** By these, a later Reins knows its own addresses. Each of `proxies` stands for the origin of its upstream. */
export function proxyVariables(proxies: { proxy: string; upstream: string }[]): Record<string, string> {
  if (proxies.length === 0) return {};
  return {
    REINS_PROXY: proxies.map(({ proxy }) => proxy).join(" "),
    REINS_UPSTREAM: proxies.map(({ upstream }) => new URL(upstream).origin).join(" "),
  };
}

/** Reins' own address, left by `reins env` or an outer run, stands for the upstream behind it. */
export function addressIn(env: Environment, variable: string): string | undefined {
  const address = env[variable]?.trim();
  if (!address) return undefined;
  const [proxies = [], upstreams = []] = [env.REINS_PROXY, env.REINS_UPSTREAM].map((list) => list?.split(" "));
  return proxies.map((proxy, at) => upstreams[at] && rebased(address, proxy, upstreams[at])).find(Boolean) || address;
}

/** Undefined where the environment names none. */
export function exportedAddress(env: Environment, { variables }: Provider): string | undefined {
  return variables.map((variable) => addressIn(env, variable)).find(Boolean);
}
