import type { HarnessFile } from "../../../../model/evidence";
import {
  across,
  countSessions,
  type Detection,
  fingerprint,
  inSessions,
  recordedCheck,
  seenIn,
  tooFew,
  wasInPlace,
} from "../../../../model/interfaces/check";
import { lineAt } from "../../../../util/markdown-file";
import { withSlashes } from "../../../../util/recorded-paths";
import { baseName } from "../../../../util/text";
import { globsOf, matchesGlob } from "../../common/instruction-files";
import { whyExcluded } from "../../common/loading";

const MIN_SESSIONS = 2;

export function globsFingerprint({ path, text }: HarnessFile): string {
  return fingerprint(withSlashes(path), globsOf(text));
}

export const ruleNeverLoaded = recordedCheck(
  {
    name: "rule-never-loaded",
    title: "Rule that never loaded",
    lacks: ({ files }, { sessions }) =>
      files.some(({ role, text }) => role === "rule" && globsOf(text).length > 0)
        ? tooFew(
            MIN_SESSIONS,
            sessions.filter(({ logsLoads }) => logsLoads),
            "sessions that log what they load, as under `reins run`",
          )
        : undefined,
    description: `The agent edited files that fit a rule's \`paths\` in ${MIN_SESSIONS} or more sessions, and the rule was loaded in none. Only sessions that log what they load, and that had the rule with the same globs, count. A rule left out by \`claudeMdExcludes\` is not reported.`,
  },
  ({ files, project }, history) => {
    const paths = new Set(files.map(({ path }) => path));
    return files.flatMap((rule): Detection[] => {
      const globs = rule.role === "rule" ? globsOf(rule.text) : [];
      if (globs.length === 0 || whyExcluded(rule, { project, files })) return [];
      const key = globsFingerprint(rule);
      const sessions = history.sessions.filter((use) => wasInPlace(use, rule, key));
      // A rule behind a link may be logged under the path that the link leads to.
      const isThis = (path: string): boolean =>
        path === rule.path || (!paths.has(path) && baseName(path) === baseName(rule.path));
      if (sessions.some(({ loaded }) => Object.keys(loaded).some(isThis))) return [];
      const fits = (path: string): boolean =>
        globs.some((glob) => !glob.startsWith("!") && matchesGlob(path, glob)) &&
        !globs.some((glob) => glob.startsWith("!") && matchesGlob(path, glob.slice(1)));
      const edits = across(sessions, (use) => (use.logsLoads ? use.edited.filter(({ path }) => fits(path)) : []));
      const last = edits.at(-1);
      if (!last || countSessions(edits) < MIN_SESSIONS) return [];
      return [
        {
          severity: "warning",
          path: rule.path,
          line: lineAt(rule.text, Math.max(0, rule.text.search(/^paths:/m))),
          about: "paths",
          message: "This rule never loaded, though the agent edited files that it is for.",
          evidence: `Such files were edited ${inSessions(edits, history)}, last of all ${last.path}.`,
          fix: rule.path.endsWith(".md")
            ? "Check its globs, which start at the project's folder. If it is for new files, take out `paths`: older clients load a rule only when a file is read."
            : "Give it the ending .md. The client loads no other file as a rule.",
          seenIn: seenIn(last),
        },
      ];
    });
  },
);
