// The files that a call writes, and the lines that it puts in and takes out.

import { type Action, type Hunk, isNewFile } from "../../model/actions";
import type { CallFingerprint, PatchFingerprint } from "../../model/fingerprints";
import { changedLines } from "../../model/writes";
import { patchAction } from "../../protocols/generic/patches";
import { groupBy } from "../../util/collections";
import { resolveFrom } from "../../util/recorded-paths";
import { type ShellStep, shellSteps } from "../../util/shell-steps";

type Written = NonNullable<CallFingerprint["writes"]>;

const MAX_PATH = 1024;
/** Where a path is left to the shell to work out, or is no file's. */
const NOT_A_FILE = /[$*?`{]|(?:^|\/)~|^\/dev\/|^(?:nul)?$/i;

export function fingerprintPatch(hunks: Hunk[]): PatchFingerprint {
  if (hunks.length === 0 || isNewFile(hunks)) return { file: hunks.length === 0 ? "unchanged" : "new" };
  const signed = (sign: string): string[] =>
    hunks.flatMap(({ lines }) => lines.flatMap((line) => (line.startsWith(sign) ? line.slice(1) : [])));
  return { file: "changed", lines: changedLines(signed("-"), signed("+")) };
}

function editedInPlace([program, ...rest]: string[]): string[] {
  if (!/^(g?sed|perl)$/.test(program ?? "") || !rest.some((word) => /^-[a-zA-Z]{0,2}i|^--in-place/.test(word)))
    return [];
  const isScript = (index: number): boolean => /^-[a-zA-Z]{0,3}[ef]$/.test(rest[index - 1] ?? "");
  const operands = rest.filter((word, index) => word !== "" && !word.startsWith("-") && !isScript(index));
  return rest.some((_word, index) => isScript(index)) ? operands : operands.slice(1);
}

function writtenByStep({ words, input, output }: ShellStep): Written {
  const [program, ...rest] = words;
  const operands = rest.filter((word) => !/^-\w+$/.test(word));
  const patch = program === "apply_patch" ? patchAction(input ?? rest[0] ?? "") : undefined;
  if (patch) return writtenBy(patch) ?? [];
  const isEcho = program === "echo" || program === "printf";
  const text = isEcho
    ? operands.join(" ").replaceAll("\\n", "\n")
    : program === "cat" || program === "tee"
      ? input
      : undefined;
  const targets = [...(output ? [output.path] : []), ...(program === "tee" ? operands : [])];
  const isWhole = output?.appends || rest.includes("-a") ? undefined : (true as const);
  const lines = text === undefined ? { isOpaque: true as const } : { ...changedLines([], text.split("\n")), isWhole };
  return [
    ...targets.map((path) => ({ path, ...lines })),
    ...editedInPlace(words).map((path) => ({ path, isOpaque: true as const })),
  ];
}

/** The files that `filesOf` finds in a command's steps, each from the folder that the command started in. */
function filesIn(command: string, filesOf: (step: ShellStep) => Written): Written {
  let folder = ".";
  return shellSteps(command).flatMap((step) => {
    const within = (path: string): string => (/^([\\/]|\w:)/.test(path) ? resolveFrom("", path) : `${folder}/${path}`);
    if (step.words[0] === "cd") folder = within(step.words[1] ?? "~");
    if (folder.length > MAX_PATH) folder = "~";
    return filesOf(step).flatMap((own) => {
      const path = within(own.path);
      return NOT_A_FILE.test(path) || NOT_A_FILE.test(own.path) ? [] : { ...own, path };
    });
  });
}

export function writtenBy(action: Action): Written | undefined {
  if (action.kind === "write") {
    const { path, content, creates } = action;
    return [{ path, ...changedLines([], content.split("\n")), isWhole: !creates || undefined }];
  }
  if (action.kind === "edit") {
    return [...groupBy(action.edits, ({ path = action.path }) => path)].map(([path, edits]) => {
      const side = (name: "before" | "after"): string[] => edits.flatMap((edit) => edit[name].split("\n"));
      return { path, ...changedLines(side("before"), side("after")) };
    });
  }
  const mayWrite = action.kind === "shell" && />|\b(?:tee|g?sed|perl|apply_patch)\b/.test(action.command);
  const written = mayWrite ? filesIn(action.command, writtenByStep) : [];
  return written.length > 0 ? written : undefined;
}

/** For a caller that needs none of their lines, each of which is hashed. */
export function pathsWrittenBy(action: Action): string[] {
  if (action.kind === "write") return [action.path];
  if (action.kind === "edit") return [...new Set(action.edits.map(({ path = action.path }) => path))];
  return writtenBy(action)?.map(({ path }) => path) ?? [];
}

/** `rm -r` and `rm -f` mostly clear what a build made, or what may not be there at all. */
function removedByStep({ words }: ShellStep): Written {
  const isTracked = words[0] === "git" && words[1] === "rm" && !words.includes("--cached");
  const rest = words.slice(isTracked ? 2 : 1);
  const removes = isTracked || (words[0] === "rm" && !rest.some((word) => /^-\w*[rRf]|^--(?:rec|force)/.test(word)));
  return removes ? rest.filter((word) => !word.startsWith("-")).map((path) => ({ path })) : [];
}

export function removedBy(action: Action): string[] | undefined {
  const removed = action.kind === "shell" && /\brm /.test(action.command) ? filesIn(action.command, removedByStep) : [];
  return removed.length > 0 ? removed.map(({ path }) => path) : undefined;
}
