// Whether a command line runs a certain command. The hooks that Reins writes hold these patterns too.

import { escapeRegExp } from "./text";

/** Quoted text, a comment and a here-document are not commands. */
export const NOT_COMMANDS = /"(?:\\.|[^"\\])*"|'[^']*'|(?<!\S)#[^\n]*|<<.*/gs;
export const BETWEEN_COMMANDS = /[;&|()\n]/;

/** For one command that starts with these words. Their flags may stand anywhere in it, and a folder's name may go on. */
export function commandPattern(start: string): RegExp {
  const words = start.trim().split(/\s+/);
  const isFlag = (_: string, index: number): boolean => index > 0 && words.slice(index).every((own) => own[0] === "-");
  const head = words.filter((word, index) => !isFlag(word, index));
  const flags = words.filter(isFlag).map((flag) => `(?=.*\\s${escapeRegExp(flag)}(?![^\\s=]))`);
  const end = start.endsWith("/") ? "" : "(?!\\S)";
  return new RegExp(`^\\s*(?:\\w+=\\S*\\s+)*${head.map(escapeRegExp).join("\\s+")}${end}${flags.join("")}`);
}

export function runsCommand(line: string, pattern: RegExp): boolean {
  return line
    .replace(NOT_COMMANDS, '""')
    .split(BETWEEN_COMMANDS)
    .some((command) => pattern.test(command));
}
