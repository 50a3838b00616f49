import type { Metadata } from "next";
import type { ReactNode } from "react";
import { SetupScreen } from "@/components/setup-screen";
import { channelStatus } from "@/core/channels";
import { currentRevision } from "@/db/counters";
import { channelActivity, recentProblems } from "@/db/status";
import { unreadRequests } from "@/db/unread";
import { RefreshAfter } from "../live";
import { store } from "../store";

export const metadata: Metadata = { title: "Setup" };

export default function SetupPage(): ReactNode {
  const revision = currentRevision(store());
  const channels = channelActivity(store()).map((activity) => channelStatus(activity, Date.now()));
  return (
    <>
      <RefreshAfter revision={revision} />
      <SetupScreen
        channels={channels}
        problems={recentProblems(store(), 20)}
        unread={unreadRequests(store(), 10)}
        home={process.env.REINS_HOME ?? ""}
      />
    </>
  );
}
