// Not every version marks the responses that a fork copied. All of them log the fork's first prompt in their queue or
// their file history before they write the copies, which keep their times. So a copy is older than its file.

import { type Fact, type Reading, readings } from "../../../model/facts";
import { MAIN_THREAD } from "../../../model/session";
import { type JsonObject, object, text, time } from "../../../util/json";
import { baseName } from "../../../util/text";
import { CLAUDE_CODE } from "../common/names";

export const HISTORY_ROW = "file-history-snapshot";

const SESSION_FILE = /^([\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})\.jsonl$/i;

/** The row names no session, so it is read only in a file that is named after one. */
export function readHistoryRow(row: JsonObject, path: string, line: number): Reading[] {
  const session = baseName(path).match(SESSION_FILE)?.[1];
  const at = time(object(row.snapshot).timestamp);
  if (!session || at === undefined || row.isSnapshotUpdate) return [];
  return readings(
    { harness: CLAUDE_CODE, session, channel: "transcript", at, thread: MAIN_THREAD, part: line },
    `${HISTORY_ROW}:${text(row.messageId)}`,
    [{ type: "session" }],
  );
}

const isOfHistory = ({ type, key }: Fact): boolean => type === "session" && key.startsWith(HISTORY_ROW);

/** When the last prompt was taken up that stands in the file before any message. */
function openedAt(facts: Fact[]): number {
  let firstMessage = Infinity;
  const prompts: Fact[] = [];
  for (const fact of facts) {
    if (fact.channel !== "transcript" || fact.thread !== MAIN_THREAD) continue;
    if (fact.type === "entry" && fact.entry && fact.role) firstMessage = Math.min(firstMessage, fact.part ?? 0);
    else if (isOfHistory(fact) || (fact.type === "dequeued" && fact.to === "next_turn")) prompts.push(fact);
  }
  return prompts.reduce((last, { part = 0, at = 0 }) => (part < firstMessage ? Math.max(last, at) : last), 0);
}

export function relateCopies(facts: Fact[]): Fact[] {
  const opened = openedAt(facts);
  return facts
    .filter((fact) => !isOfHistory(fact))
    .map((fact) =>
      fact.type === "request" && fact.channel === "transcript" && (fact.at ?? opened) < opened
        ? { ...fact, copied: true }
        : fact,
    );
}
