import type { Severity } from "../../../../model/health";
import type { Check, Detection, Subject } from "../../../../model/interfaces/check";
import { isInstalled } from "../../../../model/snapshots";
import { groupBy } from "../../../../util/collections";
import { plural } from "../../../../util/format";
import { folderOf, isWithin } from "../../../../util/recorded-paths";
import { preview } from "../../../../util/text";
import { type Missing, missingIn } from "./references/missing";
import { deadModuleFolders } from "./references/module-folders";
import { type Move, type Whereabouts, whereaboutsIn } from "./references/whereabouts";
import { citesIt, pointsToIt, saysItIsMade, saysItIsNotHere, saysItMayBeAbsent } from "./references/wording";

const STANDING = ["instructions", "rule", "pitfalls"];
const PROCEDURES = ["skill", "command", "agent"];
const EQUIPMENT =
  /^(?:\.\/|\$\{?CLAUDE_\w+\}?\/|~\/)?(?:\.claude|\.agents|scripts?|bin|tools|references?|resources|templates)\//;
const USUAL_TOP = /^(?:\.\/)?(?:docs?|src|lib|app|tests?|scripts|\.claude)\//;
const MANY_PATHS = 4;
const MANY_COPIES = 4;
/** What stands before a path, so that a repair leaves a link's words alone. */
const MARKS = { import: "@", link: "](", path: "" };

function pathFrom(folder: string, path: string): string {
  const [from, to] = [folder.split("/"), path.split("/")];
  const differing = from.findIndex((name, index) => name !== to[index]);
  const shared = differing < 0 ? from.length : differing;
  return [...from.slice(shared).fill(".."), ...to.slice(shared)].join("/");
}

/** Undefined where it may well be meant not to exist. */
function severityOf(missing: Missing, moved: Move | undefined): Severity | undefined {
  const { kind, file, written, isMiswritten } = missing;
  if (isMiswritten) return "warning";
  if (saysItMayBeAbsent(missing) && !(kind !== "path" && moved?.isCertain)) return undefined;
  if (kind !== "path") return "error";
  if (saysItIsNotHere(missing)) return undefined;
  // Git keeps no empty folders, and they are made as they are needed. So are many notes that have only a name.
  if (STANDING.includes(file.role)) return written.endsWith("/") || !written.includes("/") ? "info" : "warning";
  // A procedure names what it works on, or leaves behind, too. Only what it works with has to be there.
  const isNeeded = moved !== undefined || (EQUIPMENT.test(written) && pointsToIt(missing));
  return isNeeded && !written.endsWith("/") ? "warning" : undefined;
}

/** Many things look like a path. Without its first folder, one counts by a usual start, or as something to read. */
function isOfThisProject(missing: Missing): boolean {
  const { isAdrift, file, written } = missing;
  if (!isAdrift) return true;
  return STANDING.includes(file.role) && (USUAL_TOP.test(written) || (written.endsWith(".md") && citesIt(missing)));
}

function detectionOf(missing: Missing, { project }: Subject, whereabouts: Whereabouts): Detection[] {
  const { kind, written, target, isMiswritten, file, at } = missing;
  const [folder, place] = [folderOf(file.path), { path: file.path, line: at.line }];
  const sought = target.replace(/^(\.\.\/)+/, "");
  const moved = isWithin(project, file.path)
    ? whereabouts.movedTo(sought, folder.slice(project.length + 1), at.text)
    : undefined;
  const severity = severityOf(missing, moved);
  if (!severity || (kind === "path" && whereabouts.hasTemplate(target)) || missing.isExcused()) return [];
  const found = { ...place, severity, about: written, evidence: preview(at.text) };
  if (isMiswritten && missing.fault) return [{ ...found, ...missing.fault }];
  const message = {
    import: `@${written} is not imported, because there is no such file.`,
    link: `The link to ${written} leads nowhere.`,
    path: `${written} does not exist.`,
  }[kind];
  if (!moved) return [{ ...found, message, fix: "Correct the path, or remove the reference." }];
  const right = kind === "path" ? moved.path : pathFrom(folder, `${project}/${moved.path}`);
  const [before, after] = [MARKS[kind] + written, MARKS[kind] + right];
  const isPlain =
    [written, right].every((path) => /^[^\s$%()]+\.\w+$/.test(path)) && at.text.split(before).length === 2;
  const repair = moved.isCertain && isPlain ? ({ kind: "replace", ...place, before, after } as const) : undefined;
  return [{ ...found, message, fix: `It is probably ${right}.`, repair }];
}

/** A file that misses more paths than it finds is about another project, or a future one. */
function summedUp(all: Detection[], found: number): Detection[] {
  const isVague = ({ severity, repair }: Detection): boolean => severity !== "error" && !repair;
  const paths = all.filter(isVague);
  const names = [...new Set(paths.map(({ about }) => about))];
  if (!paths[0] || names.length < MANY_PATHS || names.length <= found) return all;
  const summary: Detection = {
    ...paths[0],
    severity: "info",
    about: "most paths",
    message: `${names.length} of the ${names.length + found} paths that it names do not exist.`,
    evidence: preview(names.join(", ")),
    fix: "Bring it up to date, unless it describes another project or what is yet to be built.",
  };
  return [...all.filter((own) => !isVague(own)), summary];
}

/** A line that was copied into many files is one fault. */
function folded(all: Detection[]): Detection[] {
  return [...groupBy(all, ({ message, evidence }) => message + evidence).values()].flatMap(([first, ...others]) => {
    if (!first || first.repair || others.length < MANY_COPIES) return first ? [first, ...others] : [];
    return { ...first, message: `${first.message} The same line is in ${plural(others.length, "more place")}.` };
  });
}

function run(subject: Subject): Detection[] {
  const whereabouts = whereaboutsIn(subject.tree);
  const results = subject.files
    .filter((file) => (STANDING.includes(file.role) || PROCEDURES.includes(file.role)) && !isInstalled(file))
    .map((file) => missingIn(file, subject, whereabouts));
  // What one file says to make, another may read.
  const paths = results.flatMap(({ missing }) => missing).filter((own) => own.kind === "path" && isOfThisProject(own));
  const made = new Set(paths.filter(saysItIsMade).map(({ target }) => target));
  const detections = (missing: Missing[]): Detection[] =>
    missing.filter(isOfThisProject).flatMap((own) => detectionOf(own, subject, whereabouts));
  const references = results.flatMap(({ missing, found }) => [
    ...detections(missing.filter(({ isMiswritten }) => isMiswritten)),
    ...summedUp(detections(missing.filter(({ target, isMiswritten }) => !isMiswritten && !made.has(target))), found),
  ]);
  return [...folded(references), ...deadModuleFolders(subject)];
}

export const deadReference: Check = {
  name: "dead-reference",
  title: "Dead reference",
  description:
    "An instruction file, rule, skill, command, agent or `pitfalls.md` names a file that is not there: by an `@` import or a Markdown link (errors), or by a path in its text (a warning). So does a `modules.json` that names a module folder that is gone. The finding says where the file probably went, and `--fix` follows it where only one file can be meant. Not reported: fenced code, placeholders, examples, what the text says to create or says may be absent, what git ignores, and paths that exist below some other folder, such as a package's. A path whose first folder is not there either counts only in instructions and rules, and only if it starts like `src/` or `docs/` or is a document to read. A missing folder or bare name is info, and so is a file most of whose paths are missing. An import of a file that is there is a warning where it fails by how it is written: with punctuation or Chinese text against it, or in a table.",
  reads: "files",
  run,
};
