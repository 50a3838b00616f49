// Whether a command line runs a command that starts with certain words. The hooks that Reins writes hold these patterns too.

/** Quoted text, a comment and a here-document are not commands. */
export const NOT_COMMANDS = /"(?:\\.|[^"\\])*"|'[^']*'|(?<!\S)#[^\n]*|<<.*/gs;
export const BETWEEN_COMMANDS = /[;&|()\n]/;
export const ASSIGNMENTS = /^(?:\w+=\S*\s+)+/;

export function runsCommand(line: string, start: string): boolean {
  return line
    .replace(NOT_COMMANDS, '""')
    .split(BETWEEN_COMMANDS)
    .some((command) => `${command.trim().replace(ASSIGNMENTS, "")} `.replace(/\s+/g, " ").startsWith(`${start} `));
}
