// Choosing sessions by their project.

import { existsSync } from "node:fs";
import { join, relative } from "node:path";
import { eq, or, type SQL, sql } from "drizzle-orm";
import { withSlashes } from "../../core/util/recorded-paths";
import { type Checkout, checkoutsOf, realPath } from "../exclusions/repository";
import { sessions } from "../schema";
import { homeOf, type Store } from "../store/connection";

export const WORKING_FOLDER = sql<string | null>`${sessions.summary} ->> 'project'`;
export const REPOSITORY = sql<string | null>`${sessions.summary} ->> 'repository'`;

const slashed = (path: SQL): SQL => sql`replace(${path}, '\\', '/')`;

/** As `localProjectOf` gives it. */
export const PROJECT_OF_SESSION = sql<string | null>`
  iif(${sessions.summary} ->> 'imported', ${slashed(REPOSITORY)}, ${slashed(sql`${sessions.project}`)})`;

/** As `folderInRepository` gives it. */
export const FOLDER_IN_REPOSITORY = slashed(
  sql`${REPOSITORY} || substr(${WORKING_FOLDER}, length(${sessions.summary} ->> 'root') + 1)`,
);

/** For a project as the list names it. Any other folder stands for the sessions that were started in it. */
export function ofProject(project: string): SQL {
  const isListed = sql`exists (select 1 from ${sessions} as listed where listed.project = ${project})`;
  return sql`iif(${isListed}, ${sessions.project}, ${WORKING_FOLDER}) = ${project}`;
}

/** The same place in the main checkout, with slashes. */
function inMainCheckout(store: Store, folder: string): { place: string; checkout?: Checkout } {
  const [checkout] = checkoutsOf(homeOf(store), folder);
  const place = checkout ? join(checkout.repository, relative(checkout.root, realPath(folder))) : folder;
  return { place: withSlashes(place), checkout };
}

/** A worktree is no project of its own, unless its repository is bare and so has no files to show. */
export function projectOfFolder(store: Store, folder: string): string {
  const { place, checkout } = inMainCheckout(store, folder);
  return checkout?.isWorktree && existsSync(join(checkout.repository, ".git")) ? place : folder;
}

/**
 * For a folder of this machine, with slashes. Any checkout stands for its whole repository. A subfolder may have a
 * harness of its own, so it stands for the sessions that were started at that place, in any checkout.
 */
export function ofLocalProject(store: Store, folder: string): SQL | undefined {
  const { place } = inMainCheckout(store, folder);
  const startedHere = sql`${PROJECT_OF_SESSION} is not null and ${slashed(WORKING_FOLDER)} = ${folder}`;
  return or(eq(PROJECT_OF_SESSION, place), eq(FOLDER_IN_REPOSITORY, place), startedHere);
}
