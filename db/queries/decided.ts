// All that one rule or hook decided. Its text alone does not say which is meant: many projects have a guard.sh.

import { and, count, desc, eq, inArray, max, notInArray, sql } from "drizzle-orm";
import type { DecidedQuery } from "../../core/model/paths";
import { type Definition, IDLE_EFFECTS, type TrackRecord } from "../../core/session/deciders/rulings";
import { groupBy, sum } from "../../core/util/collections";
import { pathBelow, withSlashes } from "../../core/util/recorded-paths";
import { rulings, sessions } from "../schema";
import { FOLDER_IN_REPOSITORY, REPOSITORY, WORKING_FOLDER } from "../sessions/projects";
import type { Store } from "../store/connection";

/** The rulings of one session, file and effect. */
interface Batch extends Definition {
  session: string;
  effect: string;
  /** The same for all worktrees of a repository, which have the same settings. */
  owner: string | null;
}

const PLACE = sql<string>`json_array(${rulings.session}, ${rulings.path})`;

/** The latest first. */
function batchesOf(store: Store, name: string): Batch[] {
  const { session, path, effect, ruling, at } = rulings;
  const owner = sql<string | null>`coalesce(${FOLDER_IN_REPOSITORY}, ${WORKING_FOLDER})`;
  // Beside max(), SQLite takes the other columns from the row that has it.
  return store
    .select({ session, ruling, project: WORKING_FOLDER, repository: REPOSITORY, owner, times: count(), last: max(at) })
    .from(rulings)
    .innerJoin(sessions, eq(sessions.id, session))
    .where(eq(rulings.name, name))
    .groupBy(session, path, effect)
    .orderBy(desc(max(at)))
    .all()
    .map(({ ruling, last: _last, ...rest }) => ({ ...ruling, ...rest }));
}

function definitionOf(batches: Batch[]): Definition[] {
  const last = batches.find(({ path }) => path) ?? batches[0];
  if (!last) return [];
  const { kind, path, line, isShared, project, repository } = last;
  return [{ kind, path, line, isShared, project, repository, times: sum(batches, ({ times }) => times) }];
}

function trackRecord(store: Store, name: string, batches: Batch[], limit: number): Omit<TrackRecord, "definition"> {
  const acts = batches.filter(({ effect }) => !IDLE_EFFECTS.includes(effect));
  const places = JSON.stringify(batches.map(({ session, path }) => JSON.stringify([session, path])));
  const rows = store
    .select({ row: rulings, summary: sessions.summary })
    .from(rulings)
    .innerJoin(sessions, eq(sessions.id, rulings.session))
    .where(
      and(
        eq(rulings.name, name),
        inArray(PLACE, sql`(select value from json_each(${places}))`),
        acts.length > 0 ? notInArray(rulings.effect, IDLE_EFFECTS) : undefined,
      ),
    )
    .orderBy(desc(rulings.at))
    .limit(limit + 1)
    .all();
  return {
    effects: [...groupBy(batches, ({ effect }) => effect)]
      .map(([effect, own]) => ({ effect, times: sum(own, ({ times }) => times) }))
      .sort((one, other) => other.times - one.times),
    sessions: new Set(batches.map(({ session }) => session)).size,
    hasOlder: rows.length > limit,
    latest: rows
      .slice(0, limit)
      .map(({ row: { ruling, session, step, isTurn, at }, summary: { title, project, repository } }) => ({
        ...ruling,
        session,
        title,
        project,
        repository,
        at,
        step: isTurn ? { turn: step } : { round: step },
      })),
  };
}

/** There is no `record` where the query fits none or several. `namesakes` are all the others that are written alike. */
export function decidedBy(
  store: Store,
  { name, path, project }: DecidedQuery,
  limit: number,
): { record?: TrackRecord; namesakes: Definition[] } {
  // A hook is the same in any of a project's settings files. A rule is not, as the client tells the layers apart.
  const identityOf = (batch: Batch): string => {
    const { kind, path = "", isShared, project, repository, owner } = batch;
    if (isShared) return JSON.stringify([kind, path]);
    if (kind !== "rule" || !path) return JSON.stringify([kind, false, owner]);
    // The main checkout's file may also hold in its subfolders and worktrees.
    const own = pathBelow(project ?? "", path);
    const ofMain = own === undefined && repository ? pathBelow(repository, path) : undefined;
    return JSON.stringify(ofMain ? [kind, ofMain, withSlashes(repository ?? "")] : [kind, own ?? path, owner]);
  };
  const all = [...groupBy(batchesOf(store, name), identityOf).values()];
  const fits = (batch: Batch): boolean =>
    (path === undefined || batch.path === path) && (project === undefined || batch.project === project);
  const fitting = all.filter((batches) => batches.some(fits));
  const own = project === undefined ? [] : fitting.filter(([batch]) => !batch?.isShared);
  const [chosen, rival] = own.length > 0 ? own : fitting;
  const [definition] = chosen && !rival ? definitionOf(chosen) : [];
  const record = chosen && definition && { definition, ...trackRecord(store, name, chosen, limit) };
  return { record, namesakes: all.filter((batches) => !record || batches !== chosen).flatMap(definitionOf) };
}
