// All the channels, switched on for one run of one command.

import { fork } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { COMMAND_LINE } from "../core/claude-code/permissions";
import { maskSettings } from "../core/credentials";
import type { HarnessFile } from "../core/evidence";
import { hasBackgroundJob } from "./claude-code/background";
import { type ClientCommand, mergeSettings, parseClientCommand } from "./claude-code/command-line";
import { type Plan, planChannels } from "./claude-code/plan";
import { configFolder, settingsLayers } from "./claude-code/settings";
import { hooksFor, variablesFor } from "./claude-code/switches";
import type { Environment } from "./home";
import { bodyFolderIn, openChannels, type RunChannels, type RunSetup } from "./run-channels";

export interface Recording {
  run: string;
  /** The command and the environment to start it with. */
  command: string[];
  env: Environment;
  obstacles: Plan["obstacles"];
  /** Why the guard, if asked for, cannot reach the agent. */
  guardObstacle?: string;
  /** Saves everything. Resolves to the sessions that were recorded, the latest first. */
  finish(): Promise<string[]>;
}

interface RecordingOptions {
  home: string;
  useProxy: boolean;
  isGuarded: boolean;
  /** The folder in which the command will be started. */
  project?: string;
}

export interface Handover {
  setup: RunSetup;
  /** The run's settings file, and what it is to hold once nobody records. */
  settings: { path: string; withoutReins: string };
}

/** The client's last requests may be in the sockets still. */
const DRAIN_MS = 20;

async function handOver(channels: RunChannels, { setup, settings }: Handover): Promise<string[]> {
  const keeper = fork(fileURLToPath(new URL("keeper.js", import.meta.url)), {
    detached: true,
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  await once(keeper, "message");
  const saving = channels.close();
  const portOf = (url: string): number => Number(new URL(url).port);
  const ports = {
    proxy: channels.proxy === undefined ? undefined : portOf(channels.proxy),
    receiver: portOf(channels.receiver),
  };
  keeper.send({ setup: { ...setup, ports }, settings } satisfies Handover);
  await once(keeper, "disconnect");
  return saving;
}

function flagSettingsOf(client: ClientCommand | undefined): HarnessFile[] {
  const { settings, permissions } = client ?? {};
  const flags = permissions && { path: COMMAND_LINE, text: JSON.stringify({ permissions }, null, 2) };
  return [settings ?? [], flags ?? []]
    .flat()
    .map(({ path, text }) => ({ path, role: "settings", scope: "flag", text: maskSettings(text) }));
}

export async function startRecording(
  words: string[],
  { home, useProxy, isGuarded, project = process.cwd() }: RecordingOptions,
  warn: (message: string) => void,
): Promise<Recording> {
  const env = { ...process.env };
  const client = parseClientCommand(words);
  const own = client?.settings;
  const isLoaded = (source: string | undefined): boolean =>
    !source || (client?.settingSources?.includes(source) ?? true);
  const layers = settingsLayers(configFolder(), project, own);
  const plan = planChannels(
    env,
    layers.filter(({ source }) => isLoaded(source)),
  );
  const folder = mkdtempSync(join(tmpdir(), "reins-run-"));
  mkdirSync(bodyFolderIn(folder));
  const setup: RunSetup = {
    home,
    run: randomBytes(6).toString("hex"),
    folder,
    plan,
    flagSettings: flagSettingsOf(client),
    unloadedSettings: layers.filter(({ source }) => !isLoaded(source)).map(({ path }) => path),
    isGuarded,
    ports: { proxy: useProxy && !plan.obstacles.wire ? 0 : undefined, receiver: 0 },
  };
  const channels = await openChannels(setup, warn).catch((error) => {
    rmSync(folder, { recursive: true });
    throw error;
  });

  // The variables go in the settings as well as the environment, because the user's settings would beat the latter.
  const variables = variablesFor(plan, { ...channels, bodyFolder: bodyFolderIn(folder), relaysExports: true });
  const hooks = hooksFor(channels.receiver, plan.limitsHttpHooks ? "command" : "http");
  const path = join(folder, "settings.json");
  writeFileSync(path, JSON.stringify(mergeSettings(own, variables, hooks)), { mode: 0o600 });

  return {
    run: setup.run,
    command: client ? [...client.launcher, "--settings", path, ...client.args] : words,
    env: { ...env, ...variables, REINS_SETTINGS: path },
    obstacles: plan.obstacles,
    guardObstacle: isGuarded
      ? (plan.obstacles.hooks ?? (plan.limitsHttpHooks ? "Your settings limit HTTP hooks." : undefined))
      : undefined,
    async finish() {
      await sleep(DRAIN_MS);
      if (hasBackgroundJob(folder)) {
        warn("The session goes on in the background, and so does its recording.");
        const undone = Object.fromEntries(Object.keys(variables).map((name) => [name, plan.env[name] ?? ""]));
        return handOver(channels, {
          setup,
          settings: { path, withoutReins: JSON.stringify(mergeSettings(own, undone, {})) },
        });
      }
      const sessions = await channels.close();
      rmSync(folder, { recursive: true, force: true });
      return sessions;
    },
  };
}
