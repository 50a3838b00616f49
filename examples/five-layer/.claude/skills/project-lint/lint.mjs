// Applies rules.json. The lint hook imports it; run by itself, it checks all the source.

import { readdirSync, readFileSync, realpathSync } from "node:fs";
import { fileURLToPath } from "node:url";

const PROJECT = new URL("../../../", import.meta.url);
const { rules } = JSON.parse(readFileSync(new URL("rules.json", import.meta.url), "utf8"));

export function sourceFiles() {
  return readdirSync(new URL("src", PROJECT), { recursive: true })
    .filter((name) => name.endsWith(".js"))
    .map((name) => `src/${name.replaceAll("\\", "/")}`);
}

export function faultsIn(path, text) {
  const own = rules.filter(({ path_contains = [""] }) => path_contains.some((part) => path.includes(part)));
  return text.split(/\r?\n/).flatMap((line, index) => {
    const isIn = (pattern) => new RegExp(pattern).test(line);
    return own
      .filter(({ pattern, exclude_patterns = [] }) => isIn(pattern) && ![...exclude_patterns, "lint-ok:"].some(isIn))
      .map(({ id, violation_tpl = "{line}", fix, ref }) => {
        const violation = violation_tpl.replace("{line}", () => line.trim());
        return `${path}:${index + 1} [${id}] ${violation}\n  ${fix} See ${ref}.`;
      });
  });
}

if (realpathSync(process.argv[1]) === fileURLToPath(import.meta.url)) {
  const faults = sourceFiles().flatMap((path) => faultsIn(path, readFileSync(path, "utf8")));
  console.log(faults.join("\n") || "No faults.");
  process.exitCode = faults.length > 0 ? 1 : 0;
}
