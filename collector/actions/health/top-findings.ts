// The start page's scans. They are not kept, so what is new stays new.

import { setImmediate } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { PROJECT_CONFIG } from "../../../core/analysis/health/ignores";
import { STANDARD_DAYS } from "../../../core/model/health";
import { DAY_MS } from "../../../core/util/days";
import {
  type ProjectFindings,
  projectFindingsOf,
  type TopFindings,
  topFindingsOf,
} from "../../../core/views/start-page/top-findings";
import { isScanWaiting } from "../../../db/queries/readiness";
import { type ActiveProject, activeProjects, workIn } from "../../../db/queries/work";
import { stepsBeforeScan } from "../../../db/sessions/health";
import { perStore, type Store } from "../../../db/store/connection";
import { statsOf } from "../../system/home";
import { checkFiles } from "./check-files";
import { projectHistory, withProjectIgnores, withSessions } from "./scan-project";

const MAX_PROJECTS = 5;
/** A scan holds for this long, unless a session comes or goes or a harness file changes. New rounds do not outdate it. */
const RESCAN_MS = 60_000;

interface Scanned extends ActiveProject {
  at: number;
  /** The harness files, and when they were last changed. */
  paths: string[];
  stamp: string;
  findings: ProjectFindings;
}

const scansOf = perStore(() => new LRUCache<string, Scanned>({ max: 50 }));

const stampOf = (paths: string[]): string => paths.map((path) => statsOf(path)?.mtimeMs).join();

function holds(known: Scanned, { sessions }: ActiveProject): boolean {
  return Date.now() - known.at < RESCAN_MS && known.sessions === sessions && known.stamp === stampOf(known.paths);
}

function scan(store: Store, active: ActiveProject): Scanned {
  const [{ project, lastAt }, at] = [active, Date.now()];
  const checked = checkFiles(project);
  const paths = [`${project}/${PROJECT_CONFIG}`, ...checked.onDisk.files.map(({ path }) => path)];
  const stamp = stampOf(paths);
  const history = projectHistory(store, project, at);
  // Searching the examples' sessions for secrets takes seconds, and this goes only to a page that lists those sessions.
  const found = withSessions(checked, history && { ...history, masked: (finding) => finding }, at);
  const work = workIn(store, project, found.window ?? { from: lastAt, to: lastAt });
  return { ...active, at, paths, stamp, findings: projectFindingsOf(withProjectIgnores(found), work) };
}

async function findingsOf(store: Store, active: ActiveProject): Promise<ProjectFindings> {
  const current = (): Scanned | undefined => {
    const known = scansOf(store).get(active.project);
    return known && holds(known, active) ? known : undefined;
  };
  // Pages are served between the steps.
  if (!current()) for (const _step of stepsBeforeScan(store, active.project)) await setImmediate();
  const scanned = current() ?? scan(store, active);
  scansOf(store).set(active.project, scanned);
  return scanned.findings;
}

/** Of the project that the list is filtered by, or else of those that were worked in last. */
export async function topFindings(store: Store, listed?: string): Promise<TopFindings> {
  const all = activeProjects(store, listed);
  const from = (all[0]?.lastAt ?? 0) - STANDARD_DAYS * DAY_MS;
  const found: ProjectFindings[] = [];
  const recent = all.filter(({ lastAt }) => lastAt >= from).slice(0, MAX_PROJECTS);
  // Counts of a part of a project's sessions would mislead, so it waits until all are read.
  const ready = recent.filter(({ project }) => !isScanWaiting(store, project));
  for (const active of ready) {
    found.push(await findingsOf(store, active));
    await setImmediate();
  }
  const waiting = recent.filter((active) => !ready.includes(active)).map(({ project }) => project);
  return { ...topFindingsOf(found, all.length - recent.length), ...(waiting.length > 0 && { waiting }) };
}
