// The proxy, receiver and recorder of one run.

import { join } from "node:path";
import type { HarnessFile } from "../core/evidence";
import { type Plan, RECORDED_SIGNALS } from "./claude-code/plan";
import { configFolder } from "./claude-code/settings";
import { guardWith } from "./guard";
import { connectAsClient, parseHttpUrl } from "./http/upstream";
import { startProxy } from "./proxy";
import { startReceiver, type Tees } from "./receiver";
import { Recorder } from "./recorder/recorder";
import { userBodyFolders } from "./running-server";

/** Plain data, so that another process can take the run over. */
export interface RunSetup {
  home: string;
  run: string;
  /** Its temporary folder. */
  folder: string;
  plan: Plan;
  flagSettings: HarnessFile[];
  unloadedSettings: string[];
  isGuarded: boolean;
  /** With no port for the proxy, there is none. */
  ports: { proxy?: number; receiver: number };
}

export interface RunChannels {
  proxy?: string;
  receiver: string;
  /** Frees the ports at once. Resolves, when all is saved, to the sessions that were recorded, the latest first. */
  close(): Promise<string[]>;
}

export const bodyFolderIn = (folder: string): string => join(folder, "bodies");

function teesOf({ exports, env }: Plan): Tees {
  const tees: Tees = {};
  for (const signal of RECORDED_SIGNALS) {
    const own = exports[signal];
    if (own.to === "http") tees[signal] = connectAsClient(env, parseHttpUrl(own.url, "The OTLP endpoint"));
  }
  return tees;
}

export async function openChannels(
  { home, run, folder, plan, flagSettings, unloadedSettings, isGuarded, ports }: RunSetup,
  warn: (message: string) => void,
): Promise<RunChannels> {
  const upstream =
    ports.proxy === undefined
      ? undefined
      : connectAsClient(plan.env, parseHttpUrl(plan.upstream, "ANTHROPIC_BASE_URL"));
  const tees = teesOf(plan);
  const ownBodyFolder = bodyFolderIn(folder);
  const bodyFolders = [ownBodyFolder, ...userBodyFolders(plan.env.OTEL_LOG_RAW_API_BODIES)];
  const recorder = new Recorder(
    {
      home,
      run,
      configFolder: configFolder(),
      transcripts: "recorded",
      bodyFolders,
      ownBodyFolder,
      flagSettings,
      unloadedSettings,
    },
    warn,
  );
  const proxy = upstream && (await startProxy({ number: ports.proxy ?? 0, name: "proxy" }, upstream, recorder.record));
  const receiver = await startReceiver(
    { number: ports.receiver, name: "receiver" },
    recorder.record,
    tees,
    isGuarded ? guardWith(recorder) : undefined,
  );
  return {
    proxy: proxy?.url,
    receiver: receiver.url,
    close() {
      proxy?.close();
      receiver.close();
      return recorder.close();
    },
  };
}
