// How shells and programs say that they were given something that they do not know. The first group is its name.

import type { FaultKind } from "../../../../model/failures";

export interface Complaint {
  kind: FaultKind;
  /** Empty where the wording names nothing. */
  name: string;
  line: string;
}

const LINES_AT_EACH_END = 25;
const MAX_LINE = 400;
const QUOTES = /[`'"‘’“”«»„]/g;
const UNKNOWN = "(?:unknown|unrecogni[sz]ed|invalid|illegal|unexpected|unsupported|no such|bad)";

/** In any language, `make` quotes a target that it lacks, and puts one that failed in brackets. */
const NO_TARGET = /^g?make: \*{3} [^[]*?[`'"‘“«„] ?([\w:./-]+) ?['"’”»“]/;

/** They are tried on a line without its quotes, in this order. */
const WORDINGS: [FaultKind, RegExp][] = [
  ["shell", /(?:^|: ?)(no matches found|bad substitution|event not found|bad pattern|bad math expression)\b/i],
  ["shell", /(?:sh|\(eval\)).{0,24}: (read-only variable: \w+|(?:parse|syntax) error(?: near|:) .+|=+ not found)/i],
  ["shell", /(token \S+ is not a valid statement separator|no matches for wildcard)/i],
  ["script", /(?:missing script|script not found|couldn?t find a script named|unknown task|task not found):? +(\S+)/i],
  ["script", /no rule to make target (\S+?)\.(?: +stop|$)/i],
  ["script", /(?:does not contain recipes?|unknown recipe|know how to (?:build task|make)) (\S+)/i],
  ["script", /\b(?:task|script|target|recipe) (\S+) (?:not found|does not exist|is not defined)/i],
  ["script", /(?:error|ERR_\w+) +Command (\S+) not found/],
  ["command", /(?:command not found|fish: unknown command): (\S+)$/i],
  ["command", /(?<!\S)(\S+): (?:command )?not found$/i],
  ["command", /(?<!\S)(\S+) is not recognized as (?:an internal|(?:the|a) name of)/i],
  ["command", /^(?:env|xargs|timeout): (?:failed to run command )?([^\s/]+): no such file/i],
  ["command", /(?:failed to spawn:|^command) ([^\s/]+)(?: not found|$)/i],
  ["flag", new RegExp(`${UNKNOWN} option -- (\\w)\\b`, "i")],
  [
    "flag",
    new RegExp(
      `${UNKNOWN} (?:\\w+ )?(?:option|flag|argument|switch|predicate|parameter)s?(?:\\(s\\))?[: ]+(-*\\w[\\w-]*)`,
      "i",
    ),
  ],
  ["flag", /(?:flag provided but not defined:|found argument|matches parameter name) (-*\w[\w-]*)/i],
  ["flag", /(-[\w-]+):? (?:is )?(?:an? )?(?:unknown|invalid|not (?:a valid|expected|recogni[sz]ed|supported))/i],
  ["subcommand", new RegExp(`${UNKNOWN} (?:sub-?)?(?:command|choice|action|verb)[: ]+(\\S+)`, "i")],
  ["subcommand", /(?<!\S)(\S+) is not an? (?:\S+ ){1,2}(?:sub)?command/i],
  ["subcommand", /(?<!\S)(\S+): unknown (?:sub)?command/i],
  ["subcommand", /(?:command|subcommand) (\S+) (?:is not defined|not found|does not exist)/i],
  ["path", /can(?:no)?t open file (.+?): \[Errno 2\]/i],
  ["module", /(?:no module named|cannot find (?:module|package)|cannot load such file --) (\S+)/i],
  ["path", /no such file or directory(?:: |, \w+ )(?!\(os)(.+)$/i],
  ["path", /(?:cannot (?:access|open|stat)|can(?:no)?t (?:read|cd to)|could not open input file:) ([^\s:]+)/i],
  ["path", /(?:^|: )((?:[^:]|:(?! ))+): (?:open: )?no such file/i],
  ["path", /(?:cannot find path|the directory|file or directory not found:) (\S+)(?: because it| does not exist|$)/i],
];

export function linesAtEnds(text: string): string[] {
  const lines = text.split("\n").flatMap((line) => line.trim().slice(0, MAX_LINE) || []);
  const isShort = lines.length <= 2 * LINES_AT_EACH_END;
  return isShort ? lines : [...lines.slice(0, LINES_AT_EACH_END), ...lines.slice(-LINES_AT_EACH_END)];
}

export const unquoted = (text: string): string => text.replace(QUOTES, "");

/** A line may be read in several ways. The call shows which is right. */
export function* complaintsIn(lines: string[]): Generator<Complaint> {
  for (const line of lines) {
    const target = line.match(NO_TARGET)?.[1];
    if (target) yield { kind: "script", name: target, line };
    const plain = unquoted(line);
    for (const [kind, wording] of WORDINGS) {
      const name = plain.match(wording)?.[1];
      if (name) yield { kind, name: name.replace(/(?<=\w)[.,;:!]+$/, ""), line };
    }
  }
}

/** The same of a tool that is no shell. */
export function lackIn(line: string): FaultKind | undefined {
  const plain = unquoted(line);
  const [, before, after] =
    plain.match(
      /\b(?:unknown|no such|unsupported) (?:slash )?(skill|(?:sub)?agent|tool|function|call|command)|\b(skill|(?:sub)?agent|tool)(?:[ _]type)?:? (?:\S+ )?(?:was |is )?(?:not found|not available|does not exist|not a valid)/i,
    ) ?? [];
  const noun = (before ?? after)?.toLowerCase();
  if (noun) return noun.endsWith("agent") ? "agent" : ["skill", "command"].includes(noun) ? "skill" : "tool";
  return /\b(?:file|path|directory)\b.{0,200}(?:does not exist|not found)|no such file or directory(?!, \w*spawn)/i.test(
    plain,
  )
    ? "path"
    : undefined;
}

/** The next try may go well, whatever the harness says. */
export function isFluke(text: string): boolean {
  return /\bE(?:TIMEDOUT|CONNRESET|AI_AGAIN|NOTFOUND|ADDRINUSE)\b|timed? ?out|rate.?limit|resolve (?:host|proxy)|name resolution|unable to access|connection (?:reset|closed)|network|temporar|try again|\b(?:HTTP|status|error|code)\W{0,8}(?:429|5\d\d)\b|\bTLS\b|interrupted|aborted by|\.lock\b/i.test(
    text,
  );
}
