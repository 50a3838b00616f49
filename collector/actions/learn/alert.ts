// Drafts the lesson of an alert against the project's files as they are now.

import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join } from "node:path";
import { eq } from "drizzle-orm";
import { lessonFrom, type Surroundings } from "../../../core/analysis/lessons/learn";
import type { AlertForm, LessonEdits } from "../../../core/analysis/lessons/learn/lesson";
import { isLintRuleFile } from "../../../core/analysis/lessons/lint-rules";
import { harnessNamed } from "../../../core/harnesses";
import { type LessonHome, PLAIN_HOME } from "../../../core/model/interfaces/lesson-home";
import { folderInRepository, localProjectOf } from "../../../core/model/projects";
import type { Session } from "../../../core/model/session";
import { isPitfallsPath } from "../../../core/model/snapshots";
import { attempt } from "../../../core/util/attempt";
import { once } from "../../../core/util/collections";
import { factLoader } from "../../../db/evidence/facts";
import { alerts } from "../../../db/schema";
import { idsStartingWith, listSessions, loadSession, loadSummary } from "../../../db/sessions";
import { loadMasked } from "../../../db/sessions/masked";
import type { Store } from "../../../db/store/connection";
import { lessonFiles } from "../../clients/lesson-files";
import { CLIENTS } from "../../harnesses";
import { readExactly } from "../../system/user-files";
import type { Prepared } from "./prepared";

/** The ids that a prefix could mean. */
export function matchAlerts(store: Store, prefix: string): string[] {
  return idsStartingWith(store, alerts.id, prefix);
}

/** Where on this machine a session's lessons go. */
interface Folders {
  /** Its repository's main checkout, or else its working folder. A worktree does not last. */
  project: string;
  /** Where the client looks for the settings of a session that is started as this one was. */
  settings: string;
  memory?: string;
}

function foldersOf(store: Store, id: string): Folders {
  const summary = loadSummary(store, id);
  if (!summary?.project) throw new Error("The alert's session does not say which project it worked in.");
  const { project, repository, imported, harness } = summary;
  if (imported && !repository)
    throw new Error("The alert's session came in a bundle. To learn from it, import that again with --project FOLDER.");
  // A bare repository has no files of its own.
  const main = repository && !existsSync(join(repository, "HEAD")) ? repository : undefined;
  const isHere = !imported && isAbsolute(project) && existsSync(project);
  const inMain = main && join(folderInRepository(summary) ?? main);
  const settings = isHere || !main ? project : inMain && existsSync(inMain) ? inMain : main;
  const memory = CLIENTS.find(({ name }) => name === harness)?.memory?.(settings);
  return { project: main ?? ((isHere && summary.root) || project), settings, memory };
}

/** The earliest first. */
function* sessionsBeside(store: Store, id: string): Generator<Session> {
  const all = listSessions(store).reverse();
  const [project] = all.filter((summary) => summary.id === id).map(localProjectOf);
  for (const summary of all) {
    const session = localProjectOf(summary) === project ? loadSession(store, summary.id) : undefined;
    if (session) yield session;
  }
}

function holdsLintRules(path: string): boolean {
  return !isPitfallsPath(path) && attempt(() => isLintRuleFile(path, readExactly(path))) === true;
}

function surroundingsOf(
  store: Store,
  session: Session,
  home: LessonHome,
  { project, settings, memory }: Folders,
): Surroundings {
  const found = once(() => (isAbsolute(project) ? lessonFiles(project, home.folders).filter(existsSync) : []));
  const paths: Record<AlertForm, () => string | undefined> = {
    lint: () => found().find(holdsLintRules) ?? join(project, home.newLintRules),
    permission: () => home.denials && join(settings, home.denials.file),
    pitfall: () => found().find(isPitfallsPath) ?? join(project, home.newPitfalls),
    memory: () => memory && home.memory && join(memory, home.memory.file),
  };
  // In a home folder, the project's files would be those of every project.
  const isHome = existsSync(project) && realpathSync(project) === realpathSync(homedir());
  return {
    project: session.project ?? project,
    home,
    load: factLoader(store),
    history: () => sessionsBeside(store, session.id),
    placeOf(form) {
      const path = isHome && form !== "memory" ? undefined : paths[form]();
      return path === undefined ? undefined : { path, exists: isAbsolute(path) && existsSync(path) };
    },
    read: (path) => (isAbsolute(path) ? readExactly(path) : ""),
  };
}

export function prepareLesson(store: Store, id: string, edits: LessonEdits): Prepared {
  const row = store.select().from(alerts).where(eq(alerts.id, id)).get();
  const masked = row && loadMasked(store, row.session);
  if (!row || !masked) throw new Error("There is no such alert.");
  const { session } = masked;
  const folders = foldersOf(store, row.session);
  const { project, settings, memory } = folders;
  const home = harnessNamed(session.harness).lessons ?? PLAIN_HOME;
  if (edits.form === "memory" && home.memory && !memory)
    throw new Error("Auto-memory is turned off for this project, so a memory would never be sent.");
  const lesson = lessonFrom(row.alert, masked, edits, surroundingsOf(store, session, home, folders));
  const folder = lesson.form === "permission" ? settings : lesson.form === "memory" ? (memory ?? project) : project;
  return { lesson, project, folder };
}
