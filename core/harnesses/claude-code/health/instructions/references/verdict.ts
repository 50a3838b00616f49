// Weighs whether a path that is not there is a fault. What git and the files show counts before what the words suggest.

import type { Severity } from "../../../../../model/health";
import { baseName } from "../../../../../util/text";
import type { Missing } from "./missing";
import type { Past } from "./past";
import type { Move } from "./whereabouts";
import {
  citesIt,
  headsEntry,
  pointsToIt,
  saysItIsBeside,
  saysItIsNotHere,
  saysItIsPast,
  saysItMayBeAbsent,
  showsItsContent,
  tellsOrigin,
} from "./wording";

export interface Evidence {
  past?: Past;
  /** Git can say what was there, so with no `past` this was not. */
  hasHistory: boolean;
  moved?: Move;
  /** Some file says to make it. */
  isMade: boolean;
}

/** `doubtful` counts only if a session looked for the path. */
export type Verdict = Severity | "doubtful";

export const STANDING = ["instructions", "rule", "pitfalls"];
export const PROCEDURES = ["skill", "command", "agent"];
const EQUIPMENT =
  /^(?:\.\/|\$\{?CLAUDE_\w+\}?\/|~\/)?(?:\.claude|\.agents|scripts?|bin|tools|references?|resources|templates)\//;
const IN_SKILL = /\.(?:claude|agents)\/skills\/|^\$\{?CLAUDE_SKILL_DIR/;
const OF_SKILL = /^(?:\.\/)?(?:references?|resources)\/.*\.md$|^\$\{?CLAUDE_SKILL_DIR/;
const DOCUMENT_OR_SETTINGS = /\.(?:mdx?|txt|json|ya?ml|toml|ini|conf)$/;
const LEADS_TO_PATH = /^`?\s*(?:→|-+>|=>)\s*`?[\w.-]+\//;
const IMAGE = /\.(?:png|jpe?g|gif|svg|webp)$/;
const USUAL_TOP = /^(?:\.\/)?(?:docs?|src|lib|app|tests?|scripts|\.claude)\//;

/** Many things look like a path. Without its first folder, one counts by a usual start, or as something to read. */
function isOfThisProject(missing: Missing): boolean {
  const { isAdrift, isLoose, file, written } = missing;
  if (isLoose || !isAdrift) return !isLoose;
  return STANDING.includes(file.role) && (USUAL_TOP.test(written) || (written.endsWith(".md") && citesIt(missing)));
}

/** A tool may take its settings in several formats, but a module has one. */
function isSameKind(path: string, other: string): boolean {
  return baseName(path) === baseName(other) || [path, other].every((own) => /\.[cm]?[jt]sx?$/.test(own));
}

/** The line tells of the path's history, and is right as it stands. */
function isNote(missing: Missing, { past, moved }: Evidence): boolean {
  const { at, file, written } = missing;
  if (tellsOrigin(missing) || (past?.line !== "stale" && LEADS_TO_PATH.test(at.text.split(written)[1] ?? "")))
    return true;
  if (past?.to && (file.path.endsWith(`/${past.to}`) || at.text.includes(`\`${past.to}`))) return true;
  return moved?.isRespelt === true && at.text.includes(baseName(moved.path));
}

function isCompanion(missing: Missing): boolean {
  const { file, written, isLoose } = missing;
  if (file.role !== "skill" || (isLoose && written.includes("/"))) return false;
  return (
    saysItIsBeside(missing) || missing.isAmongCompanions === true || (OF_SKILL.test(written) && pointsToIt(missing))
  );
}

/** Git shows that the path was there. */
function ofRemoved(missing: Missing, past: Past): Verdict | undefined {
  const { kind, file, target } = missing;
  const isStanding = STANDING.includes(file.role);
  if (saysItIsPast(missing)) return "doubtful";
  // A procedure may mean any project's `requirements.txt`.
  if (!isStanding && past.path === target && !target.includes("/")) return "doubtful";
  // Git keeps no empty folder, so one whose files come and go is gone now and then.
  if (past.wasEmptied && !past.to) return "doubtful";
  if (past.line === "stale") return "warning";
  if (saysItIsNotHere(missing)) return "doubtful";
  if (kind === "command" || citesIt(missing)) return "warning";
  // Who names a path once it is gone may well know that, in whatever language.
  if (past.line === "later") return isStanding ? "info" : "doubtful";
  return (isStanding && !missing.isLoose) || past.to || pointsToIt(missing) ? "warning" : "doubtful";
}

/** Only the files and the words can tell. */
function ofUnknown(missing: Missing, { moved, hasHistory }: Evidence): Verdict | undefined {
  const { kind, file, written, isAdrift, isLoose } = missing;
  const isStanding = STANDING.includes(file.role);
  if (saysItIsNotHere(missing)) return "doubtful";
  if (moved?.isRespelt) return "warning";
  if (kind === "path" && showsItsContent(missing) && !moved?.isCertain) return "doubtful";
  if (isCompanion(missing)) return "warning";
  if (kind === "command") {
    if (isLoose) return "doubtful";
    return IN_SKILL.test(written) || moved?.isCertain || (isStanding && !isAdrift) ? "warning" : "doubtful";
  }
  // It may be a folder, which only git could confirm.
  if (isLoose && !isAdrift && !hasHistory && isStanding) return "info";
  if (!isOfThisProject(missing)) return "doubtful";
  // Git keeps no empty folders, and they are made as they are needed. So are many notes that have only a name.
  if (isStanding && (written.endsWith("/") || !written.includes("/"))) return "info";
  if (isStanding) {
    // What never was there may be another project's, or for the reader to add.
    const mayBeExtra = hasHistory && (isAdrift || DOCUMENT_OR_SETTINGS.test(written));
    return mayBeExtra && !moved?.isCertain && !pointsToIt(missing) && !headsEntry(missing) ? "info" : "warning";
  }
  // A procedure names what it works on, or leaves behind, too. Only what it works with has to be there.
  const isNeeded =
    (moved !== undefined && isSameKind(written, moved.path)) || (EQUIPMENT.test(written) && pointsToIt(missing));
  return isNeeded && !written.endsWith("/") ? "warning" : "doubtful";
}

/** Undefined where it is meant not to exist. */
export function verdictOn(missing: Missing, evidence: Evidence): Verdict | undefined {
  const { kind, isMiswritten, isLoose } = missing;
  const { past, moved, isMade } = evidence;
  if (isMiswritten) return "warning";
  const isFollowed = kind === "link" || kind === "import";
  if (kind !== "import" && isNote(missing, evidence)) return undefined;
  if (saysItMayBeAbsent(missing) && !(isFollowed && moved?.isCertain)) return undefined;
  if (isMade && !(past?.line === "stale" && past.to)) return undefined;
  // A model is shown no image, so a procedure has one as a sample of what to write.
  const isSample = PROCEDURES.includes(missing.file.role) && IMAGE.test(missing.target) && !moved;
  if (isFollowed) return past || !(isLoose || isSample) ? "error" : "doubtful";
  return past ? ofRemoved(missing, past) : ofUnknown(missing, evidence);
}
