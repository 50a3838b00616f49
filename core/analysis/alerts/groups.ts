import type { Alert, ListedAlert } from "../../model/alerts";
import { isOpen } from "../../model/alerts";
import { groupBy } from "../../util/collections";
import { DETECTORS } from ".";

export type AlertView = "open" | "notes" | "silenced";

export interface AlertGroup {
  kind: string;
  title: string;
  description: string;
  isMuted: boolean;
  total: number;
  sessions: number;
  /** Of known pitfalls: how often each came back, and in how many sessions its text was in the window. */
  comebacks: { name: string; times: number; sessions: number; inWindow: number }[];
  latest: ListedAlert[];
}

export const QUIET_KINDS = DETECTORS.flatMap(({ kind, isQuiet }) => (isQuiet ? kind : []));

/** Whether it belongs in a list of alerts and notes. */
export function isListed({ kind }: Alert): boolean {
  return !QUIET_KINDS.includes(kind);
}

export function describeKind(kind: string): Pick<AlertGroup, "kind" | "title" | "description"> {
  const { title = kind, description = "" } = DETECTORS.find((detector) => detector.kind === kind) ?? {};
  return { kind, title, description };
}

function comebacksOf(alerts: ListedAlert[]): AlertGroup["comebacks"] {
  return [...groupBy(alerts, ({ known }) => known?.name)]
    .map(([name, own]) => ({
      name,
      times: own.flatMap(({ calls = [] }) => calls).length,
      sessions: own.length,
      inWindow: own.filter(({ known }) => known?.wasInWindow).length,
    }))
    .sort((a, b) => b.times - a.times);
}

/** Kinds with an open alert come first. Within that, the order of `alerts` is kept. */
export function groupAlerts(alerts: ListedAlert[], muted: Set<string>, limit: number): AlertGroup[] {
  const byKind = groupBy(alerts, ({ kind }) => kind);
  return [...byKind]
    .sort(([, one], [, other]) => Number(other.some(isOpen)) - Number(one.some(isOpen)))
    .map(([kind, own]) => {
      const sessions = new Set(own.map(({ session }) => session.id)).size;
      return {
        ...describeKind(kind),
        isMuted: muted.has(kind),
        total: own.length,
        sessions,
        comebacks: comebacksOf(own),
        latest: own.slice(0, limit),
      };
    });
}
