// The folders that a catalog of modules names.

import { visit } from "jsonc-parser";
import type { Detection, Subject, Tree } from "../../../../../model/interfaces/check";
import { readJson } from "../../../../../util/json-file";
import { folderOf } from "../../../../../util/recorded-paths";
import { preview } from "../../../../../util/text";
import { isPlaceholder } from "./wording";

const FOLDER_KEY =
  /(?:^|_|[a-z](?=[A-Z]))(?:[Pp]ath|[Dd]ir|[Dd]irectory|[Ff]older|[Rr]oot|[Ll]ocation)s?$|^路径$|^目录$/;
const FOLDER = /^([^/]+)(?:\/[\p{L}\d_-]+)+\/?$/u;

/** Under a key that says so, or anywhere if it starts with a folder of the project. */
function foldersIn(source: string, { folders }: Tree): { written: string; line: number }[] {
  const found: { written: string; line: number }[] = [];
  const startsHere = (name: string): boolean => folders.includes(name.match(FOLDER)?.[1] ?? "");
  visit(source, {
    onObjectProperty: (name, _offset, _length, line) => {
      if (startsHere(name)) found.push({ written: name, line: line + 1 });
    },
    onLiteralValue: (value: unknown, _offset, _length, line, _column, keys) => {
      const key = keys().findLast((name) => typeof name === "string") ?? "";
      const isPath = typeof value === "string" && /^[^/~][^:]*$/.test(value) && !isPlaceholder(value);
      if (isPath && (FOLDER_KEY.test(key) || startsHere(value))) found.push({ written: value, line: line + 1 });
    },
  });
  return found;
}

/** Programs have files of this name too, so one counts only at the top, in `.claude` or `docs`, or where the instructions name it. */
export function deadModuleFolders({ tree, files, project }: Subject): Detection[] {
  const catalogs = tree.files.filter((path) => path === "modules.json" || path.endsWith("/modules.json"));
  const isNamed = catalogs.length > 0 && files.some(({ text }) => text.includes("modules.json"));
  return catalogs.flatMap((name): Detection[] => {
    const [path, isOwn] = [`${project}/${name}`, name.startsWith(".claude/")];
    const source = isOwn || isNamed || /^(docs?\/|[^/]+$)/.test(name) ? (tree.read(path) ?? "") : "";
    const evidenceAt = (line: number): string => preview(source.split("\n")[line - 1] ?? "");
    const root = readJson(source);
    if (root && "message" in root) {
      const fix = "Correct it, so that its modules can be found.";
      return isOwn ? [{ severity: "error", path, ...root, about: "JSON", evidence: evidenceAt(root.line), fix }] : [];
    }
    const named = foldersIn(source, tree);
    const dead = named.filter(({ written }) =>
      [project, folderOf(path)].every(
        (base) => !tree.kindOf(`${base}/${written}`) && !tree.isIgnored(`${base}/${written}`),
      ),
    );
    // Where none is found, they may start at some folder that only its reader knows.
    const startsHere =
      dead.length < named.length ||
      dead.some(({ written }) => tree.folders.includes(written.split("/")[0] ?? "")) ||
      (isOwn && !dead.some(({ written }) => tree.folders.some((folder) => `${folder}/`.includes(`/${written}`))));
    return (startsHere ? dead : []).map(({ written, line }) => ({
      severity: "error",
      path,
      line,
      about: written,
      message: `The module folder ${written} does not exist.`,
      evidence: evidenceAt(line),
      fix: "Correct the path, or remove the module from the catalog.",
    }));
  });
}
