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
