import { type Check, type Detection, type Subject, shownPath } from "../../../../model/interfaces/check";
import { uniqueBy } from "../../../../util/collections";
import { isWithin } from "../../../../util/recorded-paths";
import { baseName } from "../../../../util/text";
import { placeIn } from "./findings";
import { givenVariables, type Hook, hooksOf, scriptsFrom } from "./hooks";

/** Stands for any folder that the agent moves to. */
const SUBFOLDER = "\u2400";

function mayRunElsewhere({ event, matcher = "" }: Hook): boolean {
  return event === "SessionStart" ? matcher.includes("compact") : event !== "Setup";
}

function lostAfterMove(hook: Hook, subject: Subject): Detection[] {
  const { project, tree } = subject;
  const folder = `${project}/${SUBFOLDER}`;
  const moved = scriptsFrom(folder, hook, subject);
  const lost = moved
    .filter(({ path, isWrapped }) => !isWrapped && isWithin(folder, path))
    .filter(({ path }) => !moved.some((other) => baseName(other.path) === baseName(path) && tree.kindOf(other.path)))
    .map(({ path }) => project + path.slice(folder.length))
    .find((path) => tree.kindOf(path) === "file");
  if (!lost) return [];
  const about = shownPath(lost, subject);
  const whole = hook.fields.args ? `\${CLAUDE_PROJECT_DIR}/${about}` : `"$CLAUDE_PROJECT_DIR"/${about}`;
  return [
    {
      severity: "warning",
      ...placeIn(hook.file, hook.lineOf("command")),
      about,
      fault: hook.file.role === "settings" ? hook.file.path : "front matter",
      message: `This ${hook.event} hook looks for ${about} in the current folder, so it does not find it once the agent has run cd.`,
      fix: `Write ${hook.fields.shell === "powershell" ? `"$env:CLAUDE_PROJECT_DIR/${about}"` : whole}.`,
    },
  ];
}

export const hookRelativePath: Check = {
  name: "hook-relative-path",
  title: "Hook that depends on the current folder",
  description:
    "A hook names its script by a relative path or through `$PWD`. Hooks run in the folder that the agent last changed to, where the script is not found. It is silent where the command first changes to the project or has a fallback, on hooks that run only at the start, and where the settings' `env` has `CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR`.",
  reads: "files",
  run: (subject) => {
    if (/^(1|true|yes|on)$/i.test(String(givenVariables(subject).CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR))) return [];
    const found = hooksOf(subject)
      .filter((hook) => hook.scripts.length > 0 && mayRunElsewhere(hook))
      .flatMap((hook) => lostAfterMove(hook, subject));
    return uniqueBy(found, ({ path, about }) => `${path}\0${about}`);
  },
};
