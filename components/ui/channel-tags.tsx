import type { ReactNode } from "react";
import type { Channel } from "@/core/model/channels";
import { channelName } from "@/core/model/channels";
import { CHANNEL_GUIDES } from "@/core/views/channels";

export function ChannelTags({ channels }: { channels: Channel[] }): ReactNode {
  return (
    <span className="inline-flex gap-1">
      {channels.map((channel) => (
        <span
          key={channel}
          title={CHANNEL_GUIDES[channel].gives}
          className="rounded border px-1 text-[11px] text-faint leading-4"
        >
          {channelName(channel)}
        </span>
      ))}
    </span>
  );
}
