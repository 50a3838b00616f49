// Which channels can be switched on without taking anything from the user's own set-up.

import type { OtlpSignal } from "../../core/evidence";
import type { Channel } from "../../core/vocabulary";
import type { Environment } from "../home";
import { effectiveEnvironment, isOn, SERVER_MANAGED, type SettingsLayer } from "./settings";

export const ANTHROPIC_API = "https://api.anthropic.com";
export const RECORDED_SIGNALS: readonly OtlpSignal[] = ["logs", "traces"];

/** Where a signal goes without Reins: nowhere, to an OTLP/HTTP endpoint, or somewhere that Reins cannot relay to. */
export type OwnExport = { to: "none" } | { to: "http"; url: string } | { to: "other" };

export interface Plan {
  /** The variables that the client would see without Reins. */
  env: Environment;
  /** Where its requests would go. */
  upstream: string;
  exports: Record<OtlpSignal, OwnExport>;
  /** Why a channel cannot be used. */
  obstacles: Partial<Record<Channel, string>>;
  /** The user limits where HTTP hooks may post to. */
  limitsHttpHooks: boolean;
}

/** Reins' own address in the environment, left by `reins env` or an outer run, stands for the upstream behind it. */
export function upstreamIn(env: Environment): string {
  const base = env.ANTHROPIC_BASE_URL?.trim();
  return (base && base === env.REINS_PROXY ? env.REINS_UPSTREAM : base) || ANTHROPIC_API;
}

function ownExport(env: Environment, signal: OtlpSignal): OwnExport {
  const name = signal.toUpperCase();
  const setting = (key: string): string | undefined =>
    env[`OTEL_EXPORTER_OTLP_${name}_${key}`] || env[`OTEL_EXPORTER_OTLP_${key}`];
  const exporters = (env[`OTEL_${name}_EXPORTER`] ?? "").split(",").map((exporter) => exporter.trim());
  if (!isOn(env.CLAUDE_CODE_ENABLE_TELEMETRY) || exporters.every((exporter) => exporter === "" || exporter === "none"))
    return { to: "none" };
  const base = (env.OTEL_EXPORTER_OTLP_ENDPOINT || "http://localhost:4318").replace(/\/$/, "");
  const url = env[`OTEL_EXPORTER_OTLP_${name}_ENDPOINT`] || `${base}/v1/${signal}`;
  if (env.REINS_RECEIVER && url.startsWith(`${env.REINS_RECEIVER}/`)) return { to: "none" };
  const isPlainHttp =
    exporters.includes("otlp") &&
    setting("PROTOCOL")?.startsWith("http/") &&
    !setting("CLIENT_KEY") &&
    !setting("CERTIFICATE");
  return isPlainHttp && !env.CLAUDE_CODE_CLIENT_CERT && URL.canParse(url) ? { to: "http", url } : { to: "other" };
}

function wireObstacle(env: Environment, managed: Environment, layers: SettingsLayer[]): string | undefined {
  if (
    upstreamIn(env) === ANTHROPIC_API &&
    layers.some(({ path, values }) => path.endsWith(SERVER_MANAGED) && Object.keys(values).length > 0)
  ) {
    return "Your organisation manages settings on Anthropic's servers, and behind a proxy the client would not fetch them.";
  }
  const provider = Object.keys(env).find(
    (name) => /^CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|ANTHROPIC_AWS)$/.test(name) && isOn(env[name]),
  );
  if (provider) return `${provider} is set, and that provider's requests cannot pass a proxy.`;
  if (env.CLAUDE_CODE_CLIENT_CERT)
    return "CLAUDE_CODE_CLIENT_CERT is set, and a client certificate cannot pass a proxy.";
  return managed.ANTHROPIC_BASE_URL ? "Managed settings fix ANTHROPIC_BASE_URL." : undefined;
}

function hooksObstacle(layers: SettingsLayer[]): string | undefined {
  const switched = layers.findLast(({ values }) => values.disableAllHooks !== undefined);
  if (switched?.values.disableAllHooks === true) return `disableAllHooks is set in ${switched.path}.`;
  return layers.some(({ scope, values }) => scope === "managed" && values.allowManagedHooksOnly)
    ? "Managed settings allow only their own hooks."
    : undefined;
}

export function planChannels(processEnv: Environment, layers: SettingsLayer[]): Plan {
  const env = effectiveEnvironment(processEnv, layers);
  const managed = effectiveEnvironment(
    {},
    layers.filter(({ scope }) => scope === "managed"),
  );
  const exports = {
    logs: ownExport(env, "logs"),
    traces: ownExport(env, "traces"),
    metrics: ownExport(env, "metrics"),
  };
  const isManaged = Object.keys(managed).some((name) =>
    /^OTEL_EXPORTER_OTLP_|^CLAUDE_CODE_ENABLE_TELEMETRY/.test(name),
  );
  if (isManaged) for (const signal of RECORDED_SIGNALS) exports[signal] = { to: "other" };
  const otel = isManaged
    ? "Managed settings decide where telemetry goes."
    : "Telemetry already goes to an exporter that is not plain OTLP/HTTP, and is left alone.";
  return {
    env,
    upstream: upstreamIn(env),
    exports,
    obstacles: {
      wire: wireObstacle(env, managed, layers),
      otel: exports.logs.to === "other" ? otel : undefined,
      hooks: hooksObstacle(layers),
    },
    limitsHttpHooks: layers.some(({ values }) => values.allowedHttpHookUrls !== undefined),
  };
}
