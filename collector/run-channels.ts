// The proxy, receiver and recorder of one run.

import { join } from "node:path";
import { configFolder } from "./claude-code/settings";
import { connectAsClient, connectEach, parseHttpUrl } from "./http/upstream";
import type { Needs } from "./launch";
import { startProxy } from "./proxy";
import { startReceiver, type Tees } from "./receiver";
import { Recorder } from "./recorder/recorder";

/** Plain data, so that another process can take the run over. */
export interface RunSetup {
  home: string;
  run: string;
  /** Its temporary folder. */
  folder: string;
  needs: Needs;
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

export async function openChannels(
  { home, run, folder, needs, isGuarded, ports }: RunSetup,
  warn: (message: string) => void,
): Promise<RunChannels> {
  const { env, flagSettings, unloadedSettings } = needs;
  const hasProxy = ports.proxy !== undefined;
  const upstream =
    hasProxy && needs.upstream ? connectAsClient(env, parseHttpUrl(needs.upstream, "ANTHROPIC_BASE_URL")) : undefined;
  const named = connectEach(env, hasProxy ? needs.upstreams : {});
  const tees: Tees = Object.fromEntries(connectEach(env, needs.tees));
  const ownBodyFolder = bodyFolderIn(folder);
  const bodyFolders = [ownBodyFolder, ...(needs.bodyFolders ?? [])];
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
  const proxy = hasProxy
    ? await startProxy({ number: ports.proxy ?? 0, name: "proxy" }, upstream, recorder.record, named, recorder.expect)
    : undefined;
  const receiver = await startReceiver(
    { number: ports.receiver, name: "receiver" },
    recorder.record,
    tees,
    isGuarded ? (await import("./guard")).guardWith(recorder) : undefined,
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
