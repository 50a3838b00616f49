// The files by which a session could have made the client load a nested CLAUDE.md or a rule.

import type { Session } from "../../../model/session";
import { resolveFrom } from "../../../util/recorded-paths";

/** The client takes a simple use of these for a read. */
const READERS = /(?:^|[;&|(]\s*)(?:cat|head|tail|sed|grep|rg|nl|bat)\s([^;&|)]*)/g;

/** The files that a command line reads with `cat` or the like. */
export function pathsInCommand(command: string, project: string | null): string[] {
  return [...command.matchAll(READERS)]
    .flatMap(([, words = ""]) => words.split(/[\s"']+/))
    .filter((word) => /^[^-].*[./]/.test(word))
    .map((word) => resolveFrom(project ?? "", word));
}

/** Those that its file tools read or wrote, and those that only its commands read. */
export function touchedFiles({ rounds, project }: Session): { opened: string[]; inCommands: string[] } {
  const calls = rounds
    .flatMap(({ toolCalls }) => toolCalls)
    .filter(({ outcome, failed }) => outcome === "ran" && !failed);
  return {
    opened: calls.flatMap(({ tool, target }) => (/^(Read|Write|\w*Edit)$/.test(tool) ? target : [])),
    inCommands: calls.flatMap(({ tool, target }) => (tool === "Bash" ? pathsInCommand(target, project) : [])),
  };
}
