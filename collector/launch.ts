// How one kind of agent is started so that it can be recorded.

import type { HarnessFile, OtlpSignal } from "../core/evidence";
import type { Channel } from "../core/vocabulary";
import type { Environment } from "./home";

/** What the run's channels must do. Plain data, so that another process can take the run over. */
export interface Needs {
  /** The agent's variables, of which the proxy takes on the network settings. */
  env: Environment;
  /** Where requests would go without Reins: those to the proxy's own address, and those to each named one. */
  upstream?: string;
  upstreams: Record<string, string>;
  /** The OTLP/HTTP endpoints that must still get every export. */
  tees: Partial<Record<OtlpSignal, string>>;
  bodyFolders?: string[];
  flagSettings?: HarnessFile[];
  unloadedSettings?: string[];
}

export interface RunAddresses {
  /** Left out where the proxy is not used. `routeTo` gives a named upstream's address at it. */
  proxy?: string;
  receiver: string;
  /** The run's temporary folder, and the one in it from which raw bodies are read. */
  folder: string;
  bodyFolder: string;
}

export interface Started {
  command: string[];
  variables: Record<string, string>;
  /** Set where the agent has moved into the background: a file, and what it is to hold once nobody records. */
  lingers?(): { path: string; withoutReins: string } | undefined;
}

export interface Launch {
  needs: Needs;
  /** Why a channel cannot be used. */
  obstacles: Partial<Record<Channel, string>>;
  /** Why the guard could not reach the agent. */
  guardObstacle?: string;
  start(addresses: RunAddresses): Started;
}

/** Undefined where the command is another agent's. `project` is the folder in which it will be started. */
export type Launcher = (words: string[], env: Environment, project: string) => Launch | undefined;
