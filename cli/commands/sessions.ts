import { hasWork } from "../../core/model/describe";
import { projectName } from "../../core/model/projects";
import { describeCost } from "../../core/model/usage";
import { formatDate, plural, shortId } from "../../core/util/format";
import { preview } from "../../core/util/text";
import { listSessions } from "../../db/sessions";
import { countSessions, WITH_WORK } from "../../db/sessions/list";
import { openCaughtUp } from "../input/reading";
import { harmless, type JsonOption, paint, print, printJson, tell } from "../output/terminal";

const LATEST = 30;

export function sessions({ json, all }: JsonOption & { all?: boolean }): void {
  const store = openCaughtUp();
  // What warm-ups used is part of the totals that programs add up.
  if (json)
    return printJson(
      listSessions(store).map((summary) => (hasWork(summary) ? summary : { ...summary, sideRequestsOnly: true })),
    );
  const shown = listSessions(store, all ? undefined : LATEST, WITH_WORK);
  if (shown.length === 0)
    return tell(
      "No sessions yet. Start reins to read your past ones, record one with reins run -- claude, or try reins demo.",
    );
  const idWidth = shown.reduce((width, { id }) => Math.max(width, shortId(id).length), 8);
  const titleWidth = Math.max(30, (process.stdout.columns ?? 140) - 59 - idWidth);
  const row = (id: string, date: string, project: string, rounds: string, cost: string, title: string): string =>
    harmless(
      [
        shortId(preview(id)).padEnd(idWidth),
        date.padEnd(16),
        preview(project, 18).padEnd(18),
        rounds.padStart(6),
        cost.padStart(9),
        preview(title, titleWidth),
      ].join("  "),
    );
  print([
    paint("dim", row("ID", "LAST ACTIVE", "PROJECT", "ROUNDS", "COST", "TITLE")),
    ...shown.map(({ id, endedAt, counts, cost, title, ...session }) =>
      row(
        id,
        formatDate(endedAt),
        projectName(session) ?? "-",
        String(counts.rounds),
        describeCost({ cost, counts }),
        title,
      ),
    ),
  ]);
  const older = countSessions(store) - shown.length;
  if (older > 0) tell(`${plural(older, "older session")} not shown. Use --all.`);
}
