// Drafts the fix for a finding against the project's files as they are now.

import { existsSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { fixFrom, type Workplace } from "../../../core/analysis/lessons/learn/fixes";
import type { LessonEdits } from "../../../core/analysis/lessons/learn/lesson";
import { HARNESSES, harnessNamed } from "../../../core/harnesses";
import type { Finding } from "../../../core/model/health";
import { type LessonHome, PLAIN_HOME } from "../../../core/model/interfaces/lesson-home";
import type { Session } from "../../../core/model/session";
import { isPitfallsPath } from "../../../core/model/snapshots";
import { remembered } from "../../../core/util/memo";
import { isWithin, withSlashes } from "../../../core/util/recorded-paths";
import { maskText } from "../../../core/util/secrets/masker";
import { baseName } from "../../../core/util/text";
import { factLoader } from "../../../db/evidence/facts";
import { loadSession } from "../../../db/sessions";
import { historyOf } from "../../../db/sessions/health";
import { keptMaskerOf } from "../../../db/sessions/masked";
import type { Store } from "../../../db/store/connection";
import { lessonFiles } from "../../clients/lesson-files";
import { readExactly } from "../../system/user-files";
import { scanProject } from "../health";
import { instructionFiles } from "./instruction-files";
import type { Prepared } from "./prepared";

export function findingIn(store: Store, project: string, id: string): Finding {
  const { findings, ignored } = scanProject(existsSync(project) ? resolve(project) : project, store);
  const finding = [...findings, ...ignored].find((own) => own.id === id);
  if (!finding) throw new Error("That finding is no longer there. Scan again.");
  return finding;
}

/** A finding with no habit comes from the checks of a harness that has rules. */
function homesOf({ habit }: Finding): LessonHome[] {
  const harnesses = habit?.harnesses.map(harnessNamed) ?? HARNESSES.filter(({ lessons }) => lessons?.denials);
  return harnesses.length > 0 ? harnesses.map(({ lessons }) => lessons ?? PLAIN_HOME) : [PLAIN_HOME];
}

function workplaceOf(store: Store, project: string, finding: Finding): Workplace {
  const homes = homesOf(finding);
  const [home = PLAIN_HOME] = homes;
  const sessions = historyOf(store, withSlashes(project), Date.now())?.sessions ?? [];
  const instructions = instructionFiles(project, homes, new Set(sessions.flatMap(({ loaded }) => Object.keys(loaded))));
  const pitfalls = lessonFiles(project, home.folders).filter(existsSync).find(isPitfallsPath);
  const ownFile = resolve(project, finding.path);
  const maskers = new Map<string, ReturnType<typeof keptMaskerOf>>();
  const failed = new Set(
    sessions.flatMap(({ session, failures }) =>
      failures
        .filter(({ did }) => finding.habit && did.includes(finding.habit.did))
        .flatMap(({ times }) => times.map(({ round }) => `${session} ${round}`)),
    ),
  );
  const quoted = finding.examples?.map(({ session }) => session) ?? [];
  return {
    home: homes.every((other) => other === home) ? home : {},
    load: factLoader(store),
    *history(): Generator<Session> {
      for (const { session: id } of sessions) {
        const session = loadSession(store, id);
        if (session) yield session;
      }
    },
    hasFailed: (session, round) => failed.has(`${session} ${round}`),
    pathOf: (name) => resolve(project, name),
    read: readExactly,
    ownFile:
      !finding.path.startsWith("~/") && isWithin(withSlashes(project), withSlashes(ownFile)) ? ownFile : undefined,
    instructions,
    pitfalls: {
      path: pitfalls ?? join(project, home.newPitfalls),
      isLoaded: pitfalls !== undefined && instructions.every((path) => readExactly(path).includes(baseName(pitfalls))),
    },
    mask: (text, session) =>
      (session ? [session] : quoted).reduce(
        (own, id) => remembered(maskers, id, () => keptMaskerOf(store, id, finding)).maskText(own),
        maskText(text),
      ),
  };
}

export function prepareFix(store: Store, folder: string, finding: Finding, edits: LessonEdits): Prepared {
  if (!existsSync(folder)) throw new Error(`The project's folder, ${folder}, is not on this machine.`);
  const project = resolve(folder);
  if (realpathSync(project) === realpathSync(homedir()))
    throw new Error("The sessions ran in your home folder, whose files would hold for every project.");
  return { lesson: fixFrom(finding, edits, workplaceOf(store, project, finding)), project, folder: project };
}
