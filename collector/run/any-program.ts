// Starts a program that Reins does not know, with the variables that the providers' SDKs and OpenTelemetry read.

import { dirname, join } from "node:path";
import { parseEnv } from "node:util";
import type { OtlpSignal } from "../../core/model/evidence";
import { attempt } from "../../core/util/attempt";
import { firstOf } from "../../core/util/collections";
import type { Client } from "../clients/client";
import { front } from "../clients/fronting";
import type { Invocation, Launch, Wire } from "../clients/launch";
import { ANTHROPIC, addressIn, PROVIDERS } from "../clients/providers";
import {
  isOwnReceiver,
  LEFT_ALONE,
  type OwnExport,
  type OwnExports,
  RECORDED_SIGNALS,
  relayTo,
} from "../clients/telemetry";
import { CLIENTS, firstClientWith } from "../harnesses";
import { NETWORK_VARIABLE } from "../http/reach";
import { THIS_DISK } from "../system/disk";
import { type Environment, readText } from "../system/home";

const ENDPOINT = "OTEL_EXPORTER_OTLP_ENDPOINT";
const NAMES = PROVIDERS.map(({ name }) => name).join(", ");
const NO_ADDRESS = `Reins cannot know where this program's requests go. Export its base URL, or add --upstream with one of ${NAMES}, or NAME=URL.`;

const UNNAMED = "--upstream URL sets ANTHROPIC_BASE_URL only. For another provider, give its name, as in openai=URL.";

interface NamedWire extends Wire {
  variable: string;
  /** Its name at the proxy. */
  route: string;
}

/** The names that the program may yet load. Loaders look in the folders above, too. */
function namesInDotEnv(folder: string): string[] {
  const names = [".env", ".env.local"].flatMap((file) => Object.keys(parseEnv(readText(join(folder, file)) ?? "")));
  return dirname(folder) === folder ? names : [...names, ...namesInDotEnv(dirname(folder))];
}

/** An SDK exports as soon as it has an endpoint. Some speak gRPC unless told otherwise. */
function ownExport(env: Environment, signal: OtlpSignal): OwnExport {
  const name = signal.toUpperCase();
  const setting = (key: string): string | undefined =>
    env[`OTEL_EXPORTER_OTLP_${name}_${key}`] || env[`OTEL_EXPORTER_OTLP_${key}`];
  const exporter = env[`OTEL_${name}_EXPORTER`]?.trim();
  const base = env[ENDPOINT] && `${env[ENDPOINT].replace(/\/$/, "")}/v1/${signal}`;
  const url = env[`OTEL_EXPORTER_OTLP_${name}_ENDPOINT`] || base;
  if (exporter === "none" || isOwnReceiver(env, url)) return { to: "none" };
  if (exporter && exporter !== "otlp") return { to: "other" };
  if (!url) return { to: "none" };
  const isHttp =
    setting("PROTOCOL")?.startsWith("http/") ?? (url !== base ? url.includes("/v1/") : /:4318\b/.test(url));
  return isHttp && !setting("CLIENT_KEY") && !setting("CERTIFICATE") ? relayTo(url) : { to: "other" };
}

function ownExports(env: Environment, loaded: string[]): OwnExports {
  const hasOwnEndpoint = loaded.some((name) => /^OTEL_EXPORTER_OTLP_(\w+_)?ENDPOINT$/.test(name));
  const exportOf = (signal: OtlpSignal): OwnExport => (hasOwnEndpoint ? { to: "other" } : ownExport(env, signal));
  return { logs: exportOf("logs"), traces: exportOf("traces"), metrics: exportOf("metrics") };
}

/** `all` takes in the exports of a client that the program may start. */
function telemetryVariables(all: OwnExports, own: OwnExports, receiver: string): Record<string, string> {
  const isAllOurs = Object.values(own).every(({ to }) => to === "none");
  // Not every SDK can write JSON. A client's settings beat the general names, so those are always safe to set.
  const general = isAllOurs && { [ENDPOINT]: receiver, OTEL_EXPORTER_OTLP_PROTOCOL: "http/protobuf" };
  const particular = RECORDED_SIGNALS.filter((signal) => all[signal].to === "none").flatMap((signal) => [
    [`OTEL_EXPORTER_OTLP_${signal.toUpperCase()}_ENDPOINT`, `${receiver}/v1/${signal}`],
    [`OTEL_EXPORTER_OTLP_${signal.toUpperCase()}_PROTOCOL`, "http/protobuf"],
  ]);
  return { ...general, ...Object.fromEntries(particular) };
}

