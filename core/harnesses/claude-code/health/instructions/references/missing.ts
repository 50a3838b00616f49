// Settles whether a file that the instructions name is missing. It is not, if any fair reading of the name finds it.

import type { HarnessFile } from "../../../../../model/evidence";
import type { Subject } from "../../../../../model/interfaces/check";
import { attempt } from "../../../../../util/attempt";
import { once } from "../../../../../util/collections";
import { folderOf, isWithin, pathBelow, resolveFrom, withHome } from "../../../../../util/recorded-paths";
import { baseName } from "../../../../../util/text";
import { importsFile } from "../../../common/imports";
import { type ProseLine, proseOf } from "../../files/prose";
import { needsOf } from "./commands";
import { type Mention, mentionsIn } from "./mentions";
import type { Whereabouts } from "./whereabouts";
import { isMadeAtRunTime, isPlaceholder, sentenceOf } from "./wording";

interface Absence {
  /** What was looked for, without escapes and variables. */
  target: string;
  /** Where in the project it may be meant to be, from the project's folder, the likeliest first. */
  places: string[];
  isLoose?: boolean;
  /** Set where the file is there, and only the way in which its import is written keeps it from being loaded. */
  isMiswritten?: boolean;
  /** Not even its first folder is here, so it may be another project's. */
  isAdrift?: boolean;
  /** Slow, so it is asked last. */
  isExcused(): boolean;
}

export interface Missing extends Mention, Absence {
  file: HarnessFile;
  at: ProseLine;
  sentence: string;
  /** It heads an item of a list whose other items name files beside this one. */
  isAmongCompanions?: boolean;
}

interface Search extends Subject {
  file: HarnessFile;
  whereabouts: Whereabouts;
  /** Your own files speak of whatever project they are used in, so only what lies beside them can be missed. */
  isOfProject: boolean;
}

const FILE_NAME = /[^/.]\.[a-z][a-z\d]{0,9}$/;
const OF_SKILL = /^[^/]+$|^(?:\.\/)?(?:references?|resources)\/|CLAUDE_SKILL_DIR/;
const IMPORTED = /^(?:~|\.\.?)\/|\.(?:mdx?|mdc|txt|json|ya?ml|toml)$|\/.*\.[a-z]{2,4}$/;

function decoded(url: string): string {
  return attempt(() => decodeURIComponent(url)) ?? url;
}

/** The file may be a link to, or a copy of, one whose paths start elsewhere. */
function isBesideTwin(target: string, { file, whereabouts, project, tree }: Search): boolean {
  const own = file.role === "skill" ? `${baseName(folderOf(file.path))}/SKILL.md` : baseName(file.path);
  return [own, ...(own === "CLAUDE.md" ? ["AGENTS.md"] : [])]
    .flatMap(whereabouts.endingIn)
    .map((path) => `${project}/${path}`)
    .some((path) => tree.kindOf(`${folderOf(path)}/${target}`) && tree.read(path) === file.text);
}

/** Whether a checkout, or this user's own folder, may rightly lack it. */
function mayBeAbsent(path: string, { project, config, isOfProject, tree }: Search): boolean {
  const owner = isOfProject ? project : config;
  if (!isWithin(owner, path) || isMadeAtRunTime(path.slice(owner.length)) || tree.isIgnored(path)) return true;
  const submodules = tree.read(`${project}/.gitmodules`)?.match(/(?<=path = ).*\S/g) ?? [];
  return submodules.some((own) => isWithin(`${project}/${own}`, `${path}/`));
}

function placesOf(bases: string[], target: string, { project }: Search): string[] {
  return [...new Set(bases)].flatMap(
    (base) => pathBelow(project, resolveFrom(base, target).replace(/\/+/g, "/")) || [],
  );
}

function ofImport({ written, fault }: Mention, search: Search): Absence | undefined {
  const { file, home, tree } = search;
  const target = withHome(written.replaceAll("\\ ", " "), home);
  const path = resolveFrom(folderOf(file.path), target);
  const kind = tree.kindOf(path);
  // Another line may import it rightly.
  const isMiswritten = kind === "file" && fault !== undefined && !search.files.some((own) => importsFile(own, path));
  if (kind) return isMiswritten ? { target, places: [], isMiswritten, isExcused: () => false } : undefined;
  if (!IMPORTED.test(written) || !FILE_NAME.test(target) || isPlaceholder(written)) return;
  const places = placesOf([folderOf(file.path)], target, search);
  return { target, places, isExcused: () => mayBeAbsent(path, search) };
}

