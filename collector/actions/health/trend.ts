import { checkoutsOf } from "../../../db/exclusions/repository";
import { type LoadedTrend, loadTrend } from "../../../db/queries/health";
import { homeOf, type Store } from "../../../db/store/connection";
import { harnessCommits } from "./commits";

/** From the project's sessions, scans and git history. `project` has slashes. */
export function projectTrend(store: Store, project: string, now = Date.now()): LoadedTrend {
  const [checkout] = checkoutsOf(homeOf(store), project);
  return loadTrend(store, project, now, (sessions) =>
    checkout ? harnessCommits(project, checkout.root, sessions) : [],
  );
}
