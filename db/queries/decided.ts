// All that one rule or hook decided. Its text alone does not say which is meant: many projects have a guard.sh.

import { join, relative } from "node:path";
import { and, count, desc, eq, inArray, max, notInArray, sql } from "drizzle-orm";
import type { DecidedQuery } from "../../core/model/paths";
import { type Definition, IDLE_EFFECTS, type TrackRecord } from "../../core/session/deciders/rulings";
import { groupBy, sum } from "../../core/util/collections";
import { relativeTo } from "../../core/util/format";
import { remembered } from "../../core/util/memo";
import { withSlashes } from "../../core/util/recorded-paths";
import { checkoutsOf, realPath } from "../exclusions/repository";
import { rulings, sessions } from "../schema";
import { WORKING_FOLDER } from "../sessions/projects";
import { homeOf, type Store } from "../store/connection";

/** The rulings of one session, file and effect. */
interface Batch extends Definition {
  session: string;
  effect: string;
  isImported: boolean;
}

const PLACE = sql<string>`json_array(${rulings.session}, ${rulings.path})`;

/** The latest first. */
function batchesOf(store: Store, name: string): Batch[] {
  const { session, path, effect, ruling, at } = rulings;
  const imported = sql<number | null>`${sessions.summary} ->> 'imported'`;
  // Beside max(), SQLite takes the other columns from the row that has it.
  return store
    .select({ session, ruling, project: WORKING_FOLDER, imported, times: count(), last: max(at) })
    .from(rulings)
    .innerJoin(sessions, eq(sessions.id, session))
    .where(eq(rulings.name, name))
    .groupBy(session, path, effect)
    .orderBy(desc(max(at)))
    .all()
    .map(({ ruling, imported, last: _last, ...rest }) => ({ ...ruling, ...rest, isImported: Boolean(imported) }));
}

/** The worktrees of a repository have the same settings, so they are one project. */
function inMainCheckout(store: Store, project: string): string {
  const [checkout] = checkoutsOf(homeOf(store), project);
  return checkout?.isWorktree ? join(checkout.repository, relative(checkout.root, realPath(project))) : project;
}

function definitionOf(batches: Batch[]): Definition[] {
  const last = batches.find(({ path }) => path) ?? batches[0];
  if (!last) return [];
  const { kind, path, line, isShared, project } = last;
  return [{ kind, path, line, isShared, project, times: sum(batches, ({ times }) => times) }];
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
    latest: rows.slice(0, limit).map(({ row: { ruling, session, step, isTurn, at }, summary: { title, project } }) => ({
      ...ruling,
      session,
      title,
      project,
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
  const folders = new Map<string, string>();
  const ownerOf = ({ project: folder, isImported }: Batch): string | null =>
    folder && !isImported ? remembered(folders, folder, () => inMainCheckout(store, folder)) : folder;
  // A hook is the same in any of a project's settings files. A rule is not, as the client tells the layers apart.
  const identityOf = (batch: Batch): string => {
    const file = batch.kind === "rule" && batch.path && withSlashes(relativeTo(batch.project, batch.path));
    return JSON.stringify(batch.isShared ? [batch.kind, batch.path] : [batch.kind, file, ownerOf(batch)]);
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
