// What Reins needs of an agent's client on this machine. A harness has as much of it as it can.

import type { Dirent } from "node:fs";
import type { HarnessFile } from "../../core/model/evidence";
import type { JsonObject } from "../../core/util/json";
import type { Disk } from "../system/disk";
import type { Environment } from "../system/home";
import type { Invocation, Launch, Launcher, SdkLaunch } from "./launch";
import type { Stage } from "./stage";
import type { OwnExports } from "./telemetry";

export interface LogFolder {
  root: string;
  /** How many levels of folders may stand between the root and a session's log or its own folder. These are watched. */
  depth: number;
  /** The session that a folder, or a log without its extension, is named after, if that is not its whole name. */
  sessionOf?(name: string): string;
}

export interface McpCaller {
  folder?: string;
  /** That in which the server was started. The user may since have cleared it. */
  session?: string;
  call?: string;
}

export interface Original {
  project: string;
  /** What is copied: the project's repository, or else the project. */
  root: string;
  /** The path by which the client knows it. */
  key: string;
}

export interface Logs {
  /** The variable that moves the client's folder. */
  variable: string;
  folders(env: Environment): LogFolder[];
  /** Whether a file that is no log belongs to one. */
  isSideFile?(path: string): boolean;
  /** A folder's entries, without the logs that others in it replace. */
  current?(entries: Dirent[]): Dirent[];
}

/** For a client whose sessions can go on in a daemon after the run. */
export interface Daemon {
  isRunning(): boolean;
  /** Whether any job was started with the settings in this run's folder. */
  hasJob(runFolder: string): boolean;
}

export interface SetUp {
  variables: Record<string, string>;
  hooks: JsonObject;
  obstacles: Launch["obstacles"];
  /** Telemetry goes to an endpoint of the user's. */
  hasOwnExports: boolean;
}

/** For a client whose settings files can set variables. */
export interface Settings {
  /** With no project, only the settings that hold for all count. */
  environment(env: Environment, project?: string): Environment;
  /** The folders to which the user has it write raw bodies. */
  bodyFolders(env: Environment): string[];
  /** What `reins env` prints. */
  setUp(options: { receiver: string; bodyFolder: string; hasProxy: boolean }): SetUp;
  /** The name of the file for the hooks, and how to use it. */
  hooksFile: { name: string; advice: string };
}

export type AgentCommand = "gc" | "checks";

/** Where `reins gc` looks. */
export interface HarnessFolders {
  /** The user's own. */
  config(): string;
  /** Its name in a project. */
  project: string;
  /** The names of instruction files in subfolders, and the name that is kept of a file that has several. */
  instructions: { any: RegExp; preferred: RegExp };
  /** `known` are instruction files that were found another way. `missed` are the paths that gave no text. */
  find(project: string, known: string[]): { found: HarnessFile[]; missed: string[] };
  /** The commands that Reins can install, with their paths from either folder. */
  commands: Record<AgentCommand, { path: string; text: string }>;
}

/** What `reins eval` needs to run the client in a copy of a project. */
export interface EvalSupport {
  command: string[];
  /** Where a project keeps its cases, and the files that a case's rule may name. */
  caseFolder: string;
  ruleFolders: string[];
  /** The instruction files that it reads in the folders above a project. */
  instructions: string[];
  /** The variables that lead back to the real project or its session. */
  inherited: RegExp;
  /** The files that `carry` changes, and the one that it may add. */
  rewritten: string[];
  added: string;
  /** Gives the copy what the client keeps by a project's path. `memory` is a free path outside it. */
  carry(original: Original, copy: Omit<Original, "key">, memory: string): void;
  /** What the user should know about how the harness will behave. */
  caveatsOf(original: Original): string[];
}

export interface Client {
  /** That of its `Harness`. */
  name: string;
  logs?: Logs;
  /** Its request headers that hold no secret. All others are stored masked. */
  plainHeaders?: RegExp;
  /** The receiver takes its hook events at `/hooks/NAME`. */
  sendsHooks?: boolean;
  /** With their secrets masked. `loaded` are the instruction files that the client reported. */
  harnessFiles?(disk: Disk, project: string, loaded: string[]): HarnessFile[];
  /** The folder whose memories a session started there would be sent. Undefined where they are turned off. */
  memory?(project: string): string | undefined;
  launch?: Launcher;
  /** `own` is where the program's own telemetry goes. */
  sdk?(invocation: Invocation, own: OwnExports): Promise<SdkLaunch>;
  daemon?: Daemon;
  /** For `reins doctor`: why a channel cannot be used in this project. */
  obstacles?(project: string): Launch["obstacles"];
  settings?: Settings;
  folders?: HarnessFolders;
  evals?: EvalSupport;
  /** `meta` is the `_meta` of a tool call. */
  mcpCaller?(env: Environment, meta?: JsonObject): McpCaller;
  demo?(stage: Stage, folder: string): Promise<void>;
}
