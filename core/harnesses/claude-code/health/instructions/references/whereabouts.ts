// Looks for a path that is not where it was said to be.

import type { Tree } from "../../../../../model/interfaces/check";
import { groupBy, once } from "../../../../../util/collections";

export interface Move {
  path: string;
  /** No other file could be meant. */
  isCertain: boolean;
  /** It is the same name, with `.yaml` for `.yml` or the reverse. */
  isRespelt?: boolean;
}

export interface Whereabouts {
  /** As the tree's, but remembered. */
  kindOf: Tree["kindOf"];
  /** The project's paths that end in this one, with or without their extension, or that it is short for. */
  endingIn(path: string): string[];
  /** `near` is the folder of the file that names it, from the project's, and `line` the line that does. */
  movedTo(path: string, near: string, line: string): Move | undefined;
  /** `places` are from the project's folder. */
  respelt(places: string[]): Move | undefined;
  /** Whether there is a template for it, from which it is yet to be made. */
  hasTemplate(path: string): boolean;
}

const SEARCHES_BEFORE_INDEX = 5;

const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const untyped = (path: string): string => path.replace(/\.\w+$/, "");

function stemOf(path: string): string {
  const start = path.lastIndexOf("/") + 1;
  const end = path.indexOf(".", start + 1);
  return end < 0 ? path.slice(start) : path.slice(start, end);
}

/** People leave `src/main/java/com/shop` out of a path. */
function isShortFor(path: string, other: string): boolean {
  const [module, rest = ""] = path.split(/(?<=^[^/]*)\//);
  return /\/src\/(main|test)\//.test(other) && other.startsWith(`${module}/`) && other.endsWith(`/${rest}`);
}

function sharedEnd(one: string, other: string): number {
  const [ours, theirs] = [one.split("/").reverse(), other.split("/").reverse()];
  const differing = ours.findIndex((name, index) => name !== theirs[index]);
  return differing < 0 ? ours.length : differing;
}

function moveAmong(all: string[], path: string, near: string, line: string): Move | undefined {
  const same = all.filter((other) => nameOf(other) === nameOf(path));
  const labelled = same.find((other) => other.includes("/") && line.replaceAll("`", "").includes(`[${other}]`));
  if (labelled) return { path: labelled, isCertain: true };
  const retyped = all.filter(
    (other) => other !== path && [path, `${near}/${path}`].map(untyped).includes(untyped(other)),
  );
  if (retyped[0] && retyped.length === 1) return { path: retyped[0], isCertain: false };
  const [beside, another] = same.filter((other) => other.startsWith(`${near}/`));
  if (beside && !another && !path.includes("/")) return { path: beside, isCertain: true };
  const [best, next] = same
    .map((other) => ({ other, shared: sharedEnd(path, other) }))
    .sort((a, b) => b.shared - a.shared);
  if (!best || best.shared === next?.shared) return undefined;
  // A package's guide means its own file, and not another package's.
  const isOfPackage = near !== "" && !near.startsWith(".");
  if (isOfPackage && best.other !== path && best.other.endsWith(`/${path}`) && !beside) return undefined;
  // Any `index.ts` or `README.md` may be the only one by chance.
  const isTelling = best.shared > 1 || /[a-z][-_A-Z][a-zA-Z]/.test(stemOf(path));
  return isTelling || best.other === path ? { path: best.other, isCertain: !next || best.other === path } : undefined;
}

/** Most projects have few paths to look for, and an index of all names only pays for many. */
function namesakesIn({ files, folders }: Tree): (path: string) => string[] {
  const all = once(() => files.concat(folders));
  const byStem = once(() => groupBy(all(), stemOf));
  const searched = new Map<string, string[]>();
  return (path) => {
    const stem = stemOf(path);
    if (!searched.has(stem) && searched.size < SEARCHES_BEFORE_INDEX)
      searched.set(
        stem,
        all().filter((other) => other.includes(stem) && stemOf(other) === stem),
      );
    return searched.get(stem) ?? byStem().get(stem) ?? [];
  };
}

export function whereaboutsIn(tree: Tree): Whereabouts {
  const namesakes = namesakesIn(tree);
  const kinds = new Map<string, ReturnType<Tree["kindOf"]>>();
  return {
    kindOf: (path) => (kinds.has(path) ? kinds : kinds.set(path, tree.kindOf(path))).get(path),
    endingIn: (path) =>
      namesakes(path).filter(
        (other) => [other, untyped(other)].some((own) => `/${own}`.endsWith(`/${path}`)) || isShortFor(path, other),
      ),
    movedTo: (path, near, line) => moveAmong(namesakes(path), path, near, line),
    respelt: (places) => {
      const others = places.flatMap((own) =>
        /\.ya?ml$/.test(own) ? own.replace(/a?ml$/, own.endsWith("aml") ? "ml" : "aml") : [],
      );
      const path = others.find((own) => namesakes(own).includes(own));
      return path ? { path, isCertain: true, isRespelt: true } : undefined;
    },
    hasTemplate: (path) =>
      namesakes(path).some((other) => /(^|\/)templates?\/[^/]+$|\.(example|sample|template)\b/.test(other)),
  };
}
