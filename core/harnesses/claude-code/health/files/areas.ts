// What a file asks of one part of the project only. A permission rule or a hook would apply it to the whole.

import type { HarnessFile } from "../../../../model/evidence";
import type { Subject } from "../../../../model/interfaces/check";
import type { RuleCheck } from "../../../../model/rules";
import type { Passage } from "../../../../rules/cut";
import { isOfOneArea, variesByArea } from "../../../../rules/derive/area";
import { pathBelow } from "../../../../util/recorded-paths";
import { baseName } from "../../../../util/text";
import { globsOf } from "../../common/instruction-files";

/** As `web` and `apps/web` are. A deeper folder may have any word for its name. */
const PART = /^[^./][^/]*(?:\/[^/]+)?$/;
const NESTED = /^[^.].*\/(?:AGENTS|CLAUDE)[\w.]*\.md$/i;

export function holdsEverywhere(
  check: RuleCheck,
  passage: Passage,
  file: HarnessFile,
  { project, tree }: Subject,
): boolean {
  const isScoped =
    file.role === "rule"
      ? globsOf(file.text).some((glob) => !/^\*\*(?:\/\*)?$/.test(glob))
      : NESTED.test(pathBelow(project, file.path) ?? "");
  const isPart = (name: string): boolean =>
    tree.folders.some((folder) => PART.test(folder) && baseName(folder).toLowerCase() === name.toLowerCase());
  return !(isScoped && variesByArea(check)) && !isOfOneArea(passage, check, isPart);
}
