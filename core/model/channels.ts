// The ways by which records reach Reins.

export const CHANNELS = ["wire", "otel", "hooks", "transcript"] as const;

export type Channel = (typeof CHANNELS)[number];

const CHANNEL_NAMES: Record<Channel, string> = {
  wire: "proxy",
  otel: "telemetry",
  hooks: "hooks",
  transcript: "transcripts",
};

/** What a channel is called within a line of text. */
export const channelName = (channel: Channel): string => CHANNEL_NAMES[channel];
