// Who may see the dashboard: whoever has the token, which only the owner of the data folder can read.
// Nothing is kept in a cookie, since a browser sends its cookies to every port of a host.

import { createHash, createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { linkSync, rmSync, writeFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { isLoopbackHost } from "../http/loopback";
import { readText } from "../system/home";
import { entryPage, KEY_HEADER } from "./entry-page";

const HEADERS = new Map([
  // Next.js starts a page with inline scripts. Nothing may be loaded from, or sent to, anywhere else.
  [
    "content-security-policy",
    "default-src 'self'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
  ],
  ["referrer-policy", "no-referrer"],
  ["x-content-type-options", "nosniff"],
  ["cross-origin-resource-policy", "same-origin"],
]);

/** It stays the same, so that links keep working after a restart. */
export function dashboardToken(home: string): string {
  const path = join(home, "token");
  const known = readText(path)?.trim();
  if (known) return known;
  if (known === "") rmSync(path, { force: true });
  // A link appears whole or not at all, so processes that start together agree on one token.
  const draft = `${path}.${process.pid}`;
  writeFileSync(draft, randomBytes(24).toString("base64url"), { mode: 0o600 });
  try {
    linkSync(draft, path);
  } catch (error) {
    if (!readText(path)) throw error;
  } finally {
    rmSync(draft);
  }
  return dashboardToken(home);
}

export function dashboardLink(base: string, token: string, path = "/"): string {
  return `${base}${path}${path.includes("?") ? "&" : "?"}token=${token}`;
}

function matches(given: unknown, token: string): boolean {
  const hash = (value: string): Buffer => createHash("sha256").update(value).digest();
  return typeof given === "string" && timingSafeEqual(hash(given), hash(token));
}

function refuse(response: ServerResponse, status: number, message: string): false {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${message}\n`);
  return false;
}

/** What a browser keeps in place of the token. It fits one port, as another program may have that port later. */
function browserKey(token: string, port: number | undefined): string {
  return createHmac("sha256", token).update(String(port)).digest("base64url");
}

/** Such a cookie holds the token, and would go to other servers for a year. */
function expireTokenCookies(request: IncomingMessage, response: ServerResponse): void {
  for (const name of request.headers.cookie?.match(/(?<=^|; )reins_\d+(?==)/g) ?? [])
    response.appendHeader("set-cookie", `${name}=; Path=/; Max-Age=0`);
}

/** Returns false where it has answered the request itself. `assets` are the paths that need no token. */
export function admit(request: IncomingMessage, response: ServerResponse, token: string, assets: Set<string>): boolean {
  response.setHeaders(HEADERS);
  const { method, url: target = "", headers } = request;
  const { host, origin, authorization } = headers;
  const address = `http://${host}${target}`;
  if (!isLoopbackHost(host) || !target.startsWith("/") || !URL.canParse(address))
    return refuse(response, 403, "Reins answers only at localhost.");
  expireTokenCookies(request, response);
  if (method !== "GET" && origin !== undefined && origin !== `http://${host}`)
    return refuse(response, 403, "Only the dashboard's own pages may change anything.");
  const key = browserKey(token, request.socket.localPort);
  if (matches(headers[KEY_HEADER], key) || matches(authorization?.replace(/^Bearer /, ""), token)) return true;
  const isByLink = matches(new URL(address).searchParams.get("token"), token);
  if (method === "GET" && headers["sec-fetch-dest"] === "document") {
    response.writeHead(200, { "content-type": "text/html; charset=utf-8", "cache-control": "no-store" });
    response.end(entryPage(isByLink ? key : null));
    return false;
  }
  if (isByLink || (method === "GET" && assets.has(target.replace(/\?.*/, "")))) return true;
  return refuse(
    response,
    401,
    "This dashboard needs its token. Open the link that reins printed, or run: reins doctor",
  );
}
