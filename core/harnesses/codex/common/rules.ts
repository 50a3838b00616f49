// Finds the rule in a `.rules` file that forbade a command, by the reason that Codex gave.

import type { HarnessFile } from "../../../model/evidence";
import type { CitedRule } from "../../../model/vocabulary";
import { lineAt } from "../../../util/markdown-file";

const STRING = /"((?:[^"\\\n]|\\.)*)"|'([^'\n]*)'/g;

/** The strings, and the outer brackets, of a rule's `pattern`. A word may be a list of alternatives. */
function patternOf(rule: string): string | undefined {
  return rule.match(/\bpattern\s*=\s*(\[(?:[^[\]]|\[[^[\]]*\])*\])/)?.[1];
}

function stringsIn(source: string): string[] {
  return [...source.matchAll(STRING)].map(([, double, single]) => double?.replace(/\\(.)/g, "$1") ?? single ?? "");
}

function matches(pattern: string, words: string[]): boolean {
  const places = (pattern.slice(1, -1).match(new RegExp(`\\[[^\\]]*\\]|${STRING.source}`, "g")) ?? []).map(stringsIn);
  return places.length === words.length && places.every((allowed, index) => allowed.includes(words[index] ?? ""));
}

/** The reason is the rule's own justification, or else names the words that it matched. */
export function forbiddingRules(reason: string, files: HarnessFile[]): CitedRule[] {
  const prefix = reason.match(/^policy forbids commands starting with `(.+)`/)?.[1]?.split(" ");
  return files
    .filter(({ path }) => path.endsWith(".rules"))
    .flatMap(({ path, text, isLater }) => {
      const starts = [...text.matchAll(/^prefix_rule\(/gm)].map(({ index }) => index);
      return starts.flatMap((start, index): CitedRule[] => {
        const rule = text.slice(start, starts[index + 1]).replace(/^[ \t]*#.*/gm, "");
        const [pattern, strings] = [patternOf(rule), stringsIn(rule)];
        if (!pattern || !strings.includes("forbidden")) return [];
        if (!(prefix ? matches(pattern, prefix) : strings.includes(reason))) return [];
        const line = lineAt(text, start);
        return [
          {
            rule: `prefix_rule(${pattern.replace(/\s+/g, " ")})`,
            behavior: "deny",
            source: { kind: "harness", path, line, lineIn: isLater ? "later_copy" : undefined },
          },
        ];
      });
    });
}
