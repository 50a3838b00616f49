import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { shareUpstreams } from "../../collector/actions/prove/destination";
import { dashboardLink, dashboardToken } from "../../collector/dashboard/access";
import { startDashboard } from "../../collector/dashboard/start";
import type { BackendOptions } from "../../collector/export/backend";
import { firstClientWith } from "../../collector/harnesses";
import { byName, isPlainPath, routeTo } from "../../collector/http/routes";
import { addressDigest, connectEach, displayUrl } from "../../collector/http/upstream";
import { type Service, startProxy } from "../../collector/proxy";
import { maskQuery } from "../../collector/proxy/headers";
import { startReceiver } from "../../collector/receiver";
import { Recorder } from "../../collector/recorder/recorder";
import { reinsHome } from "../../collector/system/home";
import {
  announceServer,
  bodyInlet,
  DEFAULT_PORTS,
  runningServers,
  sharedBodyFolder,
} from "../../collector/system/running-server";
import { MASK } from "../../core/util/masked-text";
import { errorMessage } from "../../core/util/text";
import { openStore } from "../../db/store/open";
import { chooseBackend, refuseOwnAddress } from "../input/backend";
import { chooseUpstreams, parseUpstreams } from "../input/upstreams";
import { openBrowser } from "../output/browser";
import { type JsonOption, printJson, tell, UsageError } from "../output/terminal";

interface ServeOptions extends JsonOption, BackendOptions {
  port: number;
  proxyPort: number;
  otlpPort?: number;
  grpcPort?: number;
  upstream?: string[];
  forward?: string;
  otelBodies?: string[];
  watch: boolean;
  open: boolean;
}

const NO_USUAL = "nowhere, as your environment and your settings name different addresses. Choose with --upstream.";

/** Anybody on this machine can reach the proxy, so the agent has to send its own password. */
function withoutSecrets(url: URL): URL {
  const plain = new URL(displayUrl(url));
  const pairs = maskQuery(url.search).slice(1).split("&");
  plain.search = pairs.filter((pair) => pair.includes("=") && !pair.endsWith(MASK)).join("&");
  if (!isPlainPath(url))
    tell(
      `The path after ${url.origin} may hold a key, so the proxy does not add it. End the agent's base URL with it.`,
    );
  else if (plain.href !== url.href)
    tell(
      `The proxy adds no password or key to requests for ${url.origin}. Keep it in the agent's base URL, as reins env --proxy does.`,
    );
  return plain;
}

/** Another collector may have the standard OTLP port, which should keep nobody from seeing their sessions. */
async function startReceiverAt(chosen: number | undefined, recorder: Recorder): Promise<Service> {
  const start = (number: number): Promise<Service> =>
    startReceiver({ number, name: "receiver", flag: "--otlp-port" }, recorder.record);
  if (chosen !== undefined) return start(chosen);
  return start(DEFAULT_PORTS.otlp).catch((error) => {
    tell(`${errorMessage(error)} Taking a free port for now.`);
    return start(0);
  });
}

/** The receiver takes gRPC on its own port too. This one is for exporters that were told no address. */
async function startGrpcAt({ grpcPort, otlpPort }: ServeOptions, recorder: Recorder): Promise<Service | undefined> {
  const number = grpcPort ?? (otlpPort === undefined ? DEFAULT_PORTS.grpc : undefined);
  if (number === undefined) return undefined;
  return startReceiver({ number, name: "gRPC receiver", flag: "--grpc-port" }, recorder.record).catch((error) => {
    tell(`${errorMessage(error)} The receiver's own port takes gRPC too.`);
    return undefined;
  });
}

