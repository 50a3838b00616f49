// The user's own telemetry, and whether Reins can stand in its way.

import type { OtlpSignal } from "../../core/model/evidence";
import { whyUnreachable } from "../http/reach";
import { hasCredentials, isHttpUrl } from "../http/upstream";
import type { Environment } from "../system/home";

export const RECORDED_SIGNALS: readonly OtlpSignal[] = ["logs", "traces"];

/** Where a signal goes without Reins: nowhere, to an OTLP/HTTP endpoint, or somewhere that Reins cannot relay to. */
export type OwnExport = { to: "none" } | { to: "http"; url: string } | { to: "other" };

/** The receiver would add a password in the address to anybody's export. */
export const relayTo = (url: string): OwnExport =>
  isHttpUrl(url) && !hasCredentials(url) ? { to: "http", url } : { to: "other" };

export const isOwnReceiver = ({ REINS_RECEIVER }: Environment, url = ""): boolean =>
  REINS_RECEIVER !== undefined && `${url}/`.startsWith(`${REINS_RECEIVER}/`);

/** Left by `reins env` or an outer run. */
export const OWN_BODY_FOLDER = /[\\/](otel-inlet|reins-run-\w+[\\/]bodies)$/;

export type OwnExports = Record<OtlpSignal, OwnExport>;

/** An endpoint that Reins cannot reach keeps its exports. */
export async function reachable(
  all: OwnExports,
  env: Environment,
): Promise<{ exports: OwnExports; obstacle?: string }> {
  const exports = { ...all };
  const check = async (signal: OtlpSignal): Promise<string | undefined> => {
    const own = all[signal];
    const obstacle = own.to === "http" ? await whyUnreachable(own.url, env) : undefined;
    if (obstacle) exports[signal] = { to: "other" };
    return obstacle;
  };
  return { exports, obstacle: (await Promise.all(RECORDED_SIGNALS.map(check))).find(Boolean) };
}

export const LEFT_ALONE = "Telemetry already goes somewhere that Reins cannot relay to, and is left alone.";
