// `reins blame`: the sessions that wrote a commit, a file or a line.

import { readFileSync, statSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { answerOf, authorsOf } from "../../../core/analysis/blame/answer";
import type { Blame, Credit } from "../../../core/analysis/blame/vocabulary";
import { attempt } from "../../../core/util/attempt";
import { plural } from "../../../core/util/format";
import { isWithin, withSlashes } from "../../../core/util/recorded-paths";
import { decodeText } from "../../../core/util/text";
import { checkoutsOf, realPath } from "../../../db/exclusions/repository";
import { type Place, ProjectWrites } from "../../../db/queries/blame";
import { homeOf, type Store } from "../../../db/store/connection";
import { blobAt, readCommit, versionsOf } from "../../git/blame";
import { readBlobs } from "../../git/blobs";
import { MAX_FILE_BYTES } from "./changes";
import { blameCommit, blameFile, type Found } from "./credits";
import { blameLine } from "./line";

/** It quotes nothing but what was asked. */
export interface Problem {
  problem: string;
  /** Another project may have it. */
  isMissing?: true;
}

export interface Reach {
  /** Only files of the folder's own checkout are looked at. */
  isConfined?: boolean;
  mayShow?(session: string): boolean;
}

const HASH = /^[\da-f]{7,64}$/i;
/** With a column, as editors and compilers print it. */
const WITH_LINE = /^(.+?):(\d+)(?::\d+)?$/s;

const entryAt = (path: string): ReturnType<typeof statSync> => attempt(() => statSync(path));

function placeOf(store: Store, folder: string): Place {
  return checkoutsOf(homeOf(store), folder)[0] ?? { root: realPath(folder) };
}

/** Of a file that is gone: as the last commit to have it left it. */
function lastText(root: string, path: string): { text?: string; head: string } {
  const blob = blobAt(root, "HEAD", path);
  const removal = blob ? undefined : versionsOf(root, "HEAD", [path])[0];
  const id = blob ?? removal?.before;
  return { text: id && readBlobs(root, [id], MAX_FILE_BYTES).get(id), head: removal ? `${removal.commit}^` : "HEAD" };
}

function findPath(project: ProjectWrites, path: string, line: number | undefined): Found | Problem | undefined {
  const { root } = project.place;
  const entry = entryAt(join(root, path));
  if (entry && !entry.isFile()) return { problem: `${path || "That"} is not a file. Name a file, or a commit.` };
  const isTooLarge = entry !== undefined && entry.size > MAX_FILE_BYTES;
  const read = (): string => (isTooLarge ? "" : decodeText(readFileSync(join(root, path))));
  const { text, head } = entry ? { text: attempt(read), head: "HEAD" } : lastText(root, path);
  if (line === undefined) {
    const found = blameFile(project, path, text ?? "");
    return entry || text !== undefined || found.credits.length > 0 ? found : undefined;
  }
  if (isTooLarge) return { problem: `${path} is too large to be searched by line.` };
  if (entry && text === undefined) return { problem: `${path} cannot be read.` };
  if (text === undefined) return undefined;
  const count = text === "" ? 0 : text.replace(/\n$/, "").split("\n").length;
  if (line < 1 || line > count)
    return { problem: `${path} has ${plural(count, "line")}, so there is no line ${line}.` };
  return blameLine(project, path, line, text, head);
}

function findCommit(project: ProjectWrites, name: string): Found | undefined {
  const commit = readCommit(project.place.root, name);
  if (commit) return blameCommit(project, commit);
  // It may have been squashed away, or never pushed.
  const made = HASH.test(name) ? project.withHash(name.toLowerCase()) : [];
  const [first] = made;
  const credits = made.map((write): Credit => ({ write, basis: "hash" }));
  return first && { target: { kind: "commit", commit: { hash: name.toLowerCase(), subject: first.subject } }, credits };
}

/** `asked` is a commit, a path from `folder`, or `PATH:LINE`. A file that is there comes before a commit of its name. */
export function blame(
  store: Store,
  folder: string,
  asked: string,
  { isConfined, mayShow = () => true }: Reach = {},
): Blame | Problem {
  if (asked.trim() === "" || asked.includes("\0")) return { problem: "Name a commit, a file, or a line as PATH:LINE." };
  const here = placeOf(store, folder);
  const whole = entryAt(resolve(folder, asked));
  const [, name = asked, number] = (whole ? undefined : asked.match(WITH_LINE)) ?? [];
  const answer = (project: ProjectWrites, { target, credits }: Found): Blame => {
    const authors = authorsOf(credits, (id) => project.withTurns(id));
    const { root, repository = root } = project.place;
    return { authors, project: repository, target, answer: answerOf(target, authors, project.firstAt()) };
  };
  if (!whole?.isFile() && number === undefined && !isAbsolute(asked)) {
    const project = new ProjectWrites(store, here, mayShow);
    const found = findCommit(project, asked);
    if (found) return answer(project, found);
  }
  const file = realPath(resolve(folder, name));
  const isInside = file === here.root || isWithin(here.root, file);
  if (isConfined && !isInside) return { problem: `${name} is outside the project.`, isMissing: true };
  // It may be in a submodule, or in another project.
  const [nearest] = checkoutsOf(homeOf(store), file === here.root ? file : dirname(file));
  const project = new ProjectWrites(store, nearest ?? (isInside ? here : { root: dirname(file) }), mayShow);
  const found = findPath(project, withSlashes(relative(project.place.root, file)), number ? Number(number) : undefined);
  if (!found) return { problem: `Neither git nor a session knows a commit or a file "${name}".`, isMissing: true };
  return "problem" in found ? found : answer(project, found);
}

/** In the first of the projects to have it. */
export function blameAmong(store: Store, projects: string[], asked: string): Blame | Problem {
  let [missing, elsewhere]: [Problem, Blame | undefined] = [{ problem: "No project is on record." }, undefined];
  for (const folder of projects) {
    const found = blame(store, folder, asked, { isConfined: true });
    if ("problem" in found && found.isMissing) missing = found;
    // A hash is on record whichever project is asked, but only its own has the commit.
    else if (!("problem" in found) && found.target.kind === "commit" && !found.target.commit?.at) elsewhere ??= found;
    else return found;
  }
  return elsewhere ?? missing;
}
