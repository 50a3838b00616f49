import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { sweep } from "../../collector/recorder/sweep";
import { reinsHome } from "../../collector/system/home";
import { type FoundFile, findWithSideFiles, newestFirst } from "../../collector/transcripts/find";
import { importFiles } from "../../collector/transcripts/import-files";
import { placeSessions, repositoryNamed, tieSessions } from "../../collector/transcripts/repositories";
import { Snapshots } from "../../collector/transcripts/snapshots";
import { groupBy } from "../../core/util/collections";
import { plural } from "../../core/util/format";
import { catchUp, indexSteps } from "../../db/derive";
import { isHiddenFile, unhideFile } from "../../db/evidence/files";
import { excludedFolders } from "../../db/exclusions";
import { problemsByFile } from "../../db/queries/status";
import { sessionsChangedSince } from "../../db/sessions";
import { sessionsOfEvidence } from "../../db/sessions/checkouts";
import { healthSteps } from "../../db/sessions/health";
import type { Store } from "../../db/store/connection";
import { currentRevision } from "../../db/store/counters";
import { openStore } from "../../db/store/open";
import { keepReserve } from "../../db/store/reserve";
import { ProgressLine } from "../output/progress";
import { type JsonOption, printJson, tell } from "../output/terminal";
import { isBundleFile, takeBundle } from "./import-bundle";

const MAX_MESSAGES_PER_FILE = 6;
const MAX_FOLDERS = 5;

function filesAt(paths: string[], fail: (message: string) => void): FoundFile[] {
  const found = paths.flatMap((path) => {
    const files = findWithSideFiles(resolve(path), fail);
    if (files.length === 0)
      fail(
        existsSync(path)
          ? `${path} holds no transcripts (.jsonl, .jsonl.zst or .jsonl.zstd files).`
          : `${path}: no such file or folder.`,
      );
    return files;
  });
  return newestFirst([...new Map(found.map((file) => [file.path, file])).values()]);
}

/** A pruned session comes back only where its own file is named, never with a whole folder. */
function restore(store: Store, paths: string[]): Set<string> {
  const named = paths.filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  const files = named.flatMap((path) => findWithSideFiles(resolve(path), () => undefined)).map(({ path }) => path);
  for (const path of files) unhideFile(store, path);
  return new Set(files);
}

/** A file that is named by itself is tied whatever its clues say. */
function tie(
  store: Store,
  repository: string,
  paths: string[],
  ids: string[],
  warn: (message: string) => void,
): number {
  const [only = "", second] = paths;
  const isSure = second === undefined && statSync(only, { throwIfNoEntry: false })?.isFile() === true;
  const { tied, left } = tieSessions(store, ids, repository, isSure);
  const folders = [...groupBy(left, String)].sort(([, one], [, other]) => other.length - one.length);
  const lines = folders.slice(0, MAX_FOLDERS).map(([folder, own]) => `${plural(own.length, "session")} of ${folder}`);
  if (folders.length > MAX_FOLDERS) lines.push(`those of ${plural(folders.length - MAX_FOLDERS, "other folder")}`);
  if (left.length > 0)
    warn(
      `Not tied, as nothing shows that they are of ${repository}: ${lines.join("; ")}. To tie one all the same, import its file by itself.`,
    );
  return tied;
}

interface ImportOptions extends JsonOption {
  project?: string;
}

export async function importTranscripts(paths: string[], { json, project }: ImportOptions): Promise<void> {
  const progress = new ProgressLine();
  const problems: string[] = [];
  const warn = (message: string): void => {
    progress.clear();
    problems.push(message);
    tell(message);
  };
  const fail = (message: string): void => {
    warn(message);
    process.exitCode = 1;
  };
  const onUnfinished = (path: string, line: number): void => {
    (line === 1 ? fail : warn)(
      `${path}:${line}: the last line is not whole JSON. It will be read once it is finished.`,
    );
  };

  const bundles = paths.filter(isBundleFile);
  const files = filesAt(
    paths.filter((path) => !bundles.includes(path)),
    fail,
  );
  // Throws where config.json is broken, before anything is read.
  excludedFolders(reinsHome());
  const repository = project === undefined ? undefined : repositoryNamed(reinsHome(), project);
  const store = openStore(reinsHome());
  keepReserve(reinsHome());
  const revision = currentRevision(store);
  const snapshots = new Snapshots(store);
  const restores = restore(store, paths);
  const bundled = bundles.flatMap((path) => takeBundle(store, path, { warn, fail }) ?? []);
  await importFiles(files, { store, report: fail, onUnfinished, restores }, snapshots, progress.showDeriving);
  catchUp(store, progress.showDeriving);
  sweep(store);
  placeSessions(store);
  const named = (): string[] =>
    sessionsOfEvidence(
      store,
      files.map(({ path }) => path),
      bundled.flatMap(({ pieces }) => pieces),
    );
  const tied = repository === undefined ? undefined : tie(store, repository, paths, named(), warn);
  // The clone may be new to Reins, and place earlier sessions too.
  if (tied) placeSessions(store);
  const changed = sessionsChangedSince(store, revision, -1);
  snapshots.takeOfPastSessions(changed);
  Array.from(snapshots.takeOfUnwatchedSessions());
  catchUp(store);
  for (const step of indexSteps(store)) progress.showDeriving(step);
  for (const { done, total } of healthSteps(store)) progress.show("Looking for what recurs", done, total);
  progress.clear();

  const broken = problemsByFile(store);
  for (const { path } of files) {
    const { messages = [], hasFacts = true } = broken.get(path) ?? {};
    for (const message of messages.slice(0, MAX_MESSAGES_PER_FILE)) warn(message);
    // A folder may hold other logs beside its transcripts.
    if (!hasFacts)
      (paths.some((named) => resolve(named) === path) || files.length === 1 ? fail : warn)(
        `${path} is not a transcript of any harness that Reins knows.`,
      );
  }
  const withheld = files.filter(({ path }) => isHiddenFile(store, path)).length;
  if (withheld > 0)
    tell(
      `Left out ${plural(withheld, "file")} of excluded projects or pruned sessions. To bring a pruned one back, name its file.`,
    );
  const sessions = changed.length;
  const read = files.length + bundled.length;
  if (json) printJson({ files: read, sessions, tied, withheld: withheld || undefined, problems });
  else if (read > 0)
    tell(
      `Read ${plural(read, "file")}: ${sessions > 0 ? `${plural(sessions, "session")} new or changed` : "nothing new"}.${tied ? ` Tied ${plural(tied, "session")} to ${repository}.` : ""}`,
    );
}
