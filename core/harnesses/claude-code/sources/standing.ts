// The instruction files that the client loads, for a transcript that does not log them.

import type { HarnessFile } from "../../../model/evidence";
import type { Unlogged } from "../../../model/interfaces/harness";
import type { Setting } from "../../../model/snapshots";
import { relativeTo } from "../../../util/format";
import { folderOf, isWithin, withSlashes } from "../../../util/recorded-paths";
import { baseName } from "../../../util/text";
import { importedBy } from "../common/imports";
import { globsOf, matchesGlob } from "../common/instruction-files";
import { MAX_IMPORT_DEPTH, whyExcluded } from "../common/loading";

/** Clients of that age read no AGENTS.md. A name in another case is on record as instructions only where it loaded. */
const OWN_NAME = /^CLAUDE(\.local)?\.md$/i;
/** Some versions send these agents no instructions. */
const MAY_GO_WITHOUT = ["Explore", "Plan"];
const SCOPES: HarnessFile["scope"][] = ["managed", "user", "project"];

const isNamed = ({ role, path }: HarnessFile): boolean => role === "instructions" && OWN_NAME.test(baseName(path));
const isRule = ({ role, path }: HarnessFile): boolean => role === "rule" && path.endsWith(".md");
const ownerOf = ({ path }: HarnessFile): string => folderOf(path).replace(/\/\.claude$/, "");

/** Each file is followed by those that it imports. */
function withImports(roots: HarnessFile[], setting: Setting): HarnessFile[] {
  const found = new Set<HarnessFile>();
  const texts = setting.files.filter(({ role }) => role === "instructions" || role === "rule");
  const add = (file: HarnessFile, depth: number): void => {
    if (found.has(file) || whyExcluded(file, setting)) return;
    found.add(file);
    if (depth === MAX_IMPORT_DEPTH) return;
    for (const other of importedBy(file, texts)) add(other, depth + 1);
  };
  const order = (file: HarnessFile): number => SCOPES.indexOf(file.scope) * 2 + Number(isRule(file));
  for (const root of roots.toSorted((a, b) => order(a) - order(b) || a.path.length - b.path.length)) add(root, 0);
  return [...found];
}

function isNested(file: HarnessFile, project: string | null): boolean {
  return file.scope === "project" && project !== null && isWithin(project, ownerOf(file));
}

export const UNLOGGED: Unlogged = {
  reloads: ({ event }) => event.startsWith("SessionStart"),
  atStart(setting, agent) {
    const roots = setting.files.filter((file) =>
      isRule(file) ? globsOf(file.text).length === 0 : isNamed(file) && !isNested(file, setting.project),
    );
    return MAY_GO_WITHOUT.includes(agent ?? "") ? [] : withImports(roots, setting);
  },
  onReading(path, setting) {
    const short = withSlashes(relativeTo(setting.project, path));
    const roots = setting.files.filter((file) =>
      isRule(file)
        ? globsOf(file.text).some((glob) => matchesGlob(short, glob))
        : isNamed(file) && isNested(file, setting.project) && isWithin(ownerOf(file), path),
    );
    return withImports(roots, setting);
  },
};
