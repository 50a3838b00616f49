// The commits that a call made. A line like git's own counts only where the command could have made a commit.

import stripAnsi from "strip-ansi";
import type { MadeCommit } from "../../model/calls";
import type { CallFingerprint, ResultFingerprint } from "../../model/fingerprints";
import { subjectOf } from "../../model/writes";
import { firstOf } from "../../util/collections";
import { type ShellStep, shellSteps } from "../../util/shell-steps";
import { baseName } from "../../util/text";

const MAX_COMMITS = 200;

/** Before the hash stand the branch and a remark in brackets, or the words for a detached head, in the user's language. */
const MADE = /^\[(\S[^\n]{0,300}?) ([\da-f]{7,64})\] ([^\r\n]*)(\r?\n [^\s])?/gm;
const BRANCH = /^(\S+)(?: \(.*\))?$/;
const COMMITTING = /^(?:commit|cherry-pick|revert|merge|rebase|am)$/;
/** These print what is there already, whatever they are given. */
const SHOWS =
  /^(?:cat|bat|head|tail|less|more|[ef]?grep|rg|ag|sed|awk|jq|nl|echo|printf|type|get-content|find|curl|wget|gh|glab|sqlite3)$/i;
const SHOWING_VERB = /^(?:logs?|show|diff|grep|blame|reflog|cat-file|notes|test|tests)$/;

function shows([program = "", ...rest]: string[]): boolean {
  return SHOWS.test(baseName(program)) || rest.slice(0, 3).some((word) => SHOWING_VERB.test(word));
}

/** The subcommand and what follows it, also where another program starts git. */
function gitArguments(words: string[]): string[] {
  const start = words.findIndex((word) => /^git(\.exe)?$/.test(baseName(word)));
  const rest = start < 0 || SHOWS.test(words[0] ?? "") ? [] : words.slice(start + 1);
  const at = rest.findIndex((word, index) => !word.startsWith("-") && !/^-[Cc]$/.test(rest[index - 1] ?? ""));
  return at < 0 ? [] : rest.slice(at);
}

function messageIn({ words, input }: ShellStep): string | undefined {
  const given = gitArguments(words);
  const at = given.findIndex((word) => /^(-[a-z]{0,4}m|--message)$/.test(word));
  return at < 0 ? (firstOf(given, (word) => word.match(/^(?:-m|--message=)(.+)/s)?.[1]) ?? input) : given[at + 1];
}

/** With the steps of a script that a shell is given as an argument. */
function withInner(step: ShellStep): ShellStep[] {
  const script = /^(-l?c|-Command)$/.test(step.words.at(-2) ?? "") ? step.words.at(-1) : undefined;
  return script ? shellSteps(script) : [step];
}

export function commitPurpose(command: string): Pick<CallFingerprint, "commits" | "subjects"> {
  const steps = shellSteps(command).flatMap(withInner);
  const committing = steps.filter(({ words }) => COMMITTING.test(gitArguments(words)[0] ?? ""));
  // A filter after a pipe only passes on what the program before it printed.
  if (committing.length === 0)
    return steps.some(({ words, isPiped }) => !isPiped && shows(words)) ? {} : { commits: "perhaps" };
  const subjects = committing.flatMap((step) => subjectOf(messageIn(step) ?? "") || []);
  return { commits: "surely", subjects: subjects.length > 0 ? subjects : undefined };
}

export function commitLinesIn(output: string): ResultFingerprint["commits"] {
  if (!output.includes("] ")) return undefined;
  const lines = [...stripAnsi(output).matchAll(MADE)]
    .slice(-MAX_COMMITS)
    .map(([, place = "", hash = "", subject, more]) => ({
      hash,
      branch: place.match(BRANCH)?.[1],
      subject: subjectOf(subject ?? "") || undefined,
      hasDetails: more !== undefined,
    }));
  return lines.length > 0 ? lines : undefined;
}

/** The exit code does not matter, as a push may fail after the commit. Of a script, git's lines of details must follow. */
export function commitsOf(call?: CallFingerprint, result?: ResultFingerprint): MadeCommit[] | undefined {
  if (!call?.commits) return undefined;
  const lines = result?.ending?.commits ?? result?.commits ?? [];
  const made = lines.flatMap(({ hasDetails, ...commit }) => (hasDetails || call.commits === "surely" ? commit : []));
  return made.length > 0 ? made : undefined;
}
