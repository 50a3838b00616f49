// All the channels, switched on for one run of one command.

import { randomBytes } from "node:crypto";
import type { Invocation, Launch } from "../clients/launch";
import { proxyVariables } from "../clients/providers";
import type { Environment } from "../system/home";
import { launchOf } from "./any-program";
import { hasBackgroundJob } from "./background";
import { bodyFolderIn, makeRunFolder, noteRun, removeRun } from "./folder";
import { LastingServer } from "./lasting-server";
import { withoutOuterProxy, withoutOuterReins } from "./outer-reins";

export interface Recording {
  run: string;
  /** The command and the environment to start it with. */
  command: string[];
  env: Environment;
  obstacles: Launch["obstacles"];
  notice?: string;
  /** Why the guard, if asked for, cannot reach the agent. */
  guardObstacle?: string;
  /** To be called just before the agent is started, and then with its id. The channels stay open while it lives. */
  follow(pid?: number): void;
  /** Saves everything. Resolves to the sessions that were recorded, the latest first. */
  finish(): Promise<string[]>;
}

interface RecordingOptions extends Partial<Pick<Invocation, "project" | "chosen">> {
  home: string;
  useProxy: boolean;
  isGuarded: boolean;
}

const newRunId = (): string => randomBytes(6).toString("hex");

export async function startRecording(
  words: string[],
  { home, useProxy, isGuarded, project = process.cwd(), chosen = new Map() }: RecordingOptions,
  warn: (message: string) => void,
  server = new LastingServer(),
): Promise<Recording> {
  const env = withoutOuterProxy(process.env);
  const run = newRunId();
  const folder = makeRunFolder(home, run);
  const finish = async (): Promise<string[]> => {
    const sessions = await server.finish();
    if (!sessions) removeRun({ home, run, folder });
    return sessions ?? [];
  };
  try {
    const { needs, obstacles, guardObstacle, notice, start } = await launchOf({
      words,
      env,
      project,
      useProxy,
      chosen,
    });
    const addresses = await server.open({ home, run, startedAt: Date.now(), folder, needs, isGuarded }, warn);
    const { command, variables, background } = start({ ...addresses, folder, bodyFolder: bodyFolderIn(folder) });
    const proxies = Object.entries(needs.upstreams).map(([name, upstream]) => ({
      proxy: addresses.proxies[name] ?? "",
      upstream,
    }));
    return {
      run,
      command,
      env: { ...env, ...variables, ...proxyVariables(proxies) },
      obstacles,
      notice,
      guardObstacle: isGuarded ? guardObstacle : undefined,
      follow: (pid) => server.follow({ pid, background }),
      finish,
    };
  } catch (error) {
    await finish();
    throw error;
  }
}

/** A run that is not recorded must still go where --upstream says. */
export async function startRedirected(words: string[], home: string, chosen: Invocation["chosen"]): Promise<Recording> {
  const env = withoutOuterReins(process.env);
  const { redirect } = await launchOf({ words, env, project: process.cwd(), useProxy: false, chosen });
  const run = newRunId();
  const folder = makeRunFolder(home, run);
  const { command, variables } = redirect(folder);
  return {
    run,
    command,
    env: { ...env, ...variables },
    obstacles: {},
    follow: (pid) => noteRun({ home, run, folder }, [process.pid, pid]),
    async finish() {
      if (!hasBackgroundJob(folder)) removeRun({ home, run, folder });
      return [];
    },
  };
}
