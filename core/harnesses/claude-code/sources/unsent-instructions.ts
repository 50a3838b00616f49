// Why an instruction file or a rule was not loaded. Each "never" is checked against what the session did.

import type { HarnessFile } from "../../../model/evidence";
import type { Unsent } from "../../../model/interfaces/harness";
import type { Session } from "../../../model/session";
import type { Setting } from "../../../model/snapshots";
import { firstOf } from "../../../util/collections";
import { relativeTo } from "../../../util/format";
import { folderOf, isWithin, withSlashes } from "../../../util/recorded-paths";
import { baseName } from "../../../util/text";
import { importsFile, importsNaming } from "../common/imports";
import { globsOf, matchesGlob } from "../common/instruction-files";
import { isLoadedByName, MAX_IMPORT_DEPTH, misspelling, outrankedIn, whyExcluded } from "../common/loading";
import { told } from "./known-faults";
import { touchedFiles } from "./touched";

const ONLY_SIMPLE_COMMANDS =
  "A command loads it only where it is a simple read of one file, and older clients not even then.";

const always = (reason: string): Unsent => ({ reason, isOfFile: true });
const isRoot = ({ role, path }: HarnessFile): boolean => role === "rule" || isLoadedByName(path);

/** The files that can import others. Of a file's names, the one that the client loads comes first. */
function importersIn(files: HarnessFile[]): HarnessFile[] {
  const isAgentsMd = ({ path }: HarnessFile): number => Number(baseName(path) === "AGENTS.md");
  return files
    .filter(({ role }) => role === "instructions" || role === "rule")
    .sort((a, b) => isAgentsMd(a) - isAgentsMd(b));
}

/** The files that lead to it by imports, the nearest first. */
function importersOf(file: HarnessFile, files: HarnessFile[], chain: HarnessFile[] = []): HarnessFile[] {
  const importer = files.find(
    (other) => other.path !== file.path && !chain.includes(other) && importsFile(other, file.path),
  );
  if (!importer) return chain;
  return isRoot(importer) ? [...chain, importer] : importersOf(importer, files, [...chain, importer]);
}

function ofFailedImport(file: HarnessFile, { project, files }: Setting): Unsent | undefined {
  return firstOf(importersIn(files), (importer) => {
    const [first] = importsNaming(importer, file.path).sort((a, b) => Number(a.isQuoted) - Number(b.isQuoted));
    const fault = first?.fault ?? first?.oldFault;
    return first && fault && always(told(fault, `${relativeTo(project, importer.path)}:${first.line}`));
  });
}

function ofImport(file: HarnessFile, chain: HarnessFile[], setting: Setting, session: Session): Unsent | undefined {
  const { project } = setting;
  const root = chain.at(-1);
  if (!root) return undefined;
  const ofRoot = isRoot(root) ? ofOwnLoading(root, setting, session) : ofFailedImport(root, setting);
  if (ofRoot) {
    const reason = `It is imported by way of ${relativeTo(project, root.path)}, which was not loaded. ${ofRoot.reason}`;
    return { ...ofRoot, reason };
  }
  if (chain.length > MAX_IMPORT_DEPTH)
    return always(`It is ${chain.length} imports deep, and the client follows ${MAX_IMPORT_DEPTH}.`);
  const isOutside = root.scope === "project" && project !== null && !isWithin(project, file.path);
  return isOutside
    ? { reason: "It is imported from outside the project, which the client does only after you approve such imports." }
    : undefined;
}

/** Of a file that loads with the paths that `fits`. */
function ofTrigger(fits: (path: string) => boolean, never: string, session: Session): Unsent | undefined {
  const { opened, inCommands } = touchedFiles(session);
  const short = (path: string): string => withSlashes(relativeTo(session.project, path));
  if (opened.map(short).some(fits)) return undefined;
  const read = inCommands.map(short).find(fits);
  return {
    reason: read
      ? `Only a shell command read ${read}, and the client did not load this file with it. ${ONLY_SIMPLE_COMMANDS}`
      : never,
  };
}

function ofRule({ path, text }: HarnessFile, session: Session): Unsent | undefined {
  if (!path.endsWith(".md")) return always("Only .md files are loaded as rules.");
  const globs = globsOf(text);
  if (globs.length === 0) return undefined;
  const unmatched = (own: string[]): Unsent | undefined =>
    ofTrigger(
      (file) => own.some((glob) => matchesGlob(file, glob)),
      `The rule's paths glob (${own.join(", ")}) never matched a file that was read or written.`,
      session,
    );
  const never = unmatched(globs);
  // Brackets may be meant as a choice of letters, unless the session shows that a folder has that name.
  const faults = globs.flatMap((glob) => {
    const fault = misspelling(glob);
    return fault && (!glob.includes("[") || !unmatched([fault.right])) ? fault : [];
  });
  if (!never || !faults[0]) return never;
  return faults.length === globs.length ? always(told(faults[0])) : { reason: `${never.reason} ${told(faults[0])}` };
}

/** Of a file that the client loads by its name or place. */
function ofOwnLoading(file: HarnessFile, setting: Setting, session: Session): Unsent | undefined {
  const { project, files } = setting;
  const excluded = whyExcluded(file, setting);
  if (excluded) return always(excluded);
  if (file.role === "rule") return ofRule(file, session);
  const folder = folderOf(file.path);
  const rival = outrankedIn(file.path, project, (path) => files.some((other) => withSlashes(other.path) === path));
  if (rival !== undefined)
    return always(
      rival === folder
        ? "AGENTS.md is not loaded when there is a CLAUDE.md beside it. Import it there with @AGENTS.md."
        : "No AGENTS.md is loaded in a project that has a CLAUDE.md. Put a CLAUDE.md beside it that says @AGENTS.md.",
    );
  const owner = folder.replace(/\/\.claude$/, "");
  if (project === null || !isWithin(project, owner) || file.scope !== "project") return undefined;
  const inner = withSlashes(relativeTo(project, owner));
  const never = `It loads only when a file in ${inner} is opened, with a file tool or a simple cat, and none was.`;
  return ofTrigger((path) => isWithin(inner, path), never, session);
}

export function whyNotLoaded(file: HarnessFile, setting: Setting, session: Session): Unsent | undefined {
  const excluded = whyExcluded(file, setting);
  if (excluded) return always(excluded);
  const own = isRoot(file) ? ofOwnLoading(file, setting, session) : undefined;
  if (isRoot(file) && !own) return undefined;
  const chain = importersOf(file, importersIn(setting.files));
  if (chain.length > 0) return ofImport(file, chain, setting, session);
  const isMisnamed = file.role === "unloaded" && /^claude\.md$/i.test(baseName(file.path)) && !isRoot(file);
  const misnamed = {
    reason: "The client looks for CLAUDE.md, so this name loads only where the file system ignores case.",
  };
  return ofFailedImport(file, setting) ?? own ?? (isMisnamed ? misnamed : undefined);
}
