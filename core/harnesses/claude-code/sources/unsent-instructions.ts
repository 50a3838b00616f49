// Why an instruction file or a rule was not loaded. Each "never" is checked against what the session did.

import picomatch from "picomatch";
import type { HarnessFile } from "../../../model/evidence";
import type { Setting } from "../../../model/snapshots";
import type { Session } from "../../../model/vocabulary";
import { relativeTo } from "../../../util/format";
import { list, object, parseJson } from "../../../util/json";
import { folderOf, isWithin, withSlashes } from "../../../util/recorded-paths";
import { baseName } from "../../../util/text";
import { globsOf, importsFile, matchesGlob } from "../common/instruction-files";

const MAX_IMPORT_DEPTH = 4;
const LOADED_BY_NAME = /^(CLAUDE|AGENTS)\./;

function touchedFiles({ rounds }: Session): string[] {
  return rounds
    .flatMap(({ toolCalls }) =>
      toolCalls.filter(({ tool, outcome }) => outcome === "ran" && /^(Read|Write|\w*Edit)$/.test(tool)),
    )
    .map(({ target }) => target);
}

export function whyExcluded({ path }: HarnessFile, { project, files }: Setting): string | undefined {
  for (const settings of files.filter(({ role }) => role === "settings")) {
    const globs = list(object(parseJson(settings.text)).claudeMdExcludes).map(String);
    const glob = globs.find(
      (pattern) => pattern !== "" && picomatch.isMatch(withSlashes(path), pattern, { dot: true }),
    );
    if (glob) return `claudeMdExcludes in ${relativeTo(project, settings.path)} leaves it out, by ${glob}.`;
  }
  return undefined;
}

/** The files that lead to it by imports, the nearest first. */
function importersOf(file: HarnessFile, files: HarnessFile[], chain: HarnessFile[] = []): HarnessFile[] {
  const importer = files.find(
    (other) => /^(instructions|rule)$/.test(other.role) && !chain.includes(other) && importsFile(other, file.path),
  );
  if (!importer) return chain;
  const isRoot = importer.role === "rule" || LOADED_BY_NAME.test(baseName(importer.path));
  return isRoot ? [...chain, importer] : importersOf(importer, files, [...chain, importer]);
}

function ofImport(file: HarnessFile, setting: Setting, session: Session): string | undefined {
  const { project, files } = setting;
  const chain = importersOf(file, files);
  const root = chain.at(-1);
  if (!root) return undefined;
  const rootReason =
    LOADED_BY_NAME.test(baseName(root.path)) || root.role === "rule" ? whyNotLoaded(root, setting, session) : undefined;
  if (rootReason)
    return `It is imported by way of ${relativeTo(project, root.path)}, which was not loaded. ${rootReason}`;
  if (chain.length > MAX_IMPORT_DEPTH)
    return `It is ${chain.length} imports deep, and the client follows ${MAX_IMPORT_DEPTH}.`;
  const isOutside = root.scope === "project" && project !== null && !isWithin(project, file.path);
  return isOutside
    ? "It is imported from outside the project, which the client does only after you approve such imports."
    : undefined;
}

function ofRule({ path, text }: HarnessFile, { project }: Setting, touched: string[]): string | undefined {
  if (!path.endsWith(".md")) return "Only .md files are loaded as rules.";
  const globs = globsOf(text);
  const hasMatched = touched.some((file) =>
    globs.some((glob) => matchesGlob(withSlashes(relativeTo(project, file)), glob)),
  );
  return globs.length > 0 && !hasMatched
    ? `The rule's paths glob (${globs.join(", ")}) never matched a file that was read or written.`
    : undefined;
}

export function whyNotLoaded(file: HarnessFile, setting: Setting, session: Session): string | undefined {
  const { project, files } = setting;
  const { path, role } = file;
  const folder = folderOf(path);
  const touched = touchedFiles(session);
  const excluded = whyExcluded(file, setting);
  if (excluded || role === "rule") return excluded ?? ofRule(file, setting, touched);
  if (!LOADED_BY_NAME.test(baseName(path))) return ofImport(file, setting, session);
  const isClaudeMd = (other: HarnessFile): boolean =>
    baseName(other.path) === "CLAUDE.md" && [folder, `${folder}/.claude`].includes(folderOf(other.path));
  if (baseName(path) === "AGENTS.md" && files.some(isClaudeMd))
    return "AGENTS.md is not loaded when there is a CLAUDE.md beside it. Import it there with @AGENTS.md.";
  const isNested = project !== null && isWithin(project, folder) && baseName(folder) !== ".claude";
  return isNested && !touched.some((other) => isWithin(folder, other))
    ? `It loads only when a file in ${relativeTo(project, folder)} is opened with the Read tool, and none was.`
    : undefined;
}
