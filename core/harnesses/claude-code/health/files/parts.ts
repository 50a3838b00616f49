// What a harness is made of, and where each part stands in the five layers.

import type { HarnessFile } from "../../../../model/evidence";
import type { Layer, Part } from "../../../../model/health";
import { commandLine, type HookDefinition } from "../../../../model/hook-definitions";
import type { Subject } from "../../../../model/interfaces/check";
import { isPitfallsPath } from "../../../../model/snapshots";
import { groupBy } from "../../../../util/collections";
import { plural, relativeTo } from "../../../../util/format";
import { list, text } from "../../../../util/json";
import { blankComments, bodyStart } from "../../../../util/markdown-file";
import { folderOf, isWithin, resolveFrom, withHome } from "../../../../util/recorded-paths";
import { baseName, estimateTokens, preview, scriptNameIn } from "../../../../util/text";
import { jsonDeclaration } from "../../common/declarations";
import { clientFrontMatter } from "../../common/front-matter";
import { allHooks, isInFrontMatter } from "../../common/hooks";
import { importsOf } from "../../common/imports";
import { globsOf, namesOf } from "../../common/instruction-files";
import { isLoadedByName, outrankedIn } from "../../common/loading";
import { type Server, serversIn } from "../../common/servers";
import { MEMORY_INDEX_LINES } from "../../lessons/places";
import { readPermissions } from "../../permissions";
import { rulesOfSkill } from "../../permissions/rules";

type Place = Pick<Subject, "project" | "home" | "config" | "files" | "tree">;

const AT_START = "always";
const IMPROVES_HARNESS = /(^|[-_:])(learn|gc|evals?|retro|retrospective|reflect|lessons?)($|[-_:])/;
const REVIEWS = /review|audit|critic|verifier/;

function sentText({ text: source }: HarnessFile): string {
  return blankComments(source.slice(bodyStart(source))).replaceAll("\0", "");
}

/** When an instruction file or rule loads by its own place and front matter. Undefined where only an import loads it. */
function ownLoading(file: HarnessFile, { project, config, tree }: Place): string | undefined {
  if (file.role === "rule") {
    const globs = globsOf(file.text).filter((glob) => glob !== "" && glob !== "**");
    return globs.length > 0 ? `on reading ${globs.join(", ")}` : AT_START;
  }
  const folder = folderOf(file.path).replace(/\/\.claude$/, "");
  if (!isLoadedByName(file.path) || outrankedIn(file.path, project, (path) => !!tree.kindOf(path))) return undefined;
  const isNested = folderOf(file.path) !== config && isWithin(project, folder);
  return isNested ? `on reading in ${relativeTo(project, folder)}/` : AT_START;
}

/** By path. An imported file loads with the file that imports it. */
function loadings(place: Place): Map<string, string> {
  const prose = place.files.filter(({ role }) => role === "instructions" || role === "rule");
  const own = prose.flatMap((file) => {
    const loads = ownLoading(file, place);
    return loads ? [{ file, loads }] : [];
  });
  const found = new Map<string, string>();
  const follow = (file: HarnessFile | undefined, loads: string): void => {
    if (!file || found.has(file.path)) return;
    found.set(file.path, loads);
    for (const { target } of importsOf(file.text).filter(({ fault }) => !fault)) {
      const path = resolveFrom(folderOf(file.path), withHome(target, place.home));
      follow(
        prose.find((other) => other.path === path),
        loads,
      );
    }
  };
  for (const { file, loads } of [...own.filter(({ loads }) => loads === AT_START), ...own]) follow(file, loads);
  return found;
}

function textPart(file: HarnessFile, kind: Part["kind"], layer: Layer, loads: string, sent = sentText(file)): Part {
  const tokens = estimateTokens(sent);
  return {
    kind,
    name: baseName(file.path),
    path: file.path,
    scope: file.scope,
    plugin: file.plugin,
    layer,
    nature: "text",
    loads,
    tokens: loads === AT_START ? { always: tokens, whenLoaded: 0 } : { always: 0, whenLoaded: tokens },
  };
}

function listedName(file: HarnessFile): string {
  const [declared = "", byPlace = ""] = namesOf(file);
  const nested = file.plugin ? undefined : file.path.match(/\/commands\/(.+)\.\w+$/)?.[1]?.replaceAll("/", ":");
  return file.role === "agent" ? declared : file.role === "command" ? (nested ?? byPlace) : byPlace;
}

