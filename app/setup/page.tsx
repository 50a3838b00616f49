import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SetupScreen } from "@/components/setup-screen";
import { channelStatus, channelsHeadline } from "@/core/views/channels";
import { hasBacklog } from "@/db/evidence/waiting";
import { clientDrift } from "@/db/queries/drift";
import { channelActivity, recentProblems } from "@/db/queries/status";
import { unreadRequests } from "@/db/queries/unread";
import { currentRevision } from "@/db/store/counters";
import { RefreshAfter } from "../live";
import { store } from "../store";

export const metadata: Metadata = { title: "Setup" };

export default function SetupPage(): ReactNode {
  const revision = currentRevision(store());
  const channels = channelActivity(store()).map((activity) => channelStatus(activity, Date.now()));
  return (
    <RefreshAfter revision={revision}>
      <SetupScreen
        headline={channelsHeadline(channels, Date.now())}
        ownCommand={process.env.REINS_COMMAND ?? "reins"}
        channels={channels}
        drift={hasBacklog(store()) ? undefined : clientDrift(store())}
        problems={recentProblems(store(), 20)}
        unread={unreadRequests(store(), 10)}
        home={process.env.REINS_HOME ?? ""}
      />
    </RefreshAfter>
  );
}
