import type { Check, Detection } from "../../../../model/interfaces/check";
import { folderOf, isWithin } from "../../../../util/recorded-paths";
import { clientFrontMatter } from "../../common/front-matter";
import { misplacement } from "../../common/loading";

const PUT_AWAY = /\/[_.]|\/(archived?|disabled|deprecated|drafts?|templates?)\//i;

export const misplacedSkill: Check = {
  name: "misplaced-skill",
  title: "Skill in the wrong place",
  description:
    "A file in `.claude` has a skill's front matter, but is not at `skills/NAME/SKILL.md`, so Claude Code never lists it. It may lie directly in `skills`, be a folder too deep, or have another name. Not reported: files within another skill, files that the harness names by their path, folders that start with `_` or have a name such as `archive`, and skills outside `.claude`, which may be another tool's.",
  reads: "files",
  run: ({ files, project, config }) =>
    files.flatMap(({ role, path, text }): Detection[] => {
      const home = [`${project}/.claude`, config].find((folder) => isWithin(folder, path));
      if (role !== "misplaced_skill" || !home || !clientFrontMatter(text).fields.description) return [];
      const inner = path.slice(home.length + 1);
      const isMeant =
        PUT_AWAY.test(inner) ||
        files.some(
          (other) =>
            other.path !== path &&
            (other.text.includes(inner) || (other.role === "skill" && isWithin(folderOf(other.path), path))),
        );
      return isMeant
        ? []
        : [{ severity: "warning", path, line: 1, about: "place", evidence: inner, ...misplacement(path) }];
    }),
};
