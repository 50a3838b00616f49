// Starts a program that Reins does not know, with the variables that the providers' SDKs and OpenTelemetry read.

import { join } from "node:path";
import { parseEnv } from "node:util";
import type { OtlpSignal } from "../core/evidence";
import { launchBy } from "./claude-code/launch";
import { type OwnExport, type Plan, planChannels, RECORDED_SIGNALS } from "./claude-code/plan";
import { configFolder, settingsLayers } from "./claude-code/settings";
import { type Environment, readText } from "./home";
import { isHttpUrl } from "./http/upstream";
import type { Launch } from "./launch";
import { PROVIDERS, providerUpstreams } from "./providers";
import { routeTo } from "./proxy";

const ENDPOINT = "OTEL_EXPORTER_OTLP_ENDPOINT";

/** The environment beats a program's `.env`, so to set what that sets would send its traffic somewhere else. */
function namesInDotEnv(env: Environment, project: string): string[] {
  const names = [".env", ".env.local"].flatMap((file) => Object.keys(parseEnv(readText(join(project, file)) ?? "")));
  return names.filter((name) => !env[name]);
}

/** Unlike Claude Code, an SDK exports as soon as it has an endpoint. Some speak gRPC unless told otherwise. */
function ownExport(env: Environment, signal: OtlpSignal): OwnExport {
  const name = signal.toUpperCase();
  const setting = (key: string): string | undefined =>
    env[`OTEL_EXPORTER_OTLP_${name}_${key}`] || env[`OTEL_EXPORTER_OTLP_${key}`];
  const exporter = env[`OTEL_${name}_EXPORTER`]?.trim();
  const base = env[ENDPOINT] && `${env[ENDPOINT].replace(/\/$/, "")}/v1/${signal}`;
  const url = env[`OTEL_EXPORTER_OTLP_${name}_ENDPOINT`] || base;
  if (exporter === "none" || (env.REINS_RECEIVER && url?.startsWith(`${env.REINS_RECEIVER}/`))) return { to: "none" };
  if (exporter && exporter !== "otlp") return { to: "other" };
  if (!url) return { to: "none" };
  const isHttp =
    setting("PROTOCOL")?.startsWith("http/") ?? (url !== base ? url.includes("/v1/") : /:4318\b/.test(url));
  return isHttp && !setting("CLIENT_KEY") && !setting("CERTIFICATE") && URL.canParse(url)
    ? { to: "http", url }
    : { to: "other" };
}

function planFor(env: Environment, project: string, leftAlone: string[]): Plan {
  const plan = planChannels(env, settingsLayers(configFolder(), project));
  const hasOwnEndpoint = leftAlone.some((name) => /^OTEL_EXPORTER_OTLP_(\w+_)?ENDPOINT$/.test(name));
  const exports = { ...plan.exports };
  for (const signal of [...RECORDED_SIGNALS, "metrics"] as const)
    if (exports[signal].to === "none") exports[signal] = hasOwnEndpoint ? { to: "other" } : ownExport(env, signal);
  const otel =
    exports.traces.to === "other"
      ? "Telemetry already goes somewhere that Reins cannot relay to, and is left alone."
      : undefined;
  const wire = leftAlone.includes("ANTHROPIC_BASE_URL")
    ? ".env sets ANTHROPIC_BASE_URL. Export it to have it recorded."
    : undefined;
  return {
    ...plan,
    exports,
    obstacles: { ...plan.obstacles, otel: plan.obstacles.otel ?? otel, wire: plan.obstacles.wire ?? wire },
  };
}

function telemetryVariables({ exports }: Plan, receiver: string): Record<string, string> {
  const taken = RECORDED_SIGNALS.filter((signal) => exports[signal].to === "none");
  // Not every SDK can write JSON.
  const protocols = taken.map((signal) => [`OTEL_EXPORTER_OTLP_${signal.toUpperCase()}_PROTOCOL`, "http/protobuf"]);
  const isAllOurs = Object.values(exports).every(({ to }) => to === "none");
  return { ...Object.fromEntries(protocols), ...(isAllOurs && { [ENDPOINT]: receiver }) };
}

export function launchAnyProgram(words: string[], env: Environment, project: string): Launch {
  const leftAlone = namesInDotEnv(env, project);
  const plan = planFor(env, project, leftAlone);
  const launch = launchBy(plan, words);
  const inDotEnv = PROVIDERS.flatMap(({ variables }) => variables).filter((name) => leftAlone.includes(name));
  // OpenAI's client for Azure refuses to start if it finds a base URL beside its endpoint.
  const isAzure = !env.OPENAI_BASE_URL && (env.AZURE_OPENAI_ENDPOINT || leftAlone.includes("AZURE_OPENAI_ENDPOINT"));
  const upstreams = providerUpstreams(env);
  const fronted = PROVIDERS.filter(
    ({ name, variables }) =>
      !variables.some((variable) => inDotEnv.includes(variable)) &&
      !(name === "openai" && isAzure) &&
      isHttpUrl(upstreams[name]),
  );
  const unrecorded =
    inDotEnv.length > 0 ? `.env sets ${inDotEnv.join(" and ")}. Export that to have it recorded.` : undefined;
  return {
    ...launch,
    needs: { ...launch.needs, upstreams: Object.fromEntries(fronted.map(({ name }) => [name, upstreams[name] ?? ""])) },
    obstacles: { ...launch.obstacles, wire: launch.obstacles.wire ?? unrecorded },
    start(addresses) {
      const { proxy, receiver } = addresses;
      const started = launch.start(addresses);
      const bases = fronted.flatMap(({ name, variables: [standard, ...others] }) =>
        proxy
          ? [standard, ...others.filter((other) => env[other])].map((variable) => [variable, routeTo(proxy, name)])
          : [],
      );
      return {
        ...started,
        variables: { ...started.variables, ...Object.fromEntries(bases), ...telemetryVariables(plan, receiver) },
      };
    },
  };
}
