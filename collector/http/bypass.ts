import type { Environment } from "../home";

/** A corporate proxy cannot reach this machine's loopback. */
export function bypassVariables(env: Environment): Record<string, string> {
  if (!Object.entries(env).some(([name, value]) => /^(https?|all)_proxy$/i.test(name) && value)) return {};
  const own = env.no_proxy || env.NO_PROXY;
  const bypass = own === "*" ? own : [own, "127.0.0.1"].filter(Boolean).join(",");
  return { NO_PROXY: bypass, no_proxy: bypass };
}
