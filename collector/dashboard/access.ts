// Who may see the dashboard: whoever has the token, which only the owner of the data folder can read.

import { createHash, randomBytes, timingSafeEqual } from "node:crypto";
import { linkSync, rmSync, writeFileSync } from "node:fs";
import type { IncomingMessage, ServerResponse } from "node:http";
import { join } from "node:path";
import { readText } from "../home";
import { isLoopbackHost } from "../http/loopback";

const COOKIE_SECONDS = 365 * 24 * 3600;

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
  return `${base}${path}?token=${token}`;
}

function matches(given: string | null | undefined, token: string): boolean {
  const hash = (value: string): Buffer => createHash("sha256").update(value).digest();
  return typeof given === "string" && timingSafeEqual(hash(given), hash(token));
}

function refuse(response: ServerResponse, status: number, message: string): false {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${message}\n`);
  return false;
}

/** Returns false where it has answered the request itself. */
export function admit(request: IncomingMessage, response: ServerResponse, token: string): boolean {
  response.setHeaders(HEADERS);
  const { host, origin, cookie = "", authorization, accept = "" } = request.headers;
  const address = `http://${host}${request.url}`;
  if (!isLoopbackHost(host) || !request.url?.startsWith("/") || !URL.canParse(address))
    return refuse(response, 403, "Reins answers only at localhost.");
  // A page on another port of this machine is sent the cookie too.
  if (request.method !== "GET" && origin !== undefined && origin !== `http://${host}`)
    return refuse(response, 403, "Only the dashboard's own pages may change anything.");
  const url = new URL(address);
  // Cookies do not tell ports apart.
  const name = `reins_${request.socket.localPort}`;
  if (matches(url.searchParams.get("token"), token)) {
    response.setHeader("set-cookie", `${name}=${token}; Path=/; HttpOnly; SameSite=Lax; Max-Age=${COOKIE_SECONDS}`);
    if (!accept.includes("text/html")) return true;
    url.searchParams.delete("token");
    response.writeHead(303, { location: url.href }).end();
    return false;
  }
  const offered = [cookie.match(new RegExp(`(?:^|; *)${name}=([^;]*)`))?.[1], authorization?.replace(/^Bearer /, "")];
  if (offered.some((given) => matches(given, token))) return true;
  return refuse(
    response,
    401,
    "This dashboard needs its token. Open the link that reins printed, or run: reins doctor",
  );
}
