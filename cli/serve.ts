import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import open from "open";
import { ANTHROPIC_API, upstreamIn } from "../collector/claude-code/plan";
import { configFolder, effectiveEnvironment, settingsLayers } from "../collector/claude-code/settings";
import { dashboardLink, dashboardToken } from "../collector/dashboard/access";
import { startDashboard } from "../collector/dashboard/start";
import { type Environment, reinsHome } from "../collector/home";
import { isLoopbackHost } from "../collector/http/loopback";
import { connectAsClient, displayUrl, parseHttpUrl } from "../collector/http/upstream";
import { type Service, startProxy } from "../collector/proxy";
import { startReceiver } from "../collector/receiver";
import { Recorder } from "../collector/recorder/recorder";
import {
  announceServer,
  DEFAULT_PORTS,
  runningServer,
  sharedBodyFolder,
  userBodyFolders,
} from "../collector/running-server";
import { errorMessage } from "../core/text";
import { openStore } from "../db/open";
import { type JsonOption, printJson, tell, UsageError } from "./terminal";

interface ServeOptions extends JsonOption {
  port: number;
  proxyPort: number;
  otlpPort?: number;
  upstream?: string;
  otelBodies?: string[];
  watch: boolean;
  open: boolean;
}

function chooseUpstream({ upstream, proxyPort }: ServeOptions, env: Environment): URL {
  const isOwnProxy = (url: URL): boolean => isLoopbackHost(url.host) && Number(url.port || 80) === proxyPort;
  if (upstream === undefined) {
    const url = parseHttpUrl(upstreamIn(env), "ANTHROPIC_BASE_URL");
    return isOwnProxy(url) ? new URL(ANTHROPIC_API) : url;
  }
  try {
    const url = parseHttpUrl(upstream, "--upstream");
    if (isOwnProxy(url)) throw new Error("--upstream is the proxy's own address.");
    return url;
  } catch (error) {
    throw new UsageError(errorMessage(error));
  }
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

export async function serve(options: ServeOptions): Promise<void> {
  const home = reinsHome();
  // One server fronts every project, so no project's own settings apply.
  const env = effectiveEnvironment(
    process.env,
    settingsLayers(configFolder(), home).filter(({ scope }) => scope !== "project"),
  );
  const upstream = chooseUpstream(options, env);
  openStore(home).$client.close();
  const token = dashboardToken(home);
  const running = runningServer(home);
  if (running && Number(new URL(running.dashboard).port) === options.port) {
    throw new Error(
      `Port ${options.port} is already in use: Reins is running at ${dashboardLink(running.dashboard, token)}`,
    );
  }

  const ownBodyFolder = sharedBodyFolder(home);
  mkdirSync(ownBodyFolder, { recursive: true, mode: 0o700 });
  const bodyFolders = [
    ownBodyFolder,
    ...userBodyFolders(env.OTEL_LOG_RAW_API_BODIES),
    ...(options.otelBodies ?? []),
  ].map((folder) => resolve(folder));
  const recorder = new Recorder(
    { home, configFolder: configFolder(), transcripts: options.watch ? "all" : "none", bodyFolders, ownBodyFolder },
    tell,
  );
  const stopped = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
  const cleanUps: (() => void)[] = [];
  const started = ({ url, close }: Service): string => {
    cleanUps.push(close);
    return url;
  };

  try {
    const proxyPort = { number: options.proxyPort, name: "proxy", flag: "--proxy-port" };
    const proxy = started(await startProxy(proxyPort, connectAsClient(env, upstream), recorder.record));
    const otlp = started(await startReceiverAt(options.otlpPort, recorder));
    const port = { number: options.port, name: "dashboard", flag: "--port" };
    const dashboard = started(await startDashboard({ home, port, preload: true }, "shown"));
    cleanUps.push(announceServer(home, { dashboard, proxy, otlp, upstream: displayUrl(upstream) }));

    const link = dashboardLink(dashboard, token);
    if (options.json) printJson({ dashboard: link, proxy, otlp });
    else {
      tell(`Dashboard  ${link}`);
      tell(`Proxy      ${proxy} → ${displayUrl(upstream)}`);
      tell(`Receiver   ${otlp}`);
      tell("Record a session with: reins run -- claude");
    }
    if (options.open)
      open(link).then(
        (browser) => browser.on("error", () => undefined),
        () => undefined,
      );
    await stopped;
  } finally {
    for (const cleanUp of cleanUps) cleanUp();
    await recorder.close();
  }
}
