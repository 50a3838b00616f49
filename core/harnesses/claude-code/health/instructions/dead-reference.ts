import type { Check, Detection, Subject } from "../../../../model/interfaces/check";
import { isInstalled } from "../../../../model/snapshots";
import { groupBy } from "../../../../util/collections";
import { formatDay, localDay } from "../../../../util/days";
import { folderOf, foldersUp, pathBelow, resolveFrom } from "../../../../util/recorded-paths";
import { preview } from "../../../../util/text";
import { type Missing, missingIn } from "./references/missing";
import { deadModuleFolders } from "./references/module-folders";
import { type Past, pastsOf } from "./references/past";
import { repairOf, rewritten } from "./references/repair";
import { type Evidence, PROCEDURES, STANDING, verdictOn } from "./references/verdict";
import { type Move, type Whereabouts, whereaboutsIn } from "./references/whereabouts";
import { saysItIsMade } from "./references/wording";

const MANY_PATHS = 4;

function moveOf(missing: Missing, past: Past | undefined, project: string, whereabouts: Whereabouts): Move | undefined {
  if (past?.to) return { path: past.to, isCertain: true };
  const near = pathBelow(project, folderOf(missing.file.path));
  if (near === undefined) return undefined;
  const respelt = whereabouts.respelt(missing.places);
  if (respelt || missing.isLoose) return respelt;
  return whereabouts.movedTo(missing.target.replace(/^(\.\.\/)+/, ""), near, missing.at.text);
}

function fixOf({ past, moved }: Evidence, right: string | undefined): string {
  const when = past && `in ${past.commit.slice(0, 7)}, on ${formatDay(localDay(past.at), true)}`;
  if (past?.to) return `It was moved ${when}, and is now ${right}.`;
  const advice = moved ? `It is probably ${right}.` : "Correct the path, or remove the reference.";
  return past ? `It was deleted ${when}. ${advice}` : advice;
}

function detectionOf(missing: Missing, evidence: Evidence, project: string): Detection[] {
  const { kind, written, target, places, isMiswritten, file, at } = missing;
  const verdict = verdictOn(missing, evidence);
  if (!verdict || (verdict === "doubtful" && places.length === 0) || missing.isExcused()) return [];
  const severity = verdict === "doubtful" ? "info" : verdict;
  const found = { path: file.path, line: at.line, severity, about: written, evidence: preview(at.text) };
  if (isMiswritten && missing.fault) return [{ ...found, ...missing.fault, fault: `${file.path} import` }];
  const message = {
    import: `@${written} is not imported, because there is no such file.`,
    link: `The link to ${written} leads nowhere.`,
    path: `${written} does not exist.`,
    command: `The command needs ${written}, which does not exist.`,
  }[kind];
  const right = evidence.moved && rewritten(missing, evidence.moved.path, project);
  const path = evidence.past?.path ?? places[0] ?? resolveFrom(folderOf(file.path), target);
  return [
    {
      ...found,
      message,
      fix: fixOf(evidence, right),
      repair: right && verdict !== "doubtful" ? repairOf(missing, evidence, right) : undefined,
      fault: path,
      missing: { path, isDoubtful: verdict === "doubtful" },
    },
  ];
}

/** A file that misses more paths than it finds is about another project, or a future one. */
function summedUp(all: Detection[], found: number): Detection[] {
  const isVague = ({ severity, repair, missing }: Detection): boolean =>
    severity !== "error" && !repair && missing?.isDoubtful === false;
  const paths = all.filter(isVague);
  const names = [...new Set(paths.map(({ about }) => about))];
  if (!paths[0] || names.length < MANY_PATHS || names.length <= found) return all;
  const { path, line } = paths[0];
  const summary: Detection = {
    path,
    line,
    severity: "info",
    about: "most paths",
    message: `${names.length} of the ${names.length + found} paths that it names do not exist.`,
    evidence: preview(names.join(", ")),
    fix: "Bring it up to date, unless it describes another project or what is yet to be built.",
  };
  return [...all.filter((own) => !isVague(own)), summary];
}

/** Many paths in one folder that is gone are one mistake. */
function byLostFolder(all: Detection[], project: string, whereabouts: Whereabouts): Detection[] {
  const lostFolderOf = ({ missing }: Detection): string | undefined =>
    missing?.isDoubtful === false
      ? foldersUp(missing.path).findLast((folder) => !whereabouts.kindOf(`${project}/${folder}`))
      : undefined;
  const isMany = (own: Detection[]): boolean => new Set(own.map(({ fault }) => fault)).size >= MANY_PATHS;
  const lost = new Set([...groupBy(all, lostFolderOf)].flatMap(([folder, own]) => (isMany(own) ? folder : [])));
  return all.map((own) => (lost.has(lostFolderOf(own) ?? "") ? { ...own, fault: lostFolderOf(own) } : own));
}

function run(subject: Subject): Detection[] {
  const { project, files, tree } = subject;
  const whereabouts = whereaboutsIn(tree);
  const results = files
    .filter((file) => (STANDING.includes(file.role) || PROCEDURES.includes(file.role)) && !isInstalled(file))
    .map((file) => missingIn(file, subject, whereabouts));
  const all = results.flatMap(({ missing }) => missing);
  const pasts = pastsOf(all, subject);
  // What one file says to make, another may read.
  const made = new Set(all.flatMap((own) => (own.kind === "path" && saysItIsMade(own) ? own.target : [])));
  const judged = (missing: Missing): Detection[] => {
    const { kind, target } = missing;
    const past = pasts?.get(missing);
    const isFollowed = kind === "link" || kind === "import";
    const isMade = isFollowed ? !past && made.has(target) : made.has(target) || whereabouts.hasTemplate(target);
    const moved = moveOf(missing, past, project, whereabouts);
    return detectionOf(missing, { past, hasHistory: pasts !== undefined, moved, isMade }, project);
  };
  const isStale = (missing: Missing): boolean => pasts?.has(missing) === true;
  const references = results.flatMap(({ missing, found }) => [
    ...missing.filter(isStale).flatMap(judged),
    ...summedUp(missing.filter((own) => !isStale(own)).flatMap(judged), found),
  ]);
  return [...byLostFolder(references, project, whereabouts), ...deadModuleFolders(subject)];
}

export const deadReference: Check = {
  name: "dead-reference",
  title: "Dead reference",
  description:
    "An instruction file, rule, skill, command, agent or `pitfalls.md` names a file that is not there: by an `@` import or a Markdown link (errors), or by a path in its text or in a fenced command (a warning). So does a `modules.json` that names a module folder that is gone. Git tells whether the path was ever there, where it went, and whether the line is older than that. A bare name, a folder or a command's argument is a warning only if git saw it go, if a session looked for it, if it is `.yml` for `.yaml`, or if a skill names it as its companion. `--fix` follows a move only where one file can be meant and the line cannot be a note about the past. Not reported: samples in fences, placeholders, examples, where something came from, what the text says to create or says may be absent, what git ignores, and paths that exist below some other folder, such as a package's. A file most of whose paths were never there is one suggestion. An import of a file that is there is a warning where it fails by how it is written: with punctuation or Chinese text against it, or in a table.",
  reads: "files",
  run,
};
