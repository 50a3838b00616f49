// What needs the user's attention, each thing with the address of the place that shows it.

import { hookBlocksAll } from "../../analysis/alerts/pitfalls/hook-blocks-all";
import { hookFailedOpen } from "../../analysis/alerts/pitfalls/hook-failed-open";
import { placeOf } from "../../analysis/health/report";
import type { ListedAlert } from "../../model/alerts";
import { stopperOf } from "../../model/decision-words";
import type { Gap } from "../../model/gaps";
import type { Finding } from "../../model/health";
import { alertPath, healthPath, sessionPath } from "../../model/paths";
import { projectOf } from "../../model/projects";
import type { Round } from "../../model/rounds";
import type { Summary } from "../../model/session";
import { groupBy } from "../../util/collections";
import { shortTarget, shortTool } from "../../util/format";
import { scriptNameIn } from "../../util/text";
import type { Concern } from "./vocabulary";

type Named = Pick<Summary, "id" | "title" | "project" | "repository">;

export interface Denial {
  tool: string;
  target: string;
  /** The rule, the hook or the mechanism, as a phrase. */
  by: string;
}

export interface Findings {
  alerts: ListedAlert[];
  denials: (Denial & { session: Named; round: string; at: number })[];
  gaps: (Gap & { session: Named; at: number })[];
  errors: (Finding & { project: string; at: number })[];
}

/** What the user refused at a prompt is no news to them. */
export function denialsOf({ toolCalls }: Round): Denial[] {
  return toolCalls
    .filter(({ outcome, decision }) => outcome === "denied" && decision.by !== "human")
    .map(({ tool, target, decision }) => {
      const script = scriptNameIn(decision.source?.hook ?? "");
      const by = script ? `the hook ${script}` : decision.rule ? `the rule ${decision.rule}` : stopperOf(decision);
      return { tool, target, by };
    });
}

/** The latest first. What happened in the same words in one project is one concern, which leads to its latest time. */
export function concernsOf({ alerts, denials, gaps, errors }: Findings): Concern[] {
  const all: Omit<Concern, "times">[] = [
    ...alerts.map((alert) => ({
      kind: [hookFailedOpen.kind, hookBlocksAll.kind].includes(alert.kind) ? ("hook" as const) : ("alert" as const),
      message: alert.message,
      place: alert.session.title,
      project: projectOf(alert.session),
      at: alert.at,
      path: alertPath(alert),
    })),
    ...denials.map(({ tool, target, by, session, round, at }) => ({
      kind: "denial" as const,
      message: `Stopped by ${by}: ${shortTool(tool)}${target && ` “${shortTarget(session.project, target)}”`}`,
      place: session.title,
      project: projectOf(session),
      at,
      path: sessionPath(session.id, { round }),
    })),
    ...gaps.map(({ message, session, after, at }) => ({
      kind: "gap" as const,
      message,
      place: session.title,
      project: projectOf(session),
      at,
      path: sessionPath(session.id, after ? { round: after } : {}),
    })),
    ...errors.map(({ id, message, path, line, project, at }) => ({
      kind: "health" as const,
      message,
      place: placeOf({ path, line }),
      project,
      at,
      path: healthPath(project, { finding: id }),
    })),
  ];
  const alike = groupBy(
    all.sort((a, b) => b.at - a.at),
    ({ kind, project, message }) => JSON.stringify([kind, project, message]),
  );
  return [...alike.values()].flatMap((own) => own.slice(0, 1).map((latest) => ({ ...latest, times: own.length })));
}
