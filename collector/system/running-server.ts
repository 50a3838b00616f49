// Each running `reins serve` leaves its addresses in the data folder, for the other commands to find.

import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { uptime } from "node:os";
import { join } from "node:path";
import { number, object, parseJson, text } from "../../core/util/json";
import { entriesOf, readText, statsOf } from "./home";
import { isAlive } from "./processes";

export const DEFAULT_PORTS = { dashboard: 4747, proxy: 4748, otlp: 4318, grpc: 4317 };

export interface ServerAddresses {
  dashboard: string;
  proxy: string;
  otlp: string;
  /** Where its proxy sends requests that name no upstream. */
  upstream?: { origin?: string; digest?: string };
}

export const DEFAULT_ADDRESSES: ServerAddresses = {
  dashboard: `http://127.0.0.1:${DEFAULT_PORTS.dashboard}`,
  proxy: `http://127.0.0.1:${DEFAULT_PORTS.proxy}`,
  otlp: `http://127.0.0.1:${DEFAULT_PORTS.otlp}`,
};

const noticesIn = (home: string): string => join(home, "servers");

/** Returns a function that takes the notice down. */
export function announceServer(home: string, addresses: ServerAddresses): () => void {
  const path = join(noticesIn(home), String(process.pid));
  mkdirSync(noticesIn(home), { recursive: true, mode: 0o700 });
  writeFileSync(path, JSON.stringify({ since: Date.now(), ...addresses }), { mode: 0o600 });
  try {
    rmSync(bodyInlet(home), { recursive: true, force: true });
    symlinkSync(sharedBodyFolder(home), bodyInlet(home), "junction");
  } catch {
    // Another server has just made it, or the file system has no links. The transcripts have the requests too.
  }
  return () => forgetEndedServers(home, process.pid);
}

function notices(home: string): { path: string; since: number; addresses?: ServerAddresses }[] {
  const bootedAt = Date.now() - uptime() * 1000;
  return entriesOf(noticesIn(home)).map(({ name }) => {
    const path = join(noticesIn(home), name);
    const notice = object(parseJson(readText(path)));
    const [dashboard, proxy, otlp] = [text(notice.dashboard), text(notice.proxy), text(notice.otlp)];
    const { origin, digest } = object(notice.upstream);
    const since = number(notice.since) ?? 0;
    const upstream = { origin: text(origin), digest: text(digest) };
    const isRunning = dashboard && proxy && otlp && since > bootedAt && isAlive(Number(name));
    return { path, since, addresses: isRunning ? { dashboard, proxy, otlp, upstream } : undefined };
  });
}

/** The one that has run longest comes first. */
export function runningServers(home: string): ServerAddresses[] {
  return notices(home)
    .sort((a, b) => a.since - b.since)
    .flatMap(({ addresses }) => addresses ?? []);
}

export function runningServer(home: string): ServerAddresses | undefined {
  return runningServers(home)[0];
}

/** Takes down the notices of servers that were killed, and shuts the inlet if none is left. */
export function forgetEndedServers(home: string, ending?: number): void {
  if (ending) rmSync(join(noticesIn(home), String(ending)), { force: true });
  for (const { path, since, addresses } of notices(home)) if (since > 0 && !addresses) rmSync(path, { force: true });
  if (statsOf(bodyInlet(home))?.isDirectory() && !runningServer(home)) shutBodyInlet(home);
}

/** The folder from which servers take the raw bodies of clients that `reins env` has set up. */
export function sharedBodyFolder(home: string): string {
  return join(home, "otel-bodies");
}

/**
 * What those clients are told to write to: a link to that folder while a server runs, and otherwise a file. They
 * would fill the disk with bodies that nobody takes, and they make a folder that is missing.
 */
export function bodyInlet(home: string): string {
  return join(home, "otel-inlet");
}

export function shutBodyInlet(home: string): void {
  rmSync(bodyInlet(home), { recursive: true, force: true });
  writeFileSync(bodyInlet(home), "", { mode: 0o600 });
}
