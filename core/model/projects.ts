// A session's project is its repository, whichever subfolder or worktree it ran in.

import { isWithin, withSlashes } from "../util/recorded-paths";
import type { Summary } from "./vocabulary";

type Placed = Pick<Summary, "project" | "repository">;

/** Its repository, else its working folder. */
export function projectOf({ project, repository }: Placed): string | null {
  return repository ?? project;
}

/** The same where that is a folder of this machine, with slashes. A bundle's session has none until it is tied to one. */
export function localProjectOf(session: Placed & Pick<Summary, "imported">): string | null {
  const project = session.imported ? session.repository : projectOf(session);
  return project && withSlashes(project);
}

/** A path that the session recorded, from its repository's root and with slashes. Undefined where it is outside. */
export function pathInRepository({ root }: Pick<Summary, "root">, path: string): string | undefined {
  if (root === undefined) return undefined;
  if (withSlashes(path) === withSlashes(root)) return ".";
  return isWithin(root, path) ? withSlashes(path).slice(root.length + 1) : undefined;
}
