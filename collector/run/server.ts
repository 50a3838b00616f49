// The process that holds a run's ports. It stays for as long as the agent does, whatever becomes of `reins run`.

import { writeFileSync } from "node:fs";
import { parse } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorMessage } from "../../core/util/text";
import { isAlive } from "../system/processes";
import { hasBackgroundJob, isDaemonRunning } from "./background";
import { openChannels, type RunChannels } from "./channels";
import { noteRun, removeRun } from "./folder";
import { orphansSince } from "./leftovers";
import type { AgentState, FromServer, RunSetup, ToServer } from "./messages";

const POLL_MS = 250;
const PARENT_EXIT_MS = 3000;
/** A launcher may start a daemon and end, and that may restart itself. Bystanders could follow each other for ever. */
const GENERATIONS = 4;
/** The daemon may be starting, or restarting after an update. */
const DAEMON_PATIENCE_MS = 6000;
/** For processes whose ids are unknown, such as an agent that `reins run` was starting as it was killed. */
const SILENCE_MS = 10 * 60_000;
/** The client's last requests may be in the sockets still. */
const DRAIN_MS = 20;

/** `reins run`, which may have been killed by now. */
const parent = Number(process.argv[2]);
let agent: AgentState | undefined;
let isFinishing = false;
let isTerminated = false;

const post = (message: FromServer): Promise<unknown> => new Promise((sent) => process.send?.(message, sent));

async function until(condition: () => boolean): Promise<void> {
  while (!isTerminated && !condition()) await sleep(POLL_MS);
}

function daemonEnd(): Promise<void> {
  let seenAt = Date.now();
  return until(() => {
    if (isDaemonRunning()) seenAt = Date.now();
    return Date.now() - seenAt > DAEMON_PATIENCE_MS;
  });
}

/** What the agent left running has the proxies' addresses, and must find neither nothing nor others at them. */
async function leftoversEnd({ startedAt }: RunSetup, channels: RunChannels): Promise<void> {
  // A folder that a process is in cannot be unmounted, or on Windows deleted.
  process.chdir(parse(process.execPath).root);
  // Whoever adopts this process has adopted those too. A parent that makes many runs, as for an eval, is not waited for.
  const deadline = Date.now() + PARENT_EXIT_MS;
  await until(() => process.ppid !== parent || Date.now() > deadline);
  for (let generation = 0; generation < GENERATIONS; generation++) {
    const left = await orphansSince(startedAt);
    if (!left) return until(() => channels.silentMs() > SILENCE_MS);
    if (left.length === 0) return;
    await until(() => !left.some(isAlive));
  }
}

async function finish(setup: RunSetup, channels: RunChannels): Promise<void> {
  if (isFinishing) return;
  isFinishing = true;
  channels.expectEnd();
  await sleep(DRAIN_MS);
  const background = agent?.background;
  // A daemon that the agent started has the run's variables, and hands them to every session in it.
  if (background && (hasBackgroundJob(setup.folder) || (!background.hadDaemon && isDaemonRunning()))) {
    await post({ type: "warning", message: "The session goes on in the background, and so does its recording." });
    await post({ type: "finished", sessions: [] });
    await daemonEnd();
  }
  const sessions = await channels.close();
  if (background && hasBackgroundJob(setup.folder)) writeFileSync(background.path, background.withoutReins);
  else removeRun(setup);
  await post({ type: "finished", sessions });
  if (Object.keys(channels.addresses.proxies).length > 0) await leftoversEnd(setup, channels);
  process.exit();
}

async function serve(setup: RunSetup): Promise<void> {
  const note = (): void => noteRun(setup, [parent, process.pid, agent?.pid]);
  const channels = await openChannels(setup, (message) => post({ type: "warning", message }));
  const agentEnd = (): Promise<void> =>
    until(() => !agent || (agent.pid === undefined ? channels.silentMs() > SILENCE_MS : !isAlive(agent.pid)));
  const orphaned = (): Promise<void> => agentEnd().then(() => finish(setup, channels));
  process.on("message", (message: ToServer) => {
    if (message.type === "finish") finish(setup, channels);
    else if (message.type === "agent") {
      agent = message.agent;
      note();
    }
  });
  if (process.connected) process.on("disconnect", orphaned);
  else orphaned();
  note();
  await post({ type: "opened", addresses: channels.addresses });
}

// A signal for all of Reins' processes reaches the agent too, and the run ends when that does.
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"])
  process.on(signal, () => {
    isTerminated ||= signal === "SIGTERM" && !process.connected;
  });

process.once("message", (message: ToServer) => {
  if (message.type !== "open") return;
  agent = message.agent;
  serve(message.setup).catch(async (error) => {
    await post({ type: "failed", message: errorMessage(error) });
    process.exit(1);
  });
});
