import { useVirtualizer } from "@tanstack/react-virtual";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { sessionPath } from "@/core/model/paths";
import type { StartPage } from "@/core/views/session-filter";
import { useKeys } from "../hooks/use-keys";
import { useNow } from "../hooks/use-now";
import { Link } from "../ui/link";
import { COLUMNS, SessionCells } from "./session-row";
import { usePlace } from "./use-place";

const ROW_HEIGHT = 52;
const ROWS_AHEAD = 40;

interface SessionListProps {
  page: StartPage;
  /** Names the filter that `page` is of. Left out while that of another is loading. */
  shown?: string;
  onReach(rows: number): void;
}

export function SessionList({ page: { listing, openAlerts, excerpts }, shown, onReach }: SessionListProps): ReactNode {
  const sessions = listing.latest;
  const router = useRouter();
  const now = useNow();
  const scroller = useRef<HTMLDivElement>(null);
  const [marked, setMarked] = useState<string>();
  const keepPlace = usePlace(scroller, shown, setMarked);
  const rows = useVirtualizer({
    count: listing.totals.sessions,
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
    scroller.current?.scrollIntoView({ block: "nearest" });
    rows.scrollToIndex(index);
  };
  const open = (): void => {
    const chosen = sessions.find(({ id }) => id === marked) ?? sessions[0];
    if (!chosen) return;
    keepPlace(chosen.id);
    router.push(sessionPath(chosen.id));
  };
  useKeys({ j: move(1), ArrowDown: move(1), k: move(-1), ArrowUp: move(-1), Enter: open });
  return (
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
                  onClick={() => keepPlace(session.id)}
                  className={`${COLUMNS} h-full ${session.id === marked ? "bg-selected" : "hover:bg-panel"}`}
                >
                  <SessionCells
                    session={session}
                    alerts={openAlerts.find((row) => row.session === session.id)?.open ?? 0}
                    found={excerpts.find((row) => row.session === session.id)}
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
  );
}
