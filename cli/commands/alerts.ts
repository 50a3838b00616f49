import { groupAlerts, isListed } from "../../core/analysis/alerts/groups";
import type { ListedAlert } from "../../core/model/alerts";
import { figuresOf, isOpen } from "../../core/model/alerts";
import { formatDate, plural, shortId } from "../../core/util/format";
import { preview } from "../../core/util/text";
import { listAlerts } from "../../db/sessions/alerts";
import { openCaughtUp } from "../input/reading";
import { harmless, type JsonOption, paint, print, printJson, tell } from "../output/terminal";

const LATEST = 5;

function alertLines(alert: ListedAlert): string[] {
  const { id, at, session, message, silenced } = alert;
  const facts = [formatDate(at), `session ${shortId(session.id)}`, ...figuresOf(alert), silenced];
  return [
    `  ${id.slice(0, 8)}  ${harmless(preview(message, 300))}`,
    paint("dim", `            ${harmless(preview(facts.filter(Boolean).join(" · ")))}`),
  ];
}

export async function alerts({ json, all }: JsonOption & { all?: boolean }): Promise<void> {
  const raised = listAlerts(await openCaughtUp());
  if (json) return printJson(raised);
  const found = raised.filter(isListed);
  const groups = groupAlerts(all ? found : found.filter(isOpen), new Set(), all ? found.length : LATEST);
  if (groups.length === 0) tell("No open alerts.");
  for (const { title, total, sessions, latest } of groups)
    print([`${paint("bold", title)}  ${total} in ${plural(sessions, "session")}`, ...latest.flatMap(alertLines), ""]);
  const hidden = found.length - groups.flatMap(({ latest }) => latest).length;
  if (hidden > 0) tell(`${hidden} more are older, notes or silenced. Use --all.`);
}
