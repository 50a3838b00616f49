// What `reins doctor` and the Setup page say about each channel.

import type { Channel } from "../model/vocabulary";
import { formatAge, plural } from "../util/format";

export interface ChannelActivity {
  channel: Channel;
  records: number;
  lastAt: number | null;
}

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

export function channelStatus(activity: ChannelActivity, now: number): ChannelStatus {
  const { channel, records, lastAt } = activity;
  return {
    ...activity,
    ...CHANNEL_GUIDES[channel],
    arriving: lastAt !== null && now - lastAt < ARRIVING_MS,
    summary:
      lastAt === null ? "Nothing has arrived." : `${plural(records, "record")}, the last ${formatAge(now - lastAt)}.`,
  };
}