export async function serve(options: ServeOptions): Promise<void> {
  const home = reinsHome();
  // One server fronts every project, so no project's own settings apply.
  const settings = firstClientWith("settings");
  const env = settings.environment(process.env);
  for (const [name, value] of Object.entries(env)) if (/^(https?|all|no)_proxy$/i.test(name)) process.env[name] = value;
  const upstreams = chooseUpstreams(options.upstream, options.proxyPort, process.env, env);
  const upstream = upstreams.usual && withoutSecrets(upstreams.usual);
  const named = Object.fromEntries(
    Object.entries(upstreams.named).map(([name, address]) => [name, withoutSecrets(new URL(address)).href]),
  );
  shareUpstreams(parseUpstreams(options.upstream));
  const backend = options.forward === undefined ? undefined : chooseBackend(options.forward, "--forward", options);
  if (!backend && (options.content || options.header || options.protocol))
    throw new UsageError("--content, --header and --protocol go with --forward.");
  const startedAt = Date.now();
  openStore(home).$client.close();
  const token = dashboardToken(home);
  const running = runningServers(home).find(({ dashboard }) => Number(new URL(dashboard).port) === options.port);
  if (running) {
    throw new Error(
      `Port ${options.port} is already in use: Reins is running at ${dashboardLink(running.dashboard, token)}`,
    );
  }

  const ownBodyFolder = sharedBodyFolder(home);
  mkdirSync(ownBodyFolder, { recursive: true, mode: 0o700 });
  const bodyFolders = [ownBodyFolder, bodyInlet(home), ...settings.bodyFolders(env), ...(options.otelBodies ?? [])].map(
    (folder) => resolve(folder),
  );
  const recorder = new Recorder(
    { home, transcripts: options.watch ? "all" : "none", bodyFolders, ownBodyFolder },
    tell,
  );
  const stopped = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
  const cleanUps: (() => void)[] = [];
  let stopForwarding: (() => Promise<void>) | undefined;
  const started = ({ url, close }: Service): string => {
    cleanUps.push(close);
    return url;
  };

  try {
    const proxyPort = { number: options.proxyPort, name: "proxy", flag: "--proxy-port" };
    const connections = connectEach(env, { ...(upstream && { "": upstream.href }), ...named });
    const proxy = started(await startProxy(proxyPort, byName(connections), recorder.record, recorder.expect));
    cleanUps.push(...[...connections.values()].map(({ close }) => close));
    const otlp = started(await startReceiverAt(options.otlpPort, recorder));
    const second = await startGrpcAt(options, recorder);
    const grpc = second ? started(second) : otlp;
    const port = { number: options.port, name: "dashboard", flag: "--port" };
    // A script that starts the server may never ask for a page.
    const preload = options.open || !options.json;
    const dashboard = started(await startDashboard({ home, port, preload }, "shown"));
    if (backend) {
      await refuseOwnAddress(backend, "--forward", [otlp, grpc, proxy, dashboard]);
      stopForwarding = (await import("../../collector/export/start")).startForwarding(home, backend, startedAt, tell);
    }
    const leadsTo = upstream && { origin: upstream.origin, digest: addressDigest(upstream) };
    cleanUps.push(announceServer(home, { dashboard, proxy, otlp, upstream: leadsTo }));

    const link = dashboardLink(dashboard, token);
    if (options.json) printJson({ dashboard: link, proxy, otlp, grpc });
    else {
      tell(`Dashboard  ${link}`);
      tell(`Proxy      ${proxy} → ${upstream ? displayUrl(upstream) : NO_USUAL}`);
      for (const [name, url] of Object.entries(named))
        tell(`           ${routeTo(proxy, name)} → ${displayUrl(new URL(url))}`);
      tell(`Receiver   ${otlp}${second ? `, gRPC also ${grpc}` : ""}`);
      if (backend)
        tell(`Forwarding ${displayUrl(new URL(backend.url))}, ${backend.withContent ? "with" : "without"} content`);
      tell("Record a session with: reins run -- claude");
    }
    if (options.open) openBrowser(link);
    await stopped;
  } finally {
    for (const cleanUp of cleanUps) cleanUp();
    await recorder.close();
    await stopForwarding?.();
  }
}
