// The commands that the client runs without asking. Its own list is longer, and looks closer at their flags.

import type { Word } from "unbash";
import { hasGlob } from "./shell-parts";
import { FILE_READERS, names, needsExactRule, printsLines } from "./shell-programs";

const TAKE_NO_FILES =
  names(`echo printf pwd which type true false sleep whoami id groups uname arch basename dirname realpath
  readlink tr seq expr numfmt test [ ps pgrep lsof netstat ss df free nproc uptime cal locale man tput history`);
const GIT_READERS =
  names(`status log diff show blame ls-files ls-remote rev-parse shortlog describe merge-base rev-list grep
  cat-file for-each-ref`);
const GIT_LISTING =
  /^(branch( (-a|-r|-v|-vv|--all|--show-current))*|(branch|tag) (-l|--list)( .*)?|tag|remote( -v)?|reflog|stash (list|show)|worktree list|config --get \S+)$/;
const WHOLE_COMMANDS =
  /^(date( -u)?( \+.*)?|hostname|ifconfig|ip addr|(node|python3?) --version|node -v|docker (ps|images|logs|inspect)( .*)?|xargs (echo|printf|grep|wc|head|tail)( .*)?)$/;

export function isReadOnly(words: Word[]): boolean {
  const values = words.map(({ value }) => value);
  const [name = "", ...args] = values;
  // A glob could become one of the flags with which these write.
  if (needsExactRule(values) || (["find", "sort", "sed", "git"].includes(name) && words.some(hasGlob))) return false;
  if (args.some((arg) => arg.startsWith("--output") || (name === "sort" && arg.startsWith("-o")))) return false;
  if (name === "git") return GIT_READERS.has(args[0] ?? "") || GIT_LISTING.test(args.join(" "));
  return (
    FILE_READERS.has(name) || TAKE_NO_FILES.has(name) || printsLines(values) || WHOLE_COMMANDS.test(values.join(" "))
  );
}
