// The alerts and findings that the start of an id could mean.

import type { Topic } from "../../../core/analysis/lessons/learn/lesson";
import type { Scan } from "../../../core/model/health";
import { attempt } from "../../../core/util/attempt";
import { maxBy } from "../../../core/util/collections";
import { isWithin, withSlashes } from "../../../core/util/recorded-paths";
import { checkoutOnDisk } from "../../../db/exclusions/checkout-on-disk";
import { knownProjects, latestScan } from "../../../db/sessions/scans";
import { homeOf, type Store } from "../../../db/store/connection";
import { scanProject } from "../health";
import { matchAlerts } from "./alert";

function findingsIn(project: string, scan: Scan | undefined, prefix: string): Topic[] {
  const all = [...(scan?.findings ?? []), ...(scan?.ignored ?? [])];
  return all.flatMap(({ id }) => (id.startsWith(prefix) ? { id, project } : []));
}

/** The same fault has the same id in any project, so the project that `folder` is in comes first. */
export function topicsFor(store: Store, prefix: string, folder: string): Topic[] {
  const known = knownProjects(store);
  const here = withSlashes(folder);
  const root = checkoutOnDisk(homeOf(store), folder)?.root;
  const around = [...known, ...(root ? [withSlashes(root)] : [])].filter((project) => isWithin(project, here));
  const own = maxBy(around, ({ length }) => length) ?? here;
  const kept = (project: string): Topic[] => findingsIn(project, latestScan(store, project), prefix);
  const alerts = matchAlerts(store, prefix).map((id) => ({ id }));
  const near = [...alerts, ...kept(own)];
  if (near.length > 0) return near;
  // Not every scan is kept.
  const scanned = findingsIn(
    own,
    attempt(() => scanProject(own, store)),
    prefix,
  );
  return scanned.length > 0 ? scanned : known.filter((project) => project !== own).flatMap(kept);
}
