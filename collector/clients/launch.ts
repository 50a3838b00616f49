// How one kind of agent is started so that it can be recorded.

import type { Channel } from "../../core/model/channels";
import type { HarnessFile, OtlpSignal } from "../../core/model/evidence";
import type { Environment } from "../system/home";
import type { Fronting } from "./fronting";
import type { OwnExports } from "./telemetry";

export interface Invocation {
  words: string[];
  env: Environment;
  /** The folder in which it will be started. */
  project: string;
  useProxy: boolean;
  /** The addresses that the user gave with --upstream, by provider. One given with no name is under "". */
  chosen: ReadonlyMap<string, string>;
}

/** What the run's channels must do. Plain data, as they run in another process. */
export interface Needs {
  /** The base URLs that get a proxy each, by name. Claude Code's is "". */
  upstreams: Record<string, string>;
  /** The OTLP/HTTP endpoints that must still get every export. */
  tees: Partial<Record<OtlpSignal, string>>;
  bodyFolders?: string[];
  /** The folder in which the program is started, where its records may not say. */
  startedIn?: string;
  flagSettings?: HarnessFile[];
  unloadedSettings?: string[];
  firstFiles?: FirstFiles;
}

/** The harness files just before the agent started. It may change them sooner than the recorder is ready to look. */
export interface FirstFiles {
  harness: string;
  project: string;
  at: number;
  files: HarnessFile[];
}

export interface RunAddresses {
  /** By the names of the upstreams. */
  proxies: Record<string, string>;
  receiver: string;
  /** The run's temporary folder, and the one in it from which raw bodies are read. */
  folder: string;
  bodyFolder: string;
}

/** For an agent that can move into the background. */
export interface Background {
  hadDaemon: boolean;
  /** The run's settings file, and what it is to hold once nobody records. */
  path: string;
  withoutReins: string;
}

export interface Started {
  command: string[];
  variables: Record<string, string>;
  background?: Background;
}

export interface Launch {
  needs: Needs;
  /** Why a channel cannot be used. */
  obstacles: Partial<Record<Channel, string>>;
  /** What else the user should know. */
  notice?: string;
  /** Why the guard could not reach the agent. */
  guardObstacle?: string;
  start(addresses: RunAddresses): Started;
  /** With nothing but --upstream set, for a run that is not recorded. */
  redirect(folder: string): Started;
}

/** Undefined where the command is another agent's. */
export type Launcher = (invocation: Invocation) => Promise<Launch> | undefined;

export type Wire = Fronting & { isChosen: boolean };

/** For a program that may start a client through its SDK. */
export interface SdkLaunch {
  /** Why requests to Anthropic's API cannot pass the proxy. */
  obstacle?: string;
  /** Where telemetry goes without Reins, whether from the client or from the program. */
  exports: OwnExports;
  launch(wire: Wire | undefined): Launch;
}
