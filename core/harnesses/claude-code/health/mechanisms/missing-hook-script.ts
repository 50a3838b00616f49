import { type Check, type Detection, type Subject, shownPath } from "../../../../model/interfaces/check";
import { folderOf, isWithin } from "../../../../util/recorded-paths";
import { baseName } from "../../../../util/text";
import { merged, placeIn } from "./findings";
import { type Hook, hooksOf } from "./hooks";
import { SCRIPT_NAME } from "./interpreters";
import type { Launch } from "./launches";

type Fault = Omit<Detection, "path" | "evidence">;

const BUILT = /\/(node_modules|\.?venv|vendor|dist|build|target|out)\//;

/** Whether an install, a build or a checkout would bring it. */
function comesLater(path: string, { tree, project }: Subject): boolean {
  if (!isWithin(project, path)) return false;
  const modules = [...(tree.read(`${project}/.gitmodules`) ?? "").matchAll(/^\s*path *= *(.*\S)/gm)];
  // An ignored script among the client's own files is not built as a rule: it was never committed.
  const isCompiled = !SCRIPT_NAME.test(path) || tree.kindOf(path.replace(/js$/, "ts")) !== undefined;
  return (
    BUILT.test(path.slice(project.length)) ||
    modules.some(([, folder]) => isWithin(`${project}/${folder}`, path)) ||
    (tree.isIgnored(path) && (!isWithin(`${project}/.claude`, path) || isCompiled))
  );
}

function absence({ path }: Launch, hook: Hook, subject: Subject): Fault | undefined {
  const { tree, project, config } = subject;
  const name = baseName(path);
  const isProgram = !SCRIPT_NAME.test(path) && !isWithin(project, path) && !isWithin(config, path);
  const hasFallback = [...hook.scripts, ...hook.inner].some(
    (other) => baseName(other.path) === name && tree.kindOf(other.path),
  );
  if (isProgram || hasFallback || comesLater(path, subject)) return undefined;
  const shown = shownPath(path, subject);
  const namesake = tree.files.find((other) => baseName(other) === name);
  const isForeign = hook.file.scope === "project" && !isWithin(project, path);
  // A project that ships the script is likely to install it too.
  const isInstalled = isForeign && namesake !== undefined && isWithin(config, path);
  return {
    severity: isInstalled ? "info" : isForeign ? "warning" : "error",
    about: isForeign ? folderOf(shown) : shown,
    message: `This ${hook.event} hook runs ${isForeign && !shown.startsWith("~") ? path : shown}, which does not exist.`,
    fix: namesake
      ? `If ${namesake} is meant, write "$CLAUDE_PROJECT_DIR"/${namesake}.`
      : `Restore the script, correct the path, or remove the hook.${tree.isIgnored(path) ? " Git ignores that path, so no clone gets it." : ""}`,
  };
}

function failureToStart({ path }: Launch, { event, command }: Hook, subject: Subject): Fault | undefined {
  const { tree, project } = subject;
  const about = shownPath(path, subject);
  if (!tree.isExecutable(path) && !/\bchmod\b/.test(command))
    return {
      severity: "error",
      about,
      message: `This ${event} hook cannot start, as ${about} is not executable.`,
      fix: "Make it executable with chmod +x, and commit that.",
      repair: { kind: "make_executable", path },
    };
  const isWindows = !project.startsWith("/");
  if (isWindows || !/^#![^\n]*\r\n/.test(tree.read(path) ?? "")) return undefined;
  return {
    severity: "error",
    about,
    message: `This ${event} hook cannot start, as the #! line of ${about} ends in CRLF.`,
    fix: "Save the script with LF line ends, and keep them with eol=lf in .gitattributes.",
  };
}

export const missingHookScript: Check = {
  name: "missing-hook-script",
  title: "Hook script that cannot start",
  description:
    "A hook's script does not exist, is not executable, or has a `#!` line that ends in CRLF. The script is found through quotes, variables, `cd`, interpreters and wrapper scripts. It is silent where the command tests for the file first, and on files that are built or installed, or that git ignores outside `.claude`.",
  reads: "files",
  run: (subject) =>
    merged(
      hooksOf(subject).flatMap((hook) =>
        [...hook.scripts, ...hook.inner].flatMap((launch) => {
          if (launch.isGuarded) return [];
          const fault = subject.tree.kindOf(launch.path)
            ? launch.isDirect && failureToStart(launch, hook, subject)
            : absence(launch, hook, subject);
          return fault ? { ...placeIn(hook.file, hook.lineOf("command")), ...fault } : [];
        }),
      ),
    ),
};
