import { backlog } from "../schema";
import { perStore, type Store } from "../store/connection";

const anyWaiting = perStore((store) => store.select({ id: backlog.evidence }).from(backlog).limit(1).prepare());

/** Some evidence still waits its turn, so whatever is drawn from several sessions may be only a part. */
export function hasBacklog(store: Store): boolean {
  return anyWaiting(store).get() !== undefined;
}
