import http from "node:http";
import https from "node:https";
import { createSecureContext, rootCertificates } from "node:tls";
import { urlToHttpOptions } from "node:url";
import { HttpProxyAgent } from "http-proxy-agent";
import { HttpsProxyAgent } from "https-proxy-agent";
import { getProxyForUrl } from "proxy-from-env";
import { digest } from "../../core/util/digest";
import { type Environment, readText } from "../system/home";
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
  throw new Error(`${what} must be an http:// or https:// URL.`);
}

/** Without the credentials that a URL may hold. */
export function displayUrl(url: URL): string {
  return url.origin + url.pathname.replace(/\/+$/, "");
}

/** A query may hold a key under any name. */
export function hasCredentials(address: string): boolean {
  const { username, password, search } = URL.canParse(address) ? new URL(address) : new URL("none:");
  return `${username}${password}${search}` !== "";
}

/** The address with another start. A user name and password, and all that follows the start, stay as they were typed. */
export function rebased(address: string, start: string, newStart: string): string | undefined {
  const [, scheme = "", login = "", rest = ""] = address.match(/^(\w+:\/\/)([^/?#]*@)?(.*)$/s) ?? [];
  const tail = (scheme + rest).slice(start.length);
  const isUnder = (scheme + rest).startsWith(start) && /^([/?#]|$)/.test(tail);
  return isUnder ? newStart.replace("://", () => `://${login}`) + tail : undefined;
}

/** Names an address without giving away a key in its path. */
export function addressDigest(url: URL): string {
  return digest(displayUrl(url));
}

/** Empty where the connection is direct. */
export function networkProxyFor(url: URL): string {
  // The client takes either proxy variable for either scheme.
  const otherScheme =
    url.protocol === "https:"
      ? `http://${url.hostname}:${url.port || 443}`
      : `https://${url.hostname}:${url.port || 80}`;
  return getProxyForUrl(url.href) || getProxyForUrl(otherScheme);
}

export function agentFor(url: URL): http.Agent {
  const options = { keepAlive: true, timeout: IDLE_SOCKET_MS };
  const proxy = networkProxyFor(url);
  if (url.protocol === "https:") return proxy ? new HttpsProxyAgent(proxy, options) : new https.Agent(options);
  return proxy && !isLoopbackHost(url.host) ? new HttpProxyAgent(proxy, options) : new http.Agent(options);
}

/** `ca` replaces the certificates that Node trusts. */
export function connectUpstream(url: URL, ca?: string[]): Upstream {
  const agent = agentFor(url);
  const { protocol, hostname, port, auth } = urlToHttpOptions(url);
  // Made once, as it takes longer than a connection.
  const trust = ca && { secureContext: createSecureContext({ ca }) };
  const client = protocol === "https:" ? https : http;
  return {
    url,
    request: (method, path, headers) =>
      client.request({ protocol, hostname, port, auth, agent, ...trust, method, path, headers }),
    close: () => agent.destroy(),
  };
}

/** Reins makes the client's connections for it, so it trusts the certificates that the client is told to. */
export function connectAsClient(env: Environment, url: URL): Upstream {
  const paths = url.protocol === "https:" ? [env.NODE_EXTRA_CA_CERTS, env.SSL_CERT_FILE, env.CODEX_CA_CERTIFICATE] : [];
  const extra = [...new Set(paths)].flatMap((path) => (path && readText(path)) || []);
  return connectUpstream(url, extra.length > 0 ? [...rootCertificates, ...extra] : undefined);
}

export function connectEach(env: Environment, urls: Record<string, string>): Map<string, Upstream> {
  return new Map(
    Object.entries(urls).map(([name, url]) => [
      name,
      connectAsClient(env, parseHttpUrl(url, `The address for ${name}`)),
    ]),
  );
}