/** Each variable that is set leads to its own value. One that is not stays unset, or it would beat the program's `.env`. */
function wiresOf(invocation: Invocation, obstacleFor: (provider: string) => string | undefined): Promise<NamedWire>[] {
  const { env, chosen } = invocation;
  const unknown = [...chosen.keys()].find((name) => name && !PROVIDERS.some((provider) => provider.name === name));
  if (unknown) throw new Error(`--upstream knows ${NAMES}, but not "${unknown}".`);
  return PROVIDERS.flatMap(({ name, variables }) => {
    const choice = chosen.get(name) ?? (name === ANTHROPIC.name ? chosen.get("") : undefined);
    return variables.flatMap((variable, index) => {
      const exported = addressIn(env, variable);
      const address = index === 0 || exported ? (choice ?? exported) : undefined;
      const known = { variable, route: index === 0 ? name : `${name}-${index}`, isChosen: choice !== undefined };
      return address ? front(address, invocation, obstacleFor(name)).then((wire) => ({ ...wire, ...known })) : [];
    });
  });
}

async function launchAnyProgram(invocation: Invocation): Promise<Launch> {
  const loaded = namesInDotEnv(invocation.project).filter((name) => !invocation.env[name]);
  const own = ownExports(invocation.env, loaded);
  const sdk = await firstClientWith("sdk")(invocation, own);
  const network = loaded.find((name) => NETWORK_VARIABLE.test(name));
  const obstacleFor = (provider: string): string | undefined => {
    if (network) return `.env sets ${network}, so the program makes its own connections.`;
    return provider === ANTHROPIC.name ? sdk.obstacle : undefined;
  };
  const wires = await Promise.all(wiresOf(invocation, obstacleFor));
  const anthropic = wires.find(({ route }) => route === ANTHROPIC.name);
  const others = wires.filter((wire) => wire !== anthropic && (wire.upstream || wire.isChosen));
  const launch = sdk.launch(anthropic);
  const upstreams = others.flatMap(({ route, upstream }) => (upstream ? [[route, upstream]] : []));
  const reasons = wires.flatMap(({ variable, obstacle }) => (obstacle ? `For ${variable}: ${obstacle}` : [])).join(" ");
  const isPartlyOn = reasons !== "" && wires.some(({ upstream }) => upstream);
  const obstacle = wires.length === 0 ? NO_ADDRESS : (!isPartlyOn && reasons) || undefined;
  const basesVia = (proxies: Record<string, string>): Record<string, string> =>
    Object.fromEntries(others.map(({ variable, route, addressVia }) => [variable, addressVia(proxies[route])]));
  return {
    ...launch,
    needs: {
      ...launch.needs,
      upstreams: { ...launch.needs.upstreams, ...Object.fromEntries(upstreams) },
      startedIn: invocation.project,
    },
    notice: [isPartlyOn && `Some requests do not pass the proxy. ${reasons}`, invocation.chosen.has("") && UNNAMED]
      .filter(Boolean)
      .join(" "),
    obstacles: {
      ...launch.obstacles,
      otel: launch.obstacles.otel ?? (own.traces.to === "other" ? LEFT_ALONE : undefined),
      wire: invocation.useProxy ? obstacle : undefined,
    },
    start(addresses) {
      const started = launch.start(addresses);
      const telemetry = telemetryVariables(sdk.exports, own, addresses.receiver);
      return { ...started, variables: { ...started.variables, ...basesVia(addresses.proxies), ...telemetry } };
    },
    redirect(folder) {
      const started = launch.redirect(folder);
      return { ...started, variables: { ...started.variables, ...basesVia({}) } };
    },
  };
}

export function launchOf(invocation: Invocation): Promise<Launch> {
  const known = firstOf(CLIENTS, (client) => client.launch?.(invocation)?.then((launch) => ({ client, launch })));
  return known?.then((own) => withFirstFiles(own.launch, own.client, invocation)) ?? launchAnyProgram(invocation);
}

function withFirstFiles(launch: Launch, { name, harnessFiles }: Client, { project }: Invocation): Launch {
  const at = Date.now();
  const files = attempt(() => harnessFiles?.(THIS_DISK, project, []));
  return files ? { ...launch, needs: { ...launch.needs, firstFiles: { harness: name, project, at, files } } } : launch;
}
