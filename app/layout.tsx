import type { Metadata } from "next";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { DemoNote } from "@/components/demo-note";
import { OwnCommandProvider } from "@/components/ui/command-line";
import { ownZone } from "@/core/util/days";
import { backlogProgress } from "@/db/derive/backlog";
import { currentRevision } from "@/db/store/counters";
import { InOwnZone } from "./in-own-zone";
import { LiveFrame } from "./live";
import { store } from "./store";
import "./globals.css";

export const dynamic = "force-dynamic";
export const metadata: Metadata = { title: { default: "Reins", template: "%s · Reins" } };

export default async function Layout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const theme = (await cookies()).get("reins_theme")?.value;
  return (
    <html lang="en" data-theme={theme}>
      <body className="flex h-dvh flex-col bg-page font-sans text-[13px] text-ink antialiased">
        <LiveFrame initialRevision={currentRevision(store())} initialBacklog={backlogProgress(store())}>
          {process.env.REINS_DEMO !== undefined && <DemoNote ownDashboard={process.env.REINS_DEMO} />}
          <OwnCommandProvider command={process.env.REINS_COMMAND ?? "reins"}>
            <InOwnZone serverZone={ownZone()}>{children}</InOwnZone>
          </OwnCommandProvider>
        </LiveFrame>
      </body>
    </html>
  );
}
