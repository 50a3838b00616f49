import type { Environment } from "../system/home";

export function hasNetworkProxy(env: Environment): boolean {
  return Object.entries(env).some(([name, value]) => /^(https?|all)_proxy$/i.test(name) && value);
}

/** A corporate proxy cannot reach this machine's loopback. Programs differ in which spelling they read. */
export function bypassVariables({ NO_PROXY, no_proxy }: Environment): Record<string, string> {
  const withLoopback = (own = ""): string =>
    own === "*" || own.split(/[,\s]+/).includes("127.0.0.1") ? own : [own, "127.0.0.1"].filter(Boolean).join(",");
  return { NO_PROXY: withLoopback(NO_PROXY || no_proxy), no_proxy: withLoopback(no_proxy || NO_PROXY) };
}
