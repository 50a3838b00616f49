// What an instruction file, rule, skill or agent says about itself.

import picomatch from "picomatch";
import type { HarnessFile } from "../evidence";
import { text } from "../json";
import { frontMatter, withoutCode } from "../markdown-file";
import { folderOf } from "../recorded-paths";
import { baseName } from "../text";

/** The paths that it imports with `@`, as written. */
export function importsOf(source: string): string[] {
  return [...withoutCode(source).matchAll(/(?<=^|\s)@((?:\\ |\S)+)/g)].map(([, path = ""]) =>
    path.replaceAll("\\ ", " ").replace(/[.,;:)]+$/, ""),
  );
}

/** A rule with none is loaded at the start. */
export function globsOf(source: string): string[] {
  const { paths } = frontMatter(source);
  const globs = Array.isArray(paths) ? paths.map(String) : (text(paths)?.split(/,(?![^{]*\})/) ?? []);
  return globs.map((glob) => glob.trim());
}

/** `path` is relative to the project. */
export function matchesGlob(path: string, glob: string): boolean {
  return glob !== "" && picomatch.isMatch(path, glob, { dot: true, basename: !glob.includes("/") });
}

/** The names by which the client may list it. */
export function namesOf({ path, role, text: source }: HarnessFile): string[] {
  const byPlace = role === "skill" ? baseName(folderOf(path)) : baseName(path).replace(/\.\w+$/, "");
  return [text(frontMatter(source).name) ?? byPlace, byPlace];
}
