import type { HarnessFile } from "../../../../model/evidence";
import type { Check, Detection, Subject } from "../../../../model/interfaces/check";
import { once } from "../../../../util/collections";
import { preview } from "../../../../util/text";
import { globMatcher, globsOf, patternsOfGlob } from "../../common/instruction-files";
import { misspelling } from "../../common/loading";
import { merged } from "../mechanisms/findings";

function matchFinder({ tree }: Subject): (glob: string) => boolean {
  // One search of all paths is many times quicker than a search of each.
  const listing = once(() => `\0${tree.files.join("\0").toLowerCase()}\0`);
  return (glob) =>
    patternsOfGlob(glob).some((pattern) => {
      // Only a path that holds each literal piece can match.
      const pieces = pattern.toLowerCase().split(/\/?\*+\/?|\?|\[.*\]|\\|^\/|\/$/);
      const [longest = ""] = pieces.toSorted((a, b) => b.length - a.length);
      const matches = globMatcher(pattern.includes("/") || !glob.includes("/") ? pattern : `${pattern}/**`);
      const all = listing();
      for (let at = all.indexOf(longest, 1); at > 0 && at < all.length; ) {
        const end = all.indexOf("\0", at);
        const path = all.slice(all.lastIndexOf("\0", at - 1) + 1, end);
        if (pieces.every((piece) => path.includes(piece)) && matches(path)) return true;
        at = all.indexOf(longest, end + 1);
      }
      return false;
    });
}

function isIgnored(glob: string, { tree, project }: Subject): boolean {
  return tree.isIgnored(`${project}/${glob.replaceAll("*", "x")}`);
}

/** Whether a rule with this text would never load. A project that has only notes so far cannot tell. */
export function isNeverLoaded(text: string, subject: Subject): boolean {
  const { tree } = subject;
  if (!tree.isWhole || tree.files.every((path) => /^\.|\.md$/.test(path))) return false;
  const hasMatch = matchFinder(subject);
  return !globsOf(text).some((glob) => !glob.startsWith("!") && (isIgnored(glob, subject) || hasMatch(glob)));
}

function lineOf({ text }: HarnessFile, glob: string): { line: number; evidence: string } {
  const lines = text.split("\n");
  const start = lines.findIndex((line) => line.startsWith("paths:"));
  const found = lines.findIndex((line, index) => index >= start && line.includes(glob));
  const index = Math.max(found, start, 0);
  return { line: index + 1, evidence: preview(lines[index] ?? "") };
}

/** Beside globs that match, one for a kind of file or a top folder is only foresight. A deeper path has gone. */
function strayed(file: HarnessFile, glob: string, { tree, project }: Subject): Detection[] {
  const fixed = glob.match(/^[^*?{[/]+(?:\/[^*?{[/]+)+(?=\/|$)/)?.[0];
  if (!fixed || tree.kindOf(`${project}/${fixed}`)) return [];
  const message = `No file matches ${glob}, as ${fixed} does not exist.`;
  const fix = "Correct or remove the glob, unless the files are yet to be written.";
  return [{ severity: "info", path: file.path, ...lineOf(file, glob), about: glob, message, fix }];
}

function run(subject: Subject): Detection[] {
  const { files, tree } = subject;
  if (!tree.isWhole) return [];
  const hasMatch = matchFinder(subject);
  const rules = files
    .filter(({ role, scope, path }) => role === "rule" && scope === "project" && path.endsWith(".md"))
    .map((file) => {
      const globs = globsOf(file.text).filter((glob) => !glob.startsWith("!"));
      return { file, globs, idle: globs.filter((glob) => !isIgnored(glob, subject) && !hasMatch(glob)) };
    })
    .filter(({ globs }) => globs.length > 0);
  return rules.flatMap(({ file, globs, idle }): Detection[] => {
    const { path } = file;
    const misspelt = idle.flatMap((glob): Detection[] => {
      const fault = misspelling(glob);
      if (!fault || !hasMatch(fault.right)) return [];
      const { right: after, message, fix } = fault;
      const { line, evidence } = lineOf(file, glob);
      const repair = evidence.includes(glob)
        ? ({ kind: "replace", path, line, before: glob, after } as const)
        : undefined;
      return [{ severity: "error", path, line, evidence, about: glob, message, fix, repair }];
    });
    if (misspelt.length > 0) return misspelt;
    if (idle.length < globs.length)
      return merged(
        idle.flatMap((glob) => strayed(file, glob, subject)),
        ({ fix }) => fix,
      );
    const deeper = globs.map((glob) => `**/${glob}`).find(hasMatch);
    return [
      {
        severity: "info",
        path,
        ...lineOf(file, globs[0] ?? ""),
        about: globs.join(", "),
        message: `No file matches ${preview(globs.join(", "), 100)}, so this rule is not loaded.`,
        fix: deeper
          ? `Globs start at the project's folder: \`${deeper}\` would match.`
          : "Correct the globs or remove the rule, unless the files are yet to be written.",
      },
    ];
  });
}

export const globMatchesNothing: Check = {
  name: "glob-matches-nothing",
  title: "Glob matches nothing",
  description:
    "No file matches any of the `paths` of a project's rule, so the rule is not loaded. That is only info, since in a template or a young project the files are yet to be written. So is one glob among several whose folder is gone. It is an error where a glob would match but for a spelling that Claude Code does not take, such as a leading `./`. Globs for what git ignores, and your user-level rules, are not reported.",
  reads: "files",
  run,
};
