// A tool that no harness describes still shows by its fields whether it runs a command or changes a file.

import type { Action } from "../../model/actions";

/** Fields in which the model explains itself. They are reworded freely and change nothing. */
const COMMENTARY = /^(description|explanation|thought|reason|reasoning|justification|timeout)$/i;

export function byShape(action: Action): Action {
  if (action.kind !== "other") return action;
  const field = (name: RegExp): string | undefined => action.fields.find((found) => name.test(found.name))?.value;
  const path = field(/^(\w{1,20}_|file)?(path|file|file_?name)$/i);
  const [before, after] = [field(/^(old|before)/i), field(/^(new|after)/i)];
  const content = field(/^(file_?)?(text|contents?)$/i);
  const command = field(/^(command|cmd)$/i);
  const everywhere = field(/^replace_?all$/i) === "true" || undefined;
  if (path !== undefined && (before ?? after) !== undefined)
    return { kind: "edit", path, edits: [{ before: before ?? "", after: after ?? "", everywhere }] };
  if (path !== undefined && content !== undefined) return { kind: "write", path, content };
  if (path === undefined && command !== undefined) return { kind: "shell", command };
  // Where there is nothing else, the description is what the call is about.
  const fields = action.fields.filter(({ name }) => !COMMENTARY.test(name));
  return { ...action, target: path ?? action.target, fields: fields.length > 1 ? fields : action.fields };
}

/** Anything longer was generated, not written. */
const MAX_SOURCE = 500_000;
const PROSE = /\.(md|mdx|txt|rst|adoc|json|jsonl|ya?ml|toml|snap|diff|patch)$/i;

/** As a statement: at the start of a line or after another one, and not in a comment or a string. */
const BREAKPOINT =
  /^(?:[^\n"'`#/*]{0,200}?[;{):])?[ \t]{0,80}(?:debugger[ \t]{0,8}(?:;|\}|\/\/|\r?$)|breakpoint\(\)|(?:i?pdb|pudb)\.set_trace\(\)|binding\.(?:pry|irb|break)\b|byebug\b|IEx\.pry\b|runtime\.Breakpoint\(\)|(?:System\.Diagnostics\.)?Debugger\.(?:Break|Launch)\(\)|xdebug_break\(\)).{0,100}/gm;

/** The lines of source code that stop the program for a debugger. */
export function breakpointsIn(path: string, text: string): string[] {
  if (text.length > MAX_SOURCE || PROSE.test(path) || !/debug|break|set_trace|binding\.|byebug|pry/i.test(text))
    return [];
  return (text.match(BREAKPOINT) ?? []).map((line) => line.trim());
}
