// What `reins doctor` and the Setup page say about each channel.

import type { Channel } from "../model/channels";
import type { Summary } from "../model/session";
import { formatAge, plural } from "../util/format";

export interface ChannelActivity {
  channel: Channel;
  records: number;
  lastAt: number | null;
  /** The sessions that have gone on since without it. */
  missed: number;
}

export type RecentSession = Pick<Summary, "harness" | "startedAt" | "endedAt" | "channels">;

export interface UnreadRequest {
  /** `reins context --raw` takes it. */
  id: string;
  method: string;
  path: string;
  status?: number;
  at: number;
}

export function unreadLine({ id, method, path, status }: UnreadRequest): string {
  return `${id}  ${method} ${path}  ${status ?? "no response"}`;
}

interface Guide {
  name: string;
  /** What it adds to a replay. */
  gives: string;
  /** What to do when it does not arrive. */
  advice: string;
  command: string;
}

export interface ChannelStatus extends ChannelActivity, Guide {
  arriving: boolean;
  summary: string;
}

/** A channel that has been silent for longer no longer counts as arriving. */
const ARRIVING_MS = 7 * 24 * 3_600_000;
/** With no record for this long, no agent is at work. */
const QUIET_MS = 3_600_000;
/** A channel may be this far behind the others, as while a tool runs or a batch waits. */
const LAG_MS = 15 * 60_000;
/** So many are looked at. */
export const RECENT_SESSIONS = 200;
const RUN = "reins run -- claude";

export const CHANNEL_GUIDES: Record<Channel, Guide> = {
  wire: {
    name: "Proxy",
    gives: "The exact bytes of every request and response, side requests and failed attempts included.",
    advice:
      "The proxy is used only for an address that you have exported, or name with --upstream. Telemetry and transcripts stand in for it.",
    command: "reins run --upstream anthropic -- claude",
  },
  otel: {
    name: "Telemetry",
    gives: "Timings, permission decisions, and the requests themselves where the proxy cannot be used.",
    advice:
      "Start the agent through Reins, or give an IDE the variables from reins env. Claude Code ignores them in a project's settings.",
    command: RUN,
  },
  hooks: {
    name: "Hooks",
    gives: "Prompts and tool calls as they happen, and which instruction files were loaded.",
    advice:
      "Start Claude Code through Reins, or add the hooks from reins env --json to your settings. disableAllHooks silences them.",
    command: RUN,
  },
  transcript: {
    name: "Transcripts",
    gives: "Past sessions with no set-up, who allowed each call, and what your own hooks printed.",
    advice:
      "Reins reads the agents' own folders while it runs. If one is elsewhere, start Reins with the variable that moves it, or import it.",
    command: "reins import ~/.claude/projects",
  },
};

/** How many of the latest sessions, which come first, went on without a channel that their agent had used. */
export function sessionsMissed(channel: Channel, lastAt: number | null, sessions: RecentSession[]): number {
  if (lastAt === null) return 0;
  const fed = sessions.filter(({ channels }) => channels.includes(channel));
  const harnesses = new Set(fed.map(({ harness }) => harness));
  const fedUntil = fed[0]?.endedAt ?? lastAt;
  return sessions.filter(
    ({ harness, startedAt, endedAt, channels }) =>
      (harnesses.size === 0 || harnesses.has(harness)) &&
      (endedAt > lastAt + LAG_MS || (startedAt > fedUntil && !channels.includes(channel))),
  ).length;
}

export function channelStatus(activity: ChannelActivity, now: number): ChannelStatus {
  const { channel, records, lastAt, missed } = activity;
  const guide = { ...activity, ...CHANNEL_GUIDES[channel] };
  if (lastAt === null) return { ...guide, arriving: false, summary: "Nothing has arrived." };
  const count = missed >= RECENT_SESSIONS ? `${missed} or more sessions` : plural(missed, "session");
  const stopped = missed > 0 ? `Stopped, and missed ${missed === 1 ? "the latest session" : count}. ` : "";
  return {
    ...guide,
    arriving: missed === 0 && now - lastAt < ARRIVING_MS,
    summary: `${stopped}${plural(records, "record")}, the last ${formatAge(now - lastAt)}.`,
  };
}

export function channelsHeadline(channels: ChannelStatus[], now: number): string {
  const arriving = channels.filter((channel) => channel.arriving);
  const stopped = channels.filter(({ missed }) => missed > 0).length;
  const quietMs = now - Math.max(...arriving.map(({ lastAt }) => lastAt ?? 0));
  const isQuiet = arriving.length > 0 && quietMs > QUIET_MS;
  const isAll = arriving.length === channels.length;
  const [one, several] = isQuiet ? ["was", "were"] : ["is", "are"];
  const subject = isAll ? "Every channel" : `${arriving.length} of ${channels.length} channels`;
  const head = `${subject} ${isAll || arriving.length === 1 ? one : several} arriving`;
  const tail = stopped > 0 ? `, and ${stopped} ${stopped === 1 ? "has" : "have"} stopped` : "";
  return `${head}${isQuiet ? ` ${formatAge(quietMs)}` : ""}${tail}`;
}

/** A line that starts with `reins`, for a terminal in which `own` runs Reins. */
export function typedAs(own: string, line: string): string {
  return line.replace(/^reins(?= |$)/, () => own);
}
