// The proxy, receiver and recorder of one run.

import type { Port } from "../http/loopback";
import { mirror } from "../http/routes";
import { connectEach } from "../http/upstream";
import { type ProxyService, startProxy } from "../proxy";
import type { Exchange } from "../proxy/relay";
import { startReceiver, type Tees } from "../receiver";
import { Recorder } from "../recorder/recorder";
import { bodyFolderIn } from "./folder";
import type { Addresses, RunSetup } from "./messages";

export interface RunChannels {
  addresses: Addresses;
  /** How long ago something last arrived. */
  silentMs(): number;
  /** To be called when the agent has ended. */
  expectEnd(): void;
  /** Resolves, when all is saved, to the sessions that were recorded, the latest first. The proxies go on, unrecorded. */
  close(): Promise<string[]>;
}

const portOf = (url: string | undefined, name: string): Port => ({ number: url ? Number(new URL(url).port) : 0, name });

export async function openChannels(
  { home, run, folder, needs, isGuarded, addresses }: RunSetup,
  warn: (message: string) => void,
): Promise<RunChannels> {
  const { env } = process;
  const { flagSettings, unloadedSettings, firstFiles, startedIn } = needs;
  const upstreams = connectEach(env, needs.upstreams);
  const tees: Tees = Object.fromEntries(connectEach(env, needs.tees));
  const ownBodyFolder = bodyFolderIn(folder);
  const bodyFolders = [ownBodyFolder, ...(needs.bodyFolders ?? [])];
  const recorder = new Recorder(
    {
      home,
      run,
      transcripts: "recorded",
      bodyFolders,
      ownBodyFolder,
      flagSettings,
      unloadedSettings,
      firstFiles,
      startedIn,
    },
    warn,
  );
  let heardAt = Date.now();
  const record: Recorder["record"] = (arrival) => {
    heardAt = Date.now();
    return recorder.record(arrival);
  };
  let isRecording = true;
  const started: ProxyService[] = [];
  const proxies: Addresses["proxies"] = {};
  for (const [name, upstream] of upstreams) {
    const port = portOf(addresses?.proxies[name], "proxy");
    const passed = (exchange: Exchange): void => {
      heardAt = Date.now();
      if (isRecording) record(exchange);
    };
    const proxy = await startProxy(port, mirror(name, upstream), passed, recorder.expect);
    started.push(proxy);
    proxies[name] = proxy.url;
  }
  const receiver = await startReceiver(
    portOf(addresses?.receiver, "receiver"),
    record,
    tees,
    isGuarded ? (await import("../receiver/guard")).guardWith(recorder) : undefined,
  );
  return {
    addresses: { proxies, receiver: receiver.url },
    silentMs: () => Date.now() - heardAt,
    expectEnd: () => recorder.expectEnd(),
    close() {
      for (const proxy of started) proxy.endRecords();
      isRecording = false;
      receiver.close();
      return recorder.close();
    },
  };
}
