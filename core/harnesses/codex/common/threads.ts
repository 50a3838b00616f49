// Every record is kept under the id of its thread. A session has the id of its first thread, to which the others are tied.

import type { Claim } from "../../../model/claims";
import { tie } from "../../../protocols/wire/ties";
import { text } from "../../../util/json";
import { baseName } from "../../../util/text";
import { REVIEW } from "./names";

interface Lineage {
  thread: string;
  session?: unknown;
  parent?: unknown;
  /** What Codex calls this kind of subagent. */
  kind?: string;
  /** Its place in the team, such as `/root/look`. */
  path?: unknown;
  role?: unknown;
}

const PURPOSES = new Map([
  ["guardian", REVIEW],
  ["memory_consolidation", "memory upkeep"],
]);

export function threadClaims({ thread, session, parent, kind, path, role }: Lineage): Claim[] {
  const above = [text(session), text(parent)].find((id) => id && id !== thread);
  if (!above) return [];
  const purpose = PURPOSES.get(kind ?? "");
  const task = purpose ? undefined : text(path)?.match(/^\/root\/.+/)?.[0];
  const agent = purpose === REVIEW ? "Reviewer" : (text(role) ?? (kind === "review" ? kind : undefined));
  return [tie(thread, above, "named"), { type: "thread", purpose, agent, description: task && baseName(task) }];
}
