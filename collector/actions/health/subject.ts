// Gathers what the checks look at on disk.

import { lstatSync, readFileSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { HARNESSES } from "../../../core/harnesses";
import type { HarnessFile } from "../../../core/model/evidence";
import type { Subject } from "../../../core/model/interfaces/check";
import { attempt } from "../../../core/util/attempt";
import { withSlashes } from "../../../core/util/recorded-paths";
import { errorMessage } from "../../../core/util/text";
import { firstClientWith } from "../../harnesses";
import { MAX_FILE_BYTES } from "../../system/disk";
import type { Listing } from "./listing";
import { treeOf } from "./tree";

const FOLDERS = firstClientWith("folders");

/** Instructions in these belong to other projects. */
const SAMPLES = /(^|\/)(vendor|third[-_]party|(__)?fixtures(__)?|testdata|templates?|examples?)\//;

/** Undefined where there is simply no such file. */
function whyUnreadable(path: string): string | undefined {
  if (!attempt(() => lstatSync(path, { throwIfNoEntry: false }))) return undefined;
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return "it is a link that leads nowhere";
    if (!stats.isFile()) return undefined;
    if (stats.size > MAX_FILE_BYTES) return `it has ${Math.round(stats.size / 1024)} KB`;
    readFileSync(path);
    return undefined;
  } catch (error) {
    return errorMessage(error).startsWith("ELOOP") ? "it is a link that leads to itself" : "it cannot be opened";
  }
}

/** Of the names of one file, the one that the client looks for is kept, and of those the shortest. */
function distinct(files: HarnessFile[]): HarnessFile[] {
  const rank = ({ path }: HarnessFile): number => path.length + (FOLDERS.instructions.preferred.test(path) ? 0 : 1e4);
  const byTarget = new Map(
    files.toSorted((a, b) => rank(b) - rank(a)).map((file) => [realpathSync.native(file.path), file]),
  );
  const kept = new Set(byTarget.values());
  return files.filter((file) => kept.has(file));
}

export function subjectOf(folder: string, listing?: Listing): Subject {
  const [project = "", home = "", config = ""] = [folder, homedir(), FOLDERS.config()].map(withSlashes);
  const tree = treeOf(project, listing);
  if (tree.kindOf(project) !== "folder")
    return { project, isAway: true, home, config, files: [], unreadable: [], parts: [], tree };
  const nested = tree.files.filter(
    (path) => path.endsWith(".md") && FOLDERS.instructions.any.test(path) && !SAMPLES.test(path),
  );
  const { found, missed } = FOLDERS.find(
    folder,
    nested.map((path) => `${project}/${path}`),
  );
  const named = distinct(found).map((file) => ({ ...file, path: withSlashes(file.path) }));
  const isText = ({ text }: HarnessFile): boolean => !text.includes("\0");
  // To a shell, a CR is part of the line.
  const endInCr = named.flatMap(({ path, role, text }) =>
    role !== "hook_script" && /^[^\n]*\r(?!\n)/.test(text) ? path : [],
  );
  const files = named
    .filter(isText)
    .map((file) => (endInCr.includes(file.path) ? { ...file, text: file.text.replace(/\r(?!\n)/g, "\n") } : file));
  const unreadable = [
    ...named.filter((file) => !isText(file)).map(({ path }) => ({ path, reason: "it is not UTF-8 text" })),
    ...missed.flatMap((path) => {
      const reason = whyUnreadable(path);
      return reason ? { path: withSlashes(path), reason } : [];
    }),
  ];
  const place = { project, home, config, files, tree };
  return { ...place, unreadable, endInCr, parts: HARNESSES.flatMap(({ health }) => health?.partsOf(place) ?? []) };
}
