// How a reference would be written rightly, and whether `--fix` may write that.

import type { Repair } from "../../../../../model/health";
import { folderOf, isWithin } from "../../../../../util/recorded-paths";
import type { Missing } from "./missing";
import type { Evidence } from "./verdict";
import { citesIt, hasOnlyLabel, headsEntry, saysItIsPast } from "./wording";

/** What stands before a path, so that a repair leaves a link's words alone. */
const MARKS = { import: "@", link: "](", path: "", command: "" };
const NEIGHBOUR = /^`(?:,| and| or| \/) `[^`/]+\.\w+`/;
const PLAIN = /^[^\s$%()]+$/;

const typeOf = (path: string): string => path.match(/\.\w+$/)?.[0] ?? "";

function pathFrom(folder: string, path: string): string {
  const [from, to] = [folder.split("/"), path.split("/")];
  const differing = from.findIndex((name, index) => name !== to[index]);
  const shared = differing < 0 ? from.length : differing;
  return [...from.slice(shared).fill(".."), ...to.slice(shared)].join("/");
}

/** `to` is from the project's folder. The result starts where the reference did, and has its form. */
export function rewritten({ kind, written, file, target, places }: Missing, to: string, project: string): string {
  const [folder, whole] = [folderOf(file.path), `${project}/${to}`];
  const isFromFile = written.startsWith("../") || (places[0] !== target && isWithin(folder, whole));
  const isRelative = kind === "link" || kind === "import" || isFromFile;
  const path = isRelative ? pathFrom(folder, whole) : to;
  const start = written.startsWith("./") && !path.startsWith("../") ? "./" : "";
  return start + path + (written.endsWith("/") ? "/" : "");
}

/** Words around a path may tell its history. They do not if the line was there before the move, or sends the reader to it. */
function isSafe(missing: Missing, { past, moved }: Evidence): boolean {
  const { kind, written } = missing;
  if (!moved?.isCertain || (!moved.isRespelt && typeOf(written) !== typeOf(moved.path))) return false;
  // What git saw deleted has not become its namesake.
  if (past && past.to !== moved.path) return false;
  // A bare name after it is meant to be in the same folder.
  if (NEIGHBOUR.test(missing.at.text.split(written)[1] ?? "") && !moved.isRespelt) return false;
  // The command may be run in some other folder.
  if (!past && kind === "command" && missing.isAdrift) return false;
  if (past?.line === "stale") return true;
  if (saysItIsPast(missing)) return false;
  if (kind !== "path" || moved.isRespelt || citesIt(missing)) return true;
  // With another path beside it, it may be the old one of the two.
  const isAlone = !/`[^`\s]*\/[^`\s]*`/.test(missing.at.text.replace(written, ""));
  return past?.line !== "later" && isAlone && (headsEntry(missing) || (!past && hasOnlyLabel(missing)));
}

export function repairOf(missing: Missing, evidence: Evidence, right: string): Repair | undefined {
  const { kind, written, file, at } = missing;
  if (!isSafe(missing, evidence) || !PLAIN.test(written) || !PLAIN.test(right)) return undefined;
  // A link that shows its path shows the new one.
  const shown = kind === "link" ? [`[${written}`, `[\`${written}\``].find((own) => at.text.includes(`${own}](`)) : "";
  const before = (shown ?? "") + MARKS[kind] + written;
  if (at.text.split(before).length !== 2) return undefined;
  const after = (shown ?? "").replace(written, () => right) + MARKS[kind] + right;
  return { kind: "replace", path: file.path, line: at.line, before, after };
}
