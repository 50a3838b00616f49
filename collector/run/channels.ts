// The proxy, receiver and recorder of one run.

import { configFolder } from "../harnesses/claude-code/settings";
import { connectAsClient, connectEach } from "../http/upstream";
import { startProxy } from "../proxy";
import { startReceiver, type Tees } from "../receiver";
import { Recorder } from "../recorder/recorder";
import { bodyFolderIn } from "./folder";
import type { RunSetup } from "./messages";

export interface RunChannels {
  proxy?: string;
  receiver: string;
  /** How long ago something last arrived. */
  silentMs(): number;
  /** Frees the ports at once. Resolves, when all is saved, to the sessions that were recorded, the latest first. */
  close(): Promise<string[]>;
}

export async function openChannels(
  { home, run, folder, needs, isGuarded, ports }: RunSetup,
  warn: (message: string) => void,
): Promise<RunChannels> {
  const { env } = process;
  const { flagSettings, unloadedSettings } = needs;
  const hasProxy = ports.proxy !== undefined;
  const upstream = needs.upstream ? connectAsClient(env, new URL(needs.upstream)) : undefined;
  const named = connectEach(env, needs.upstreams);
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
  let heardAt = Date.now();
  const record: Recorder["record"] = (arrival) => {
    heardAt = Date.now();
    return recorder.record(arrival);
  };
  const proxy = hasProxy
    ? await startProxy({ number: ports.proxy ?? 0, name: "proxy" }, upstream, record, named, recorder.expect)
    : undefined;
  const receiver = await startReceiver(
    { number: ports.receiver, name: "receiver" },
    record,
    tees,
    isGuarded ? (await import("../receiver/guard")).guardWith(recorder) : undefined,
  );
  return {
    proxy: proxy?.url,
    receiver: receiver.url,
    silentMs: () => Date.now() - heardAt,
    close() {
      proxy?.close();
      receiver.close();
      return recorder.close();
    },
  };
}