/** Its name and description are in every request, and its body only once it is called. */
function listedPart(file: HarnessFile, kind: "skill" | "command" | "agent"): Part {
  const { fields } = clientFrontMatter(file.text);
  const name = listedName(file);
  const isTypedOnly = fields["disable-model-invocation"] === true;
  const usual = kind === "skill" ? "capability" : kind === "agent" && REVIEWS.test(name) ? "policy" : "orchestration";
  const loads = isTypedOnly ? `on /${name}` : "listed always, in full when called";
  const part = textPart(file, kind, IMPROVES_HARNESS.test(name) ? "evolution" : usual, loads);
  const listing = `- ${name}: ${text(fields.description) ?? preview(sentText(file), 100)}`;
  return { ...part, name, tokens: { ...part.tokens, always: isTypedOnly ? 0 : estimateTokens(listing) } };
}

function mechanism(
  { path, scope, plugin }: Pick<HarnessFile, "path" | "scope" | "plugin">,
  kind: Part["kind"],
  name: string,
  loads: string,
): Part {
  return {
    kind,
    name,
    path,
    scope,
    plugin,
    layer: "policy",
    nature: "mechanism",
    loads,
    tokens: { always: 0, whenLoaded: 0 },
  };
}

function hookPart(hook: HookDefinition): Part {
  const { event, matcher, command, asksModel, settings, line, scripts } = hook;
  const script = asksModel ? undefined : scriptNameIn(commandLine(hook));
  const occasion = matcher && matcher !== "*" ? `at ${event} of ${matcher}` : `at ${event}`;
  const owner = settings.role === "agent" ? `in ${listedName(settings)}` : `after /${listedName(settings)}`;
  const loads = isInFrontMatter(hook) ? `${owner}, ${occasion}` : occasion;
  return {
    ...mechanism(settings, "hook", script ?? preview(command, 60), loads),
    line,
    files: scripts.map(({ path }) => path),
    hook: { command, event },
    nature: asksModel ? "mixed" : "mechanism",
  };
}

function serverPart({ name, file, line }: Server): Part {
  return { ...mechanism(file, "mcp", name, "its tools are listed always"), line, layer: "capability" };
}

/** A mod's modules may step in at any event. */
function modParts(file: HarnessFile): Part[] {
  const { values, lineOf } = jsonDeclaration(file);
  return list(values.modules).map((module, index) => ({
    ...mechanism(file, "hook", baseName(String(module)), "as a mod, at the events that it asks for"),
    line: lineOf(["modules", index]),
    files: [resolveFrom(folderOf(file.path), String(module))],
  }));
}

/** What the front matter allows or denies. */
function toolListParts(file: HarnessFile): Part[] {
  const rules = file.role === "agent" ? [] : rulesOfSkill(file);
  const name = `${plural(rules.length, "permission rule")} of ${listedName(file)}`;
  const part = mechanism(file, "permissions", name, "in the turn that invokes it");
  return rules[0] ? [{ ...part, line: rules[0].line }] : [];
}

function partsOfFile(file: HarnessFile, loads: string | undefined): Part[] {
  const { role, path } = file;
  if (isPitfallsPath(path)) return [textPart(file, "pitfalls", "evolution", loads ?? "when the agent reads it")];
  if (role === "instructions") return [textPart(file, role, "knowledge", loads ?? "never: CLAUDE.md takes its place")];
  if (role === "rule") return [textPart(file, role, "policy", loads ?? AT_START)];
  if (role === "output_style") return [textPart(file, role, "policy", "while it is the chosen style")];
  if (role === "skill" || role === "command" || role === "agent")
    return [listedPart(file, role), ...toolListParts(file)];
  if (role === "lint_rules") return [mechanism(file, role, baseName(path), "when a hook or script applies it")];
  if (role === "plugin") return modParts(file);
  if (role !== "memory") return [];
  if (baseName(path) !== "MEMORY.md") return [textPart(file, role, "knowledge", "when the agent reads it")];
  return [textPart(file, role, "knowledge", AT_START, file.text.split("\n", MEMORY_INDEX_LINES).join("\n"))];
}

export function partsOf(place: Place): Part[] {
  const { files, tree, project } = place;
  const loads = loadings(place);
  const rules = groupBy(readPermissions(files).rules, ({ path }) => path);
  const cases = tree.files.filter((path) => /^(\.claude\/)?evals\/cases\/[^/]+\.json$/.test(path));
  const evals = cases.slice(0, 1).map((path): Part => {
    const folder = { path: `${project}/${folderOf(path)}`, scope: "project" } as const;
    return { ...mechanism(folder, "evals", plural(cases.length, "eval case"), "on reins eval"), layer: "evolution" };
  });
  return [
    ...files.flatMap((file) => partsOfFile(file, loads.get(file.path))),
    ...serversIn(files).map(serverPart),
    ...allHooks(files).map(hookPart),
    ...files.flatMap((file) => {
      const count = rules.get(file.path)?.length;
      return count ? mechanism(file, "permissions", plural(count, "permission rule"), "before each tool call") : [];
    }),
    ...evals,
  ];
}
