// What a session came to, on one screen. Long lists start folded.

import { type ReactNode, useMemo } from "react";
import type { SessionOutcome } from "@/core/model/outcome";
import { describeOutcome, isMinorTurn, rowsWithin } from "@/core/model/outcome-words";
import { useReplay } from "../replay/replay-context";
import { Loaded } from "../replay/source";
import { Button } from "../ui/button";
import { List, useOpen } from "./parts";
import { CheckRow, FileRow, IncidentRow, type Shipped, ShippedRow, TurnRow } from "./rows";
import { Spent } from "./spent";

/** What a window 900 pixels high has room for, one below the other. */
const [ROWS, TURN_ROWS] = [17, 7];

function Outcome({ outcome }: { outcome: SessionOutcome }): ReactNode {
  const open = useOpen();
  const { asked, counts, turns, files, commits, pulls, checks, incidents } = outcome;
  const shipped: Shipped[] = [...pulls, ...commits];
  const outside = files.length - counts.files;
  const room = ROWS - Math.min(turns.length, TURN_ROWS);
  const [checkRows = 0, shippedRows = 0, incidentRows = 0] = rowsWithin(
    room,
    [checks, shipped, incidents].map(({ length }) => Math.max(1, length)),
  );
  return (
    <>
      <div className="space-y-0.5">
        <h2 className="font-semibold text-[15px]">{describeOutcome(outcome)}</h2>
        {asked && (
          <Button onClick={() => open({ turn: asked.turn })} className="text-left text-soft hover:text-ink">
            <span className="line-clamp-2 wrap-anywhere">
              <span className="font-medium text-ink">Asked:</span> {asked.text}
            </span>
          </Button>
        )}
      </div>
      <List title="Turns" items={turns} rows={TURN_ROWS} isMinor={isMinorTurn} empty="No prompt is on record.">
        {(turn) => <TurnRow turn={turn} />}
      </List>
      <div className="grid items-start gap-x-5 gap-y-3 lg:grid-cols-2">
        <div className="min-w-0 space-y-3">
          <List
            title="Files changed"
            count={outside > 0 ? `${counts.files}, and ${outside} outside the project` : undefined}
            items={files}
            rows={room - 1}
            empty="No call is known to have changed a file."
          >
            {(file) => <FileRow key={file.path} file={file} />}
          </List>
          <Spent outcome={outcome} />
        </div>
        <div className="min-w-0 space-y-3">
          <List title="Last verdict of each check" items={checks} rows={checkRows} empty="No run shows a verdict.">
            {(check) => <CheckRow check={check} />}
          </List>
          <List title="Commits and pull requests" items={shipped} rows={shippedRows} empty="None on record.">
            {(item) => <ShippedRow item={item} />}
          </List>
          <List title="Corrections, breaches and alerts" items={incidents} rows={incidentRows} empty="None found.">
            {(incident) => <IncidentRow incident={incident} />}
          </List>
        </div>
      </div>
    </>
  );
}

export function OutcomeView(): ReactNode {
  const { id, endedAt, rounds, alerts } = useReplay().session;
  // A live session changes more often than its outcome does.
  const subject = useMemo(
    () => ({ id, state: [endedAt, rounds.length, alerts.length] }),
    [id, endedAt, rounds.length, alerts.length],
  );
  return (
    <section aria-label="Outcome" className="mt-2 flex min-h-0 flex-1 flex-col border-t">
      <Loaded view="outcome" of={subject} className="min-h-0 flex-1 space-y-3 overflow-y-auto px-4 py-3 outline-none">
        {(outcome) => <Outcome outcome={outcome} />}
      </Loaded>
    </section>
  );
}
