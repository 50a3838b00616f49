import { useVirtualizer } from "@tanstack/react-virtual";
import { Ban, Bot, CircleX, FoldVertical, TriangleAlert } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { sessionPath } from "@/core/model/paths";
import { allTokens, describeCost, describeTokens } from "@/core/model/usage";
import type { Summary } from "@/core/model/vocabulary";
import { formatDuration, plural, shortModel } from "@/core/util/format";
import type { StartPage } from "@/core/views/session-filter";
import { useKeys } from "../hooks/use-keys";
import { ACTIVE_MS, useNow } from "../hooks/use-now";
import { ChannelTags } from "../ui/channel-tags";
import { Link } from "../ui/link";
import { SessionPlace } from "../ui/session-place";
import { formatWhen } from "./when";

const ROW_HEIGHT = 52;
const ROWS_AHEAD = 40;
/** They follow the list's own width, which is less than the window's where the panels stand beside it. */
const COLUMNS =
  "grid grid-cols-[minmax(0,1fr)_4rem_5rem_7.5rem] items-center gap-x-3 px-4 @4xl:grid-cols-[minmax(0,1fr)_14rem_3.5rem_4.5rem_7.5rem] @6xl:grid-cols-[minmax(0,1fr)_17rem_4rem_5rem_4.5rem_5rem_8.5rem]";
const UNLESS_NARROW = "@max-4xl:hidden";
const WIDE_ONLY = "@max-6xl:hidden";

function NotableCounts({ counts, alerts }: { counts: Summary["counts"]; alerts: number }): ReactNode {
  const { denied, failed, subagents, compactions } = counts;
  const all = [
    { count: alerts, icon: TriangleAlert, label: plural(alerts, "alert"), tone: "font-medium text-warn" },
    { count: denied, icon: Ban, label: `${denied} denied`, tone: "text-bad" },
    { count: failed, icon: CircleX, label: `${failed} failed`, tone: "text-warn" },
    { count: subagents, icon: Bot, label: plural(subagents, "subagent"), tone: "text-faint" },
    { count: compactions, icon: FoldVertical, label: plural(compactions, "compaction"), tone: "text-faint" },
  ];
  const present = all.filter(({ count }) => count !== 0);
  return present.map(({ icon: Icon, label, tone }) => (
    <span key={label} className={`inline-flex items-center gap-1 ${tone}`}>
      <Icon size={12} />
      {label}
    </span>
  ));
}

function SessionCells({ session, alerts, now }: { session: Summary; alerts: number; now: number }): ReactNode {
  const { title, model, counts, usage, cost, startedAt, endedAt, channels } = session;
  const age = now - endedAt;
  return (
    <>
      <div className="min-w-0">
        <div className="truncate font-medium">
          {session.teammate && <span className="mr-1.5 text-source-agent">teammate {session.teammate.name}</span>}
          {title}
        </div>
        <div className="mt-0.5 flex items-center gap-2 overflow-hidden whitespace-nowrap text-faint text-xs">
          <SessionPlace session={session} />
          {model && (
            <span className={session.project ? "-ml-1" : ""}>
              {session.project && "· "}
              {shortModel(model)}
            </span>
          )}
          {counts.denied > 0 && <span className="text-bad @4xl:hidden">{counts.denied} denied</span>}
          {counts.failed > 0 && <span className="text-warn @4xl:hidden">{counts.failed} failed</span>}
          {channels.some((channel) => channel !== "transcript") && <ChannelTags channels={channels} />}
        </div>
      </div>
      <div className={`flex flex-wrap gap-x-3 text-xs ${UNLESS_NARROW}`}>
        <NotableCounts counts={counts} alerts={alerts} />
      </div>
      <div className="text-right">{counts.rounds}</div>
      <div className={`text-right text-soft ${WIDE_ONLY}`}>{formatDuration(endedAt - startedAt)}</div>
      <div className={`text-right text-soft ${WIDE_ONLY}`}>{describeTokens(allTokens(usage), counts.undercounted)}</div>
      <div className={`text-right ${cost === null ? "text-faint" : ""}`}>{describeCost({ cost, counts })}</div>
      <div suppressHydrationWarning className={`text-right ${age < ACTIVE_MS ? "font-medium text-good" : "text-soft"}`}>
        {age < ACTIVE_MS ? "● active" : formatWhen(endedAt, now)}
      </div>
    </>
  );
}

interface SessionListProps {
  /** The first of `count`. */
  sessions: Summary[];
  openAlerts: StartPage["openAlerts"];
  count: number;
  onReach(rows: number): void;
}

export function SessionList({ sessions, openAlerts, count, onReach }: SessionListProps): ReactNode {
  const router = useRouter();
  const now = useNow();
  const scroller = useRef<HTMLDivElement>(null);
  const [marked, setMarked] = useState<string>();
  const rows = useVirtualizer({
    count,
    getScrollElement: () => scroller.current,
    estimateSize: () => ROW_HEIGHT,
    initialRect: { width: 0, height: 1000 },
    overscan: 8,
  });
  const needed = (rows.getVirtualItems().at(-1)?.index ?? 0) + ROWS_AHEAD;
  useEffect(() => onReach(needed), [needed, onReach]);
  const move = (by: number) => (): void => {
    const index = Math.max(0, Math.min(sessions.length - 1, sessions.findIndex(({ id }) => id === marked) + by));
    setMarked(sessions[index]?.id);
    rows.scrollToIndex(index);
  };
  const open = (): void => {
    const chosen = sessions.find(({ id }) => id === marked) ?? sessions[0];
    if (chosen) router.push(sessionPath(chosen.id));
  };
  useKeys({ j: move(1), ArrowDown: move(1), k: move(-1), ArrowUp: move(-1), Enter: open });
  return (
    <>
      <div
        aria-hidden
        className={`${COLUMNS} h-8 shrink-0 overflow-y-hidden border-b bg-panel text-faint text-xs [scrollbar-gutter:stable]`}
      >
        <div>Session</div>
        <div className={UNLESS_NARROW}>Notable</div>
        <div className="text-right">Rounds</div>
        <div className={`text-right ${WIDE_ONLY}`}>Length</div>
        <div className={`text-right ${WIDE_ONLY}`}>Tokens</div>
        <div className="text-right">Cost</div>
        <div className="text-right">Last active</div>
      </div>
      <div ref={scroller} className="min-h-0 flex-1 overflow-y-auto [scrollbar-gutter:stable]">
        <ul aria-label="Sessions" className="relative tabular-nums" style={{ height: rows.getTotalSize() }}>
          {rows.getVirtualItems().map(({ index, start }) => {
            const session = sessions[index];
            return (
              <li
                key={session?.id ?? index}
                className="absolute inset-x-0 border-line/60 border-b"
                style={{ top: start, height: ROW_HEIGHT }}
              >
                {session ? (
                  <Link
                    href={sessionPath(session.id)}
                    className={`${COLUMNS} h-full ${session.id === marked ? "bg-selected" : "hover:bg-panel"}`}
                  >
                    <SessionCells
                      session={session}
                      alerts={openAlerts.find((row) => row.session === session.id)?.open ?? 0}
                      now={now}
                    />
                  </Link>
                ) : (
                  <div className="mx-4 mt-5 h-3 w-1/4 rounded bg-line/70 motion-safe:animate-pulse" />
                )}
              </li>
            );
          })}
        </ul>
      </div>
    </>
  );
}
