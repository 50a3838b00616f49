import http from "node:http";
import https from "node:https";
import { rootCertificates } from "node:tls";
import { urlToHttpOptions } from "node:url";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import { type Environment, readText } from "../home";
import { isLoopbackHost } from "./loopback";

/** Routers forget idle connections without a word. This never ends one that is waiting for a response. */
const IDLE_SOCKET_MS = 30_000;

export interface Upstream {
  url: URL;
  request(method: string | undefined, path: string, headers: http.OutgoingHttpHeaders): http.ClientRequest;
  close(): void;
}

export function isHttpUrl(value = ""): boolean {
  return URL.canParse(value) && /^https?:$/.test(new URL(value).protocol);
}

export function parseHttpUrl(value: string, what: string): URL {
  if (isHttpUrl(value)) return new URL(value);
  throw new Error(`${what} must be an http:// or https:// URL, not "${value}".`);
}

/** Without the credentials that a URL may hold. */
export function displayUrl(url: URL): string {
  return url.origin + url.pathname.replace(/\/+$/, "");
}

export function agentFor(url: URL): http.Agent {
  const options = { keepAlive: true, timeout: IDLE_SOCKET_MS };
  // The client takes either proxy variable for either scheme.
  const otherScheme =
    url.protocol === "https:"
      ? `http://${url.hostname}:${url.port || 443}`
      : `https://${url.hostname}:${url.port || 80}`;
  const proxy = getProxyForUrl(url.href) || getProxyForUrl(otherScheme);
  if (url.protocol === "https:") return proxy ? new HttpsProxyAgent(proxy, options) : new https.Agent(options);
  return proxy && !isLoopbackHost(url.host) ? new HttpProxyAgent(proxy, options) : new http.Agent(options);
}

/** `ca` replaces the certificates that Node trusts. */
export function connectUpstream(url: URL, ca?: string[]): Upstream {
  const agent = agentFor(url);
  const { protocol, hostname, port, auth } = urlToHttpOptions(url);
  const client = protocol === "https:" ? https : http;
  return {
    url,
    request: (method, path, headers) =>
      client.request({ protocol, hostname, port, auth, agent, ca, method, path, headers }),
    close: () => agent.destroy(),
  };
}

/** Reins makes the client's connections for it, so it takes on the client's network settings. */
export function connectAsClient(env: Environment, url: URL): Upstream {
  for (const [name, value] of Object.entries(env)) if (/^(https?|all|no)_proxy$/i.test(name)) process.env[name] = value;
  const extraCa = env.NODE_EXTRA_CA_CERTS && readText(env.NODE_EXTRA_CA_CERTS);
  return connectUpstream(url, extraCa ? [...rootCertificates, extraCa] : undefined);
}

export function connectEach(env: Environment, urls: Record<string, string>): Map<string, Upstream> {
  return new Map(
    Object.entries(urls).map(([name, url]) => [
      name,
      connectAsClient(env, parseHttpUrl(url, `The address for ${name}`)),
    ]),
  );
}
