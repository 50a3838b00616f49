// What each part of an instruction file costs, and whether any session had a use for it.

import { ENOUGH_SESSIONS } from "../../model/interfaces/check";
import type { Rule, RuleFile, RuleSection } from "../../model/rules";
import { cut, spansOf } from "../../rules/cut";
import { PLAIN_PATH } from "../../rules/derive/bans";
import { doesJobOf, type Tooling } from "../../rules/evaluator/commands";
import { once, sum, uniqueBy } from "../../util/collections";
import { estimateTokens } from "../../util/text";
import { sendingOf } from "./cost";
import type { PastSession } from "./history";
import type { RuleSource } from "./rule-set";

/** A shorter section would save too little to be worth moving. */
const LEAST_TOKENS = 100;
const COMMAND = /^(?:\.\/)?[a-z][\w./-]*(?: [a-z][\w:./-]*){1,3}/;

/** Whether any session ran a command or touched a path. Undefined for a text that is neither. */
export function touchedBy(sessions: PastSession[], tooling: Tooling): (named: string) => boolean | undefined {
  const seen = once(() => {
    const events = sessions.flatMap(({ rounds }) => rounds.flatMap(({ events }) => events));
    const all = events.flatMap((event) => (event.on === "run" ? event.commands.map(({ words }) => words) : []));
    const paths = new Set([...events.flatMap((event) => ("path" in event ? event.path : [])), ...all.flat()]);
    const commands = uniqueBy(all, (words) => words.slice(0, 6).join(" "));
    return { paths: [...paths].join("\n"), commands: commands.map((words) => ({ words, line: words.join(" ") })) };
  });
  return (named) => {
    const command = named.replace(/^(?:cd \S+ && )/, "").match(COMMAND)?.[0];
    if (command) {
      const last = command.slice(command.lastIndexOf(" ") + 1);
      return seen().commands.some(({ words, line }) => line.includes(last) && doesJobOf(words, command, tooling));
    }
    if (!PLAIN_PATH.test(named) || !/\w\/|\w\.[a-z]{1,4}$/.test(named) || /^[/@]/.test(named)) return undefined;
    return named.split("*").every((part) => seen().paths.includes(part.replace(/^\.?\//, "")));
  };
}

export function fileOf(
  { name: path, text }: RuleSource,
  rules: Rule[],
  sessions: PastSession[],
  isTouched: (named: string) => boolean | undefined,
): RuleFile {
  const windows = sessions.flatMap((past) => past.windows);
  const { cost, requests } = sendingOf(windows, path);
  const perToken = cost / (estimateTokens(text) || 1);
  const lines = text.split("\n");
  const { headings } = cut(text);
  const sections = headings.map(({ title, line, depth }, index): RuleSection => {
    const endLine = (headings.find((next, at) => at > index && next.depth <= depth)?.line ?? lines.length + 1) - 1;
    const own = rules.filter((rule) => rule.line >= line && rule.line <= endLine);
    const tokens = estimateTokens(lines.slice(line - 1, endLine).join("\n"));
    const isOldEnough = own.every(({ sessions: count }) => count >= ENOUGH_SESSIONS);
    const isCandidate = tokens >= LEAST_TOKENS && perToken > 0 && isOldEnough && own.every(({ check }) => !check);
    const named = isCandidate ? own.flatMap((rule) => spansOf(rule.text)) : [];
    const isUntouched = !named.some(isTouched) && named.filter((span) => isTouched(span) === false).length > 1;
    // Its rules know in which requests they stood, and the rest of it is taken to have stood with them.
    const rate = own.length > 0 ? sum(own, ({ cost }) => cost) / (sum(own, (rule) => rule.tokens) || 1) : perToken;
    return { title, line, endLine, tokens, cost: tokens * rate, isUntouched };
  });
  return { path, text, tokens: estimateTokens(text), cost, requests, sections };
}
