import { type Check, type Subject, shownPath } from "../../../../model/interfaces/check";
import type { JsonObject } from "../../../../util/json";
import { evaluate, type PermissionRule, type Permissions, readPermissions } from "../../permissions";
import { rulePath } from "../../permissions/files";
import { BEHAVIORS } from "../../permissions/rules";
import { toolMatches } from "../../permissions/tools";
import { merged, placeIn } from "./findings";

/** Stands for whatever a wildcard may be. Only another wildcard matches it. */
const ANY = "q0z";

/** A call so general that a rule which matches it matches all that this one does. */
function callFor({ tool, pattern, root }: PermissionRule, { project, home }: Subject): JsonObject | undefined {
  if (pattern === undefined) return undefined;
  if (tool === "Bash") return { command: pattern.replace(/:\*$/, " *").replaceAll("*", ANY) };
  if (tool === "WebFetch") return { url: `https://${pattern.replace(/^domain:/, "").replaceAll("*", ANY)}/` };
  if (tool !== "Read" && tool !== "Edit") return undefined;
  const path = pattern
    .replace(/^\/\/?/, (start) => (start === "/" ? `${root ?? project}/` : "/"))
    .replaceAll("**", `${ANY}/${ANY}`)
    .replaceAll("*", ANY);
  return { file_path: rulePath(path, { cwd: project, home }) };
}

function shadowOf(rule: PermissionRule, permissions: Permissions, subject: Subject): PermissionRule | undefined {
  // A user's rule still serves in other projects.
  const stronger = permissions.rules.filter(
    ({ behavior, layer }) =>
      BEHAVIORS.indexOf(behavior) < BEHAVIORS.indexOf(rule.behavior) &&
      (rule.layer !== "user" || layer === "user" || layer === "managed"),
  );
  const [whole] = toolMatches(rule.tool, {}, stronger);
  const hasExceptions = stronger.some(({ tool, pattern }) => tool === rule.tool && pattern?.startsWith("!"));
  const call = whole || hasExceptions || stronger.length === 0 ? undefined : callFor(rule, subject);
  if (!call) return whole;
  const place = { project: subject.project, home: subject.home };
  const found = evaluate(rule.tool, call, { ...permissions, rules: [...stronger, rule], problems: [] }, place);
  return found.by === "rule" && found.verdict !== rule.behavior ? found.rules[0] : undefined;
}

export const shadowedPermissionRule: Check = {
  name: "shadowed-permission-rule",
  title: "Permission rule that never decides",
  description:
    "A deny or ask rule covers all that a weaker rule matches. Deny wins over ask and ask over allow, however specific the weaker rule is. It is only info where the stronger rule is in another file, and silent on allow rules that merely overlap.",
  reads: "files",
  run: (subject) => {
    const permissions = readPermissions(subject.files);
    const shadowed = permissions.rules.flatMap((rule) => {
      const [by, file] = [shadowOf(rule, permissions, subject), subject.files.find(({ path }) => path === rule.path)];
      return by && file ? { rule, by, file } : [];
    });
    return merged(
      shadowed.map(({ rule, by, file }) => ({
        // An ask rule under a deny rule is only a second lock.
        severity: by.path === rule.path && rule.behavior === "allow" ? "warning" : "info",
        ...placeIn(file, rule.line),
        about: rule.text,
        message: `The ${rule.behavior} rule ${rule.text} never decides, as the ${by.behavior} rule ${by.text} wins.`,
        fix: `Remove it, or narrow ${by.text} in ${shownPath(by.path, subject)}:${by.line}.`,
      })),
      ({ fix }) => fix,
    );
  },
};
