// The providers whose SDKs take their address from a variable.

import { displayUrl, isHttpUrl, withCredentialsOf } from "../http/upstream";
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

/** Reins' own address, left by `reins env` or an outer run, stands for the upstream behind it. */
export function addressIn(env: Environment, variable: string): string | undefined {
  const address = env[variable]?.trim();
  const isOwn = address && isHttpUrl(address) && displayUrl(new URL(address)) === env.REINS_PROXY;
  return isOwn && env.REINS_UPSTREAM ? withCredentialsOf(address, env.REINS_UPSTREAM) : address || undefined;
}

/** Undefined where the environment names none. */
export function exportedAddress(env: Environment, { variables }: Provider): string | undefined {
  return variables.map((variable) => addressIn(env, variable)).find(Boolean);
}
