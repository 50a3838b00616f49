// Whether enough of the backlog has been read for a project's counts to be whole.

import { backlogProgress } from "../derive/backlog";
import { unreadBeforeScan } from "../sessions/health";
import { countUnread } from "../sessions/list";
import { ofLocalProject } from "../sessions/projects";
import type { Store } from "../store/connection";

/** Until all sessions are listed, any project may have more. */
function awaits(store: Store, unread: () => number): boolean {
  const stage = backlogProgress(store)?.stage;
  return stage !== undefined && (stage !== "deriving" || unread() > 0);
}

/** Some sessions of a standard scan are still to be read. */
export function isScanWaiting(store: Store, project: string): boolean {
  return awaits(store, () => unreadBeforeScan(store, project));
}

/** Some of its sessions, of any time, are still to be read. */
export function isProjectWaiting(store: Store, project: string): boolean {
  return awaits(store, () => countUnread(store, ofLocalProject(store, project)));
}

/** A draft is tried on history, and what it is made of depends on that. */
export const TOO_EARLY_TO_TRY =
  "The sessions are still being read, and a draft is tried on all of them. Try again when that is done.";
