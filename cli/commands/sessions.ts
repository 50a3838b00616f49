import { formatCost, formatDate, plural, shortId } from "../../core/util/format";
import { baseName, preview } from "../../core/util/text";
import { listSessions } from "../../db/sessions";
import { countSessions } from "../../db/sessions/list";
import { openCaughtUp } from "../input/reading";
import { harmless, type JsonOption, paint, print, printJson, tell } from "../output/terminal";

const LATEST = 30;

export function sessions({ json, all }: JsonOption & { all?: boolean }): void {
  const store = openCaughtUp();
  const shown = listSessions(store, json || all ? undefined : LATEST);
  if (json) return printJson(shown);
  if (shown.length === 0)
    return tell(
      "No sessions yet. Start reins to read your past ones, record one with reins run -- claude, or try reins demo.",
    );
  const idWidth = shown.reduce((width, { id }) => Math.max(width, shortId(id).length), 8);
  const titleWidth = Math.max(30, (process.stdout.columns ?? 140) - 58 - idWidth);
  const row = (id: string, date: string, project: string, rounds: string, cost: string, title: string): string =>
    harmless(
      [
        shortId(preview(id)).padEnd(idWidth),
        date.padEnd(16),
        preview(project, 18).padEnd(18),
        rounds.padStart(6),
        cost.padStart(8),
        preview(title, titleWidth),
      ].join("  "),
    );
  print([
    paint("dim", row("ID", "LAST ACTIVE", "PROJECT", "ROUNDS", "COST", "TITLE")),
    ...shown.map(({ id, endedAt, project, counts, cost, title }) =>
      row(
        id,
        formatDate(endedAt),
        baseName(project ?? "-"),
        String(counts.rounds),
        formatCost(cost, counts.unpriced),
        title,
      ),
    ),
  ]);
  const older = countSessions(store) - shown.length;
  if (older > 0) tell(`${plural(older, "older session")} not shown. Use --all.`);
}
