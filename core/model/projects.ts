// A session's project is its repository, whichever subfolder or worktree it ran in.

import { firstOf, maxBy } from "../util/collections";
import { ownerOfWorktree, pathBelow, withSlashes } from "../util/recorded-paths";
import { baseName } from "../util/text";
import { type Fact, factsOf, projectIn } from "./facts";
import type { Summary } from "./session";

type Placed = Pick<Summary, "project" | "repository">;

export type Placement = Pick<Summary, "repository" | "root">;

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
export function pathInRepository(
  { root, worktrees = [] }: Pick<Summary, "root" | "worktrees">,
  path: string,
): string | undefined {
  if (root === undefined) return undefined;
  const found = [root, ...worktrees].flatMap((folder) => pathBelow(folder, path) ?? []);
  const below = maxBy(found, (one) => -one.length);
  if (below === undefined) return undefined;
  // A subagent may have had a worktree of its own.
  const parts = below.split("/");
  const isInWorktree = ownerOfWorktree(["root", ...parts.slice(0, 3)].join("/")) === "root";
  return parts.slice(isInWorktree ? 3 : 0).join("/") || ".";
}

/** Where in its repository it was started, as a folder of this machine. */
export function folderInRepository(session: Placed & Pick<Summary, "root">): string | undefined {
  const { project, repository } = session;
  if (!project || !repository) return undefined;
  const below = pathInRepository(session, project) ?? ".";
  return withSlashes(below === "." ? repository : `${repository}/${below}`);
}

/** The name that its project goes by. */
export function projectName(session: Placed): string | undefined {
  const project = projectOf(session);
  return project ? baseName(project) : undefined;
}

/** What tells a session from the others of its project: its branch, or else its worktree. */
export function branchLabel({
  branch,
  root,
  repository,
}: Pick<Summary, "branch" | "root" | "repository">): string | undefined {
  return branch ?? (root && repository && baseName(root) !== baseName(repository) ? baseName(root) : undefined);
}

/** A remote's URL as `host/path`, alike for every way to spell it, and without credentials. A local path has none. */
export function remoteName(url: string | undefined): string | undefined {
  const address = /^(?:\w[\w+]*:\/\/(?:[^/]*@)?([^/:]+)(?::\d*)?\/|(?:[^/@]+@)?([^/:\\]{2,}):(?!\/\/))([^?#]+)/;
  const [, host, sshHost, path = ""] = url?.trim().match(address) ?? [];
  const name = path.replace(/^\/+|(\.git)?\/*$/g, "");
  return /\w/.test(name) ? `${host ?? sshHost}/${name}`.toLowerCase() : undefined;
}

/** What the client said of the checkout in which a session started. */
export interface Reported {
  folder: string;
  root?: string;
  /** Of a worktree: a folder of the checkout that it was added to. */
  addedTo?: string;
  remote?: string;
  /** It named a branch or a commit. */
  isInGit: boolean;
}

export function reportedIn(
  facts: readonly Fact[],
  folder = projectIn(factsOf(facts, "session")),
): Reported | undefined {
  if (!folder) return undefined;
  const about = factsOf(facts, "session");
  const around = about.filter(({ root }) => root && pathBelow(root, folder) !== undefined);
  return {
    folder,
    root: maxBy(around, ({ root = "" }) => root.length)?.root,
    addedTo: maxBy(
      around.flatMap(({ addedTo }) => addedTo ?? []),
      ({ length }) => -length,
    ),
    isInGit: about.some(({ branch, head }) => branch || head),
    remote: firstOf(about, ({ project, remote }) => (project === folder ? remote : undefined)),
  };
}
