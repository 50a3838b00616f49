import type { Revision } from "../../../core/analysis/health/trend/vocabulary";
import type { Vitals } from "../../../core/model/session-use";
import { checkoutsOf } from "../../../db/exclusions/repository";
import { type LoadedTrend, loadTrend } from "../../../db/queries/health";
import { homeOf, type Store } from "../../../db/store/connection";
import { harnessCommits } from "./commits";

export function commitsOf(store: Store, project: string): (sessions: Vitals[]) => Revision[] {
  return (sessions) => {
    const [checkout] = checkoutsOf(homeOf(store), project);
    return checkout ? harnessCommits(project, checkout.root, sessions) : [];
  };
}

/** From the project's sessions, scans and git history. `project` has slashes. */
export function projectTrend(store: Store, project: string, now = Date.now()): LoadedTrend {
  return loadTrend(store, project, now, commitsOf(store, project));
}
