// The places where a harness's text sends work to an agent by name.

import type { HarnessFile } from "../../../../model/evidence";
import { groupBy } from "../../../../util/collections";
import { text } from "../../../../util/json";
import { clientFrontMatter } from "../../common/front-matter";
import { type ProseLine, proseOf } from "../files/prose";
import { saysItIsNotHere, saysItIsPast, sentenceOf } from "./references/wording";

export interface Mention {
  name: string;
  line: number;
  /** `call` has the tool's own parameter, and `field` is front matter. In `prose`, the name may be just a role. */
  form: "call" | "field" | "prose";
}

const NAME = String.raw`[a-zA-Z][\w-]{1,60}`;
const CALL = new RegExp(
  String.raw`\bsubagent_type["'\x60*]{0,2} ?[:=] ?(?:["'\x60](${NAME})["'\x60]|(${NAME})(?=[\x60,)]|\s*$))`,
  "g",
);
const SENDS = String.raw`\b(?:use|invoke|launch|spawn|call|run|ask|dispatch|(?:delegate|hand)(?: \w+){0,3} to) (?:the |an? )?`;
const MARKED = String.raw`(?:\*\*\x60?|\x60)@?(${NAME})(?:\x60?\*\*|\x60)`;
const DIRECTIVE = new RegExp(
  String.raw`${SENDS}(?:(?:${MARKED}|(?<=the )([a-z]+(?:-[a-z]+)*-[a-z]+(?:er|or|ist|ect|ert))) (?:sub-?)?agent\b(?![-'’])|(?:sub-?)?agent ${MARKED})|(?<![\w/])@agent-(${NAME})(?![\w:/-])`,
  "gi",
);
const CELL = new RegExp(String.raw`^[\s*\x60@]*(${NAME})[\s*\x60]*$`);
const SAMPLE =
  /\b(?:examples?|templates?|e\.g\b|such as|planned|future|roadmap|if (?:[\w-]+ ){0,3}(?:available|installed|exists))/i;
/** It passes an agent's name to a program other than Claude Code. */
const OTHER_PROGRAM = /^(?!.*(?<![\w./-])claude\s).*\s--agent[ =][^\s-]/;

function inSentences(lines: ProseLine[]): Mention[] {
  return lines.flatMap((at, index) =>
    [...at.text.matchAll(DIRECTIVE)].flatMap(([written, ...groups]): Mention[] => {
      const said = { at, sentence: sentenceOf(written, lines[index - 1], at, lines[index + 1]) };
      const name = groups.find(Boolean);
      const isSample = SAMPLE.test([said.sentence, at.lead, at.tag, ...at.headings.slice(1)].join("\n"));
      return name && !isSample && !saysItIsNotHere(said) ? [{ name, line: at.line, form: "prose" }] : [];
    }),
  );
}

/** A column headed "Agent" is a list of agents if most of its names are defined. */
function inTables(lines: ProseLine[], isDefined: (name: string) => boolean): Mention[] {
  const rows = lines.filter(({ text, lead }) => text.trimStart().startsWith("|") && lead.startsWith("|"));
  return [...groupBy(rows, ({ lead, headings }) => [lead, ...headings].join("\n")).values()].flatMap((table) => {
    const column = table[0]?.lead
      .split("|")
      .findIndex((head) => /^[\s*]*(sub-?)?agent( name| type)?[\s*]*$/i.test(head));
    const named = table.flatMap((at): Mention[] => {
      const name = at.text.split("|")[column ?? -1]?.match(CELL)?.[1];
      const isGone = saysItIsPast({ at, sentence: at.text }) || SAMPLE.test(at.headings.slice(1).join("\n"));
      return name && !isGone && (isDefined(name) || /^[a-z]+-/.test(name))
        ? [{ name, line: at.line, form: "prose" }]
        : [];
    });
    return named.filter(({ name }) => isDefined(name)).length * 2 > named.length ? named : [];
  });
}

/** Calls are mostly shown in fences, so all lines count. */
function inCalls(source: string[], prose: ProseLine[]): Mention[] {
  return source.flatMap((written, index) => {
    const calls = [...written.matchAll(CALL)];
    const at = calls.length > 0 ? prose.findLast(({ line }) => line <= index + 1) : undefined;
    if (!at || SAMPLE.test([at.text, at.tag, ...at.headings.slice(1)].join("\n"))) return [];
    if (/❌|\b(wrong|bad|never|not|don't)\b/i.test(at.line > index ? written : `${at.text} ${source[index - 1]}`))
      return [];
    return calls.map(
      ({ 1: quoted, 2: bare = "" }): Mention => ({ name: quoted ?? bare, line: index + 1, form: "call" }),
    );
  });
}

export function agentMentions(file: HarnessFile, isDefined: (name: string) => boolean): Mention[] {
  const source = file.text.split(/\r?\n/);
  const { fields } = clientFrontMatter(file.text);
  const forked = fields.context === "fork" ? text(fields.agent) : undefined;
  const line = source.findIndex((written) => written.startsWith("agent:")) + 1 || 1;
  const { lines } = proseOf(file.text);
  // Its prose may then be of that program's agents.
  const ownProse = source.some((written) => OTHER_PROGRAM.test(written)) ? [] : lines;
  return [
    ...(forked ? [{ name: forked, line, form: "field" } as const] : []),
    ...inCalls(source, lines),
    ...inSentences(ownProse),
    ...inTables(ownProse, isDefined),
  ];
}
