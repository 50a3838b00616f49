import { formatCost, formatDate, plural, shortId } from "../core/format";
import { baseName, preview } from "../core/text";
import { listSessions } from "../db/sessions";
import { openCaughtUp } from "./reading";
import { harmless, type JsonOption, paint, print, printJson, tell } from "./terminal";

const LATEST = 30;

export function sessions({ json, all }: JsonOption & { all?: boolean }): void {
  const found = listSessions(openCaughtUp());
  if (json) return printJson(found);
  if (found.length === 0)
    return tell("No sessions yet. Record one with reins run -- claude, or read old ones with reins import PATH.");
  const shown = all ? found : found.slice(0, LATEST);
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
  if (shown.length < found.length)
    tell(`${plural(found.length - shown.length, "older session")} not shown. Use --all.`);
}
