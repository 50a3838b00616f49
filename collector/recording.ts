// All the channels, switched on for one run of one command.

import { fork } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Environment } from "./home";
import type { Launch } from "./launch";
import { launchOf } from "./launchers";
import { bodyFolderIn, openChannels, type RunChannels, type RunSetup } from "./run-channels";

export interface Recording {
  run: string;
  /** The command and the environment to start it with. */
  command: string[];
  env: Environment;
  obstacles: Launch["obstacles"];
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

export async function startRecording(
  words: string[],
  { home, useProxy, isGuarded, project = process.cwd() }: RecordingOptions,
  warn: (message: string) => void,
): Promise<Recording> {
  const env = { ...process.env };
  const { needs, obstacles, guardObstacle, start } = launchOf(words, env, project);
  const hasUpstream = needs.upstream !== undefined || Object.keys(needs.upstreams).length > 0;
  const folder = mkdtempSync(join(tmpdir(), "reins-run-"));
  mkdirSync(bodyFolderIn(folder));
  const setup: RunSetup = {
    home,
    run: randomBytes(6).toString("hex"),
    folder,
    needs,
    isGuarded,
    ports: { proxy: useProxy && hasUpstream ? 0 : undefined, receiver: 0 },
  };
  const channels = await openChannels(setup, warn).catch((error) => {
    rmSync(folder, { recursive: true });
    throw error;
  });

  const { command, variables, lingers } = start({
    proxy: channels.proxy,
    receiver: channels.receiver,
    folder,
    bodyFolder: bodyFolderIn(folder),
  });
  return {
    run: setup.run,
    command,
    env: { ...env, ...variables },
    obstacles,
    guardObstacle: isGuarded ? guardObstacle : undefined,
    async finish() {
      await sleep(DRAIN_MS);
      const settings = lingers?.();
      if (settings) {
        warn("The session goes on in the background, and so does its recording.");
        return handOver(channels, { setup, settings });
      }
      const sessions = await channels.close();
      rmSync(folder, { recursive: true, force: true });
      return sessions;
    },
  };
}