function ofName(mention: Mention, search: Search): Absence | "found" | undefined {
  const { file, project, home, tree, whereabouts, isOfProject } = search;
  const { kind, written } = mention;
  const folder = folderOf(file.path);
  const named = kind === "link" ? decoded(written) : written.replace(/^\$\{?CLAUDE_\w+\}?\/|^@/, "");
  // On GitHub, a link that starts with a slash starts at the repository.
  const isFromTop = kind === "link" && /^\/.*\.md$/.test(named) && tree.folders.includes(named.split("/")[1] ?? "");
  const target = named.slice(isFromTop ? 1 : 0).replace(/^\.\/|\/$/g, "");
  if (target.startsWith("/") || isPlaceholder(target) || !/[\p{L}\d]/u.test(target)) return;
  const isVague = mention.isLoose === true || !(FILE_NAME.test(target) || named.endsWith("/"));
  if (target.startsWith("~/")) {
    const path = home + target.slice(1);
    return isOfProject || isVague || tree.kindOf(path)
      ? undefined
      : { target, places: [], isExcused: () => mayBeAbsent(path, search) };
  }
  if (!isOfProject && file.role !== "skill") return undefined;
  const bases = isOfProject && !target.startsWith("../") ? [project, folder] : [folder];
  if (bases.some((base) => whereabouts.kindOf(`${base}/${target}`))) return isVague ? undefined : "found";
  const [first = ""] = target.split("/");
  const rooted = bases.filter((base) => whereabouts.kindOf(`${base}/${first}`) === "folder");
  const isAdrift = kind !== "link" && rooted.length === 0;
  if (kind !== "link") {
    if (isOfProject ? !tree.isWhole : isAdrift && !OF_SKILL.test(written)) return undefined;
    if (whereabouts.endingIn(target).length > 0) return isVague ? undefined : "found";
  }
  const isLoose = isVague || (kind !== "link" && (first === ".." || (isAdrift && named.endsWith("/"))));
  const isLocal = kind === "link" || (file.role === "skill" && isAdrift && OF_SKILL.test(written));
  const places = placesOf([...(isLocal && !isFromTop ? [folder] : rooted), ...bases], target, search);
  const isExcused = (): boolean =>
    bases.some((base) => mayBeAbsent(resolveFrom(base, target), search)) || isBesideTwin(target, search);
  return { target, places, isAdrift, isLoose, isExcused: once(isExcused) };
}

/** `found` counts the paths that do exist. */
export function missingIn(
  file: HarnessFile,
  subject: Subject,
  whereabouts: Whereabouts,
): { missing: Missing[]; found: number } {
  const isOfProject = file.scope === "project" && isWithin(subject.project, file.path);
  const search = { ...subject, file, whereabouts, isOfProject };
  const canImport = file.role === "instructions" || file.role === "rule";
  const { lines, commands } = proseOf(file.text);
  const missing = new Map<string, Missing>();
  const found = new Set<string>();
  const companionLeads = new Set<string>();
  const look = (mention: Mention, at: ProseLine, sentence: () => string): void => {
    const absence = mention.kind === "import" ? ofImport(mention, search) : ofName(mention, search);
    if (absence === "found") found.add(mention.written);
    else if (absence && !missing.has(`${at.line} ${absence.target}`))
      missing.set(`${at.line} ${absence.target}`, { ...mention, ...absence, file, at, sentence: sentence() });
  };
  const listOf = ({ text, lead, headings }: ProseLine, written: string): string | undefined =>
    file.role === "skill" && text.replace(/^[\s|*`\d.)+-]+/, "").startsWith(written) && /^\s*[|*\d+-]/.test(text)
      ? [...headings, lead].join("\n")
      : undefined;
  for (const [index, at] of lines.entries())
    for (const mention of mentionsIn(at.text, canImport)) {
      look(mention, at, () => sentenceOf(mention.written, lines[index - 1], at, lines[index + 1]));
      const list = listOf(at, mention.written);
      if (list && whereabouts.kindOf(`${folderOf(file.path)}/${mention.written}`) === "file") companionLeads.add(list);
    }
  const needs = commands.map(needsOf);
  const optional = new Set(needs.flatMap((own) => own.optional.map(baseName)));
  for (const { at, mention } of needs.flatMap(({ needed }) => needed))
    if (!optional.has(baseName(mention.written))) look(mention, at, () => at.text.match(/\s#.*/)?.[0] ?? "");
  const all = [...missing.values()].map((own) => ({
    ...own,
    isAmongCompanions: companionLeads.has(listOf(own.at, own.written) ?? ""),
  }));
  return { missing: all, found: found.size };
}
