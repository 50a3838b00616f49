// All the channels, switched on for one run of one command.

import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { maskSettings } from "../core/credentials";
import { mergeSettings, parseClientCommand } from "./claude-code/command-line";
import { type Plan, planChannels, RECORDED_SIGNALS } from "./claude-code/plan";
import { configFolder, settingsLayers } from "./claude-code/settings";
import { hooksFor, variablesFor } from "./claude-code/switches";
import type { Environment } from "./home";
import { connectAsClient, parseHttpUrl } from "./http/upstream";
import { startProxy } from "./proxy";
import { startReceiver, type Tees } from "./receiver";
import { Recorder } from "./recorder/recorder";
import { userBodyFolders } from "./running-server";

export interface Recording {
  run: string;
  /** The command and the environment to start it with. */
  command: string[];
  env: Environment;
  obstacles: Plan["obstacles"];
  /** Saves everything. Resolves to the sessions that were recorded, the latest first. */
  finish(): Promise<string[]>;
}

function teesOf({ exports, env }: Plan): Tees {
  const tees: Tees = {};
  for (const signal of RECORDED_SIGNALS) {
    const own = exports[signal];
    if (own.to === "http") tees[signal] = connectAsClient(env, parseHttpUrl(own.url, "The OTLP endpoint"));
  }
  return tees;
}

export async function startRecording(
  words: string[],
  { home, useProxy }: { home: string; useProxy: boolean },
  warn: (message: string) => void,
): Promise<Recording> {
  const env = { ...process.env };
  const client = parseClientCommand(words);
  const isLoaded = (source: string | undefined): boolean =>
    !source || (client?.settingSources?.includes(source) ?? true);
  const layers = settingsLayers(configFolder(), process.cwd(), client?.settings).filter(({ source }) =>
    isLoaded(source),
  );
  const plan = planChannels(env, layers);
  const upstream =
    useProxy && !plan.obstacles.wire
      ? connectAsClient(plan.env, parseHttpUrl(plan.upstream, "ANTHROPIC_BASE_URL"))
      : undefined;
  const tees = teesOf(plan);

  const folder = mkdtempSync(join(tmpdir(), "reins-run-"));
  const bodyFolder = join(folder, "bodies");
  mkdirSync(bodyFolder);
  const run = randomBytes(6).toString("hex");
  const own = client?.settings;
  const recorder = new Recorder(
    {
      home,
      run,
      configFolder: configFolder(),
      transcripts: "recorded",
      bodyFolders: [bodyFolder, ...userBodyFolders(plan.env.OTEL_LOG_RAW_API_BODIES)],
      ownBodyFolder: bodyFolder,
      flagSettings: own && { path: own.path, role: "settings", scope: "flag", text: maskSettings(own.text) },
    },
    warn,
  );
  const proxy = upstream && (await startProxy({ number: 0, name: "proxy" }, upstream, recorder.record));
  const receiver = await startReceiver({ number: 0, name: "receiver" }, recorder.record, tees);

  // The variables go in the settings as well as the environment, because the user's settings would beat the latter.
  const variables = variablesFor(plan, { proxy: proxy?.url, receiver: receiver.url, bodyFolder, relaysExports: true });
  const hooks = hooksFor(receiver.url, plan.limitsHttpHooks ? "command" : "http");
  const settings = join(folder, "settings.json");
  writeFileSync(settings, JSON.stringify(mergeSettings(own, variables, hooks)), { mode: 0o600 });

  return {
    run,
    command: client ? [...client.launcher, "--settings", settings, ...client.args] : words,
    env: { ...env, ...variables, REINS_SETTINGS: settings },
    obstacles: plan.obstacles,
    async finish() {
      // The client's last requests may be in the sockets still.
      await new Promise((resolve) => setTimeout(resolve, 20));
      proxy?.close();
      receiver.close();
      const sessions = await recorder.close();
      rmSync(folder, { recursive: true, force: true });
      return sessions;
    },
  };
}
