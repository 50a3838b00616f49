// Which channels can be switched on without taking anything from the user's own set-up.
//
// Reins sets variables in the environment only, which every settings file beats. What it reads of those files decides
// which channels it tries, and never where anything is sent.

import type { Channel } from "../../../../core/model/channels";
import type { OtlpSignal } from "../../../../core/model/evidence";
import { object } from "../../../../core/util/json";
import { isOwnReceiver, LEFT_ALONE, type OwnExport, type OwnExports, relayTo } from "../../../clients/telemetry";
import { NETWORK_VARIABLE } from "../../../http/reach";
import type { Environment } from "../../../system/home";
import { effectiveEnvironment, isOn, type SettingsLayer } from ".";

export interface Plan {
  /** Reins' own variables, and those that the client will probably see. */
  env: Environment;
  clientEnv: Environment;
  exports: OwnExports;
  /** Why a channel cannot be used, whatever the address. */
  obstacles: Partial<Record<Channel, string>>;
  /** The settings file whose address beats the environment's. */
  addressedIn?: SettingsLayer;
  /** The client may well take an address from its settings. */
  mayPassProxy: boolean;
  /** The user limits where HTTP hooks may post to. */
  limitsHttpHooks: boolean;
}

const OTHER_PROVIDER = /^CLAUDE_CODE_USE_(BEDROCK|VERTEX|FOUNDRY|MANTLE|GATEWAY|ANTHROPIC_\w+)$/;
const TELEMETRY_ROUTE = /^(OTEL_EXPORTER_OTLP_|OTEL_\w+_EXPORTER$|CLAUDE_CODE_ENABLE_TELEMETRY$)/;

function ownExport(env: Environment, signal: OtlpSignal): OwnExport {
  const name = signal.toUpperCase();
  const setting = (key: string): string | undefined =>
    env[`OTEL_EXPORTER_OTLP_${name}_${key}`] || env[`OTEL_EXPORTER_OTLP_${key}`];
  const exporters = (env[`OTEL_${name}_EXPORTER`] ?? "").split(",").map((exporter) => exporter.trim());
  if (!isOn(env.CLAUDE_CODE_ENABLE_TELEMETRY) || exporters.every((exporter) => exporter === "" || exporter === "none"))
    return { to: "none" };
  const base = (env.OTEL_EXPORTER_OTLP_ENDPOINT || "http://localhost:4318").replace(/\/$/, "");
  const url = env[`OTEL_EXPORTER_OTLP_${name}_ENDPOINT`] || `${base}/v1/${signal}`;
  if (isOwnReceiver(env, url)) return { to: "none" };
  const isPlainHttp =
    exporters.includes("otlp") &&
    setting("PROTOCOL")?.startsWith("http/") &&
    !setting("CLIENT_KEY") &&
    !setting("CERTIFICATE");
  return isPlainHttp && !env.CLAUDE_CODE_CLIENT_CERT ? relayTo(url) : { to: "other" };
}

function setting(layers: SettingsLayer[], names: RegExp): (SettingsLayer & { name: string }) | undefined {
  const found = layers.flatMap((layer) =>
    Object.keys(object(layer.values.env)).flatMap((name) => (names.test(name) ? { ...layer, name } : [])),
  );
  return found.at(-1);
}

function wireObstacle(env: Environment, layers: SettingsLayer[]): string | undefined {
  const provider = Object.keys(env).find((name) => OTHER_PROVIDER.test(name) && isOn(env[name]));
  if (provider) return `${provider} is set, and that provider's requests cannot pass a proxy.`;
  if (env.CLAUDE_CODE_CLIENT_CERT)
    return "CLAUDE_CODE_CLIENT_CERT is set, and a client certificate cannot pass a proxy.";
  const network = setting(layers, NETWORK_VARIABLE) ?? setting(layers, /^CLAUDE_CODE_(CLIENT|CERT|PROXY)_/);
  return network && `${network.path} sets ${network.name}, so the client makes its own connections.`;
}

function hooksObstacle(layers: SettingsLayer[]): string | undefined {
  const switched = layers.findLast(({ values }) => values.disableAllHooks !== undefined);
  if (switched?.values.disableAllHooks === true) return `disableAllHooks is set in ${switched.path}.`;
  return layers.some(({ scope, values }) => scope === "managed" && values.allowManagedHooksOnly)
    ? "Managed settings allow only their own hooks."
    : undefined;
}

export function planChannels(env: Environment, layers: SettingsLayer[]): Plan {
  const clientEnv = effectiveEnvironment(env, layers);
  // The client takes no telemetry variables from a project.
  const telemetry = setting(
    layers.filter(({ scope }) => scope !== "project"),
    TELEMETRY_ROUTE,
  );
  const exportOf = (signal: OtlpSignal): OwnExport => (telemetry ? { to: "other" } : ownExport(env, signal));
  const exports = { logs: exportOf("logs"), traces: exportOf("traces"), metrics: exportOf("metrics") };
  const otel = telemetry ? `${telemetry.path} decides where telemetry goes.` : LEFT_ALONE;
  // What `reins env --json` put in the settings leads to `reins serve`.
  const goesToServer = telemetry && isOwnReceiver(clientEnv, clientEnv.OTEL_EXPORTER_OTLP_ENDPOINT);
  const addressedIn = setting(layers, /^ANTHROPIC_BASE_URL$/);
  return {
    env,
    clientEnv,
    exports,
    obstacles: {
      wire: wireObstacle(clientEnv, layers),
      otel: exports.logs.to === "other" && !goesToServer ? otel : undefined,
      hooks: hooksObstacle(layers),
    },
    addressedIn,
    mayPassProxy: addressedIn !== undefined || layers.some(({ isUnread }) => isUnread),
    limitsHttpHooks: layers.some(({ values }) => values.allowedHttpHookUrls !== undefined),
  };
}
