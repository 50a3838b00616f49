// A running `reins serve` leaves its addresses in the data folder, for the other commands to find.

import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { number, object, parseJson, text } from "../core/json";
import { readText } from "./home";

export const DEFAULT_PORTS = { dashboard: 4747, proxy: 4748, otlp: 4318, grpc: 4317 };

export interface ServerAddresses {
  dashboard: string;
  proxy: string;
  otlp: string;
  upstream?: string;
}

export const DEFAULT_ADDRESSES: ServerAddresses = {
  dashboard: `http://127.0.0.1:${DEFAULT_PORTS.dashboard}`,
  proxy: `http://127.0.0.1:${DEFAULT_PORTS.proxy}`,
  otlp: `http://127.0.0.1:${DEFAULT_PORTS.otlp}`,
};

const noticePath = (home: string): string => join(home, "serve.json");

/** Returns a function that takes the notice down. */
export function announceServer(home: string, addresses: ServerAddresses): () => void {
  const notice = JSON.stringify({ pid: process.pid, ...addresses });
  writeFileSync(noticePath(home), notice, { mode: 0o600 });
  return () => {
    if (readText(noticePath(home)) === notice) rmSync(noticePath(home), { force: true });
  };
}

export function isAlive(pid: number | undefined): boolean {
  try {
    return pid !== undefined && process.kill(pid, 0);
  } catch {
    return false;
  }
}

export function runningServer(home: string): ServerAddresses | undefined {
  const notice = object(parseJson(readText(noticePath(home))));
  const [dashboard, proxy, otlp] = [text(notice.dashboard), text(notice.proxy), text(notice.otlp)];
  return dashboard && proxy && otlp && isAlive(number(notice.pid))
    ? { dashboard, proxy, otlp, upstream: text(notice.upstream) }
    : undefined;
}

/** The folder in which clients set up by `reins env` leave raw bodies for the server. */
export function sharedBodyFolder(home: string): string {
  return join(home, "otel-bodies");
}

/** The folder that the user has told the client to write raw bodies to. */
export function userBodyFolders(rawBodies: string | undefined): string[] {
  return rawBodies?.startsWith("file:") ? [rawBodies.slice("file:".length)] : [];
}
