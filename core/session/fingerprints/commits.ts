// The commits that a call made. A line like git's own counts only where the command could have made a commit.

import stripAnsi from "strip-ansi";
import type { CallFingerprint, ResultFingerprint } from "../../model/fingerprints";
import type { MadeCommit } from "../../model/vocabulary";
import { baseName } from "../../util/text";
import { simpleCommands } from "./commands";

const MAX_COMMITS = 200;
const MAX_SUBJECT = 300;

/** Before the hash stand the branch and a remark in brackets, or the words for a detached head, in the user's language. */
const MADE = /^\[(\S[^\n]{0,300}?) ([\da-f]{7,64})\] ([^\r\n]*)(\r?\n [^\s])?/gm;
const BRANCH = /^(\S+)(?: \(.*\))?$/;
const GIT_COMMITS =
  /(?<![\w.-])git(?:\.exe)?(?: +(?:-[Cc] +\S{1,500}|--[a-z-]{1,30}(?:=\S{1,500})?)){0,12} +(?:commit|cherry-pick|revert|merge|rebase|am)(?![\w-])/;
/** Quoted text is a command only where a shell is given it. */
const QUOTED = /((?:sh(?:\.exe)? +-\w{0,3}c|-Command|eval) +)?(?:"[^"\n]{0,2000}"|'[^'\n]{0,2000}')/g;
/** These print what is there already, whatever they are given. */
const SHOWS =
  /^(?:cat|bat|head|tail|less|more|[ef]?grep|rg|ag|sed|awk|jq|nl|echo|printf|type|get-content|find|curl|wget|gh|glab|sqlite3)$/i;
const SHOWING_VERB = /^(?:logs?|show|diff|grep|blame|reflog|cat-file|notes|test|tests)$/;

function shows([program = "", ...rest]: string[]): boolean {
  return SHOWS.test(baseName(program)) || rest.slice(0, 3).some((word) => SHOWING_VERB.test(word));
}

function withoutHereDocuments(command: string): string {
  let end: string | undefined;
  const code = command.split("\n").filter((line) => {
    const isCode = end === undefined;
    if (isCode) end = line.match(/(?<!<)<<-? ?\\?["']?([A-Za-z_]\w*)/)?.[1];
    else if (line.trim() === end) end = undefined;
    return isCode;
  });
  return code.join("\n");
}

export function commitPurpose(command: string): CallFingerprint["commits"] {
  const code = withoutHereDocuments(command).replaceAll("\\\n", " ");
  if (GIT_COMMITS.test(code.replace(QUOTED, (quoted, shell) => (shell ? quoted : "_")))) return "surely";
  // A filter after a pipe only passes on what the program before it printed.
  const sources = simpleCommands(code.replace(/(?<!\|)\|(?!\|)[^;&\n]*/g, ""));
  return sources.some(shows) ? undefined : "perhaps";
}

export function commitLinesIn(output: string): ResultFingerprint["commits"] {
  if (!output.includes("] ")) return undefined;
  const lines = [...stripAnsi(output).matchAll(MADE)]
    .slice(-MAX_COMMITS)
    .map(([, place = "", hash = "", subject, more]) => ({
      hash,
      branch: place.match(BRANCH)?.[1],
      subject: subject?.trim().slice(0, MAX_SUBJECT) || undefined,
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
