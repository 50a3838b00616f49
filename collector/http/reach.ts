// Whether Reins can make an agent's connections for it. Where it cannot, the agent makes them itself.

import { TLSSocket } from "node:tls";
import { errorMessage } from "../../core/util/text";
import type { Environment } from "../system/home";
import { isLoopbackHost } from "./loopback";
import { connectAsClient, displayUrl, isHttpUrl, networkProxyFor } from "./upstream";

/** The agent's start waits for this. */
const TIMEOUT_MS = 2000;

/** The variables that decide how a connection is made, and whom it trusts. */
export const NETWORK_VARIABLE = /^((https?|all)_proxy|NODE_EXTRA_CA_CERTS|NODE_TLS_\w+|SSL_CERT_\w+|\w+_CA_BUNDLE)$/i;

/** Any answer will do. The request has no path, key or password. */
function knock(url: URL, env: Environment): Promise<void> {
  const upstream = connectAsClient(env, new URL(url.origin));
  return new Promise<void>((resolve, reject) => {
    setTimeout(reject, TIMEOUT_MS, new Error("no answer in time")).unref();
    upstream
      .request("HEAD", "/", {})
      .on("response", ({ socket, statusCode }) => {
        const isNetworkProxy = statusCode === 407 || (url.protocol === "https:" && !(socket instanceof TLSSocket));
        if (isNetworkProxy) reject(new Error(`the network's proxy answered ${statusCode}`));
        else resolve();
      })
      .on("error", reject)
      .end();
  }).finally(upstream.close);
}

/**
 * Why Reins cannot stand between an agent and this address. An agent may trust other certificates than Node does, or
 * know other ways out of the network, so the connection is tried.
 */
export async function whyUnreachable(address: string, env: Environment): Promise<string | undefined> {
  if (!isHttpUrl(address)) return "The address is not an http:// or https:// URL.";
  const url = new URL(address);
  if (url.protocol === "http:" && isLoopbackHost(url.host)) return undefined;
  const proxy = networkProxyFor(url);
  const named = [env.https_proxy, env.HTTPS_PROXY, env.http_proxy, env.HTTP_PROXY];
  // Some agents obey ALL_PROXY and some do not.
  if (proxy && (!isHttpUrl(proxy) || !named.some((value) => value && proxy.endsWith(value))))
    return "ALL_PROXY or a SOCKS proxy is set, and Reins cannot tell how the agent uses it.";
  return knock(url, env).then(
    () => undefined,
    (error) => `Reins cannot reach ${displayUrl(new URL(url.origin))} itself (${errorMessage(error)}).`,
  );
}
