import type { Summary } from "./vocabulary";

/** `from` and `to` are days in local time, as `2026-03-09`. Both count. */
export type SessionFilter = Partial<Record<"q" | "project" | "harness" | "from" | "to", string>>;

export function filterSessions(sessions: Summary[], { q = "", project, harness, from, to }: SessionFilter): Summary[] {
  const fold = (text: string): string => text.normalize("NFKC").toLowerCase();
  const words = fold(q).split(/\s+/);
  const earliest = new Date(`${from}T00:00`).getTime() || Number.NEGATIVE_INFINITY;
  const latest = new Date(`${to}T23:59:59.999`).getTime() || Number.POSITIVE_INFINITY;
  return sessions.filter((session) => {
    if ((project && session.project !== project) || (harness && session.harness !== harness)) return false;
    const searched = fold(`${session.title} ${session.project ?? ""} ${session.id}`);
    return session.endedAt >= earliest && session.startedAt <= latest && words.every((word) => searched.includes(word));
  });
}
