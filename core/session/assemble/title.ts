// What a session is called: the client's own title, or else what its first telling prompt is about.

import { factsOf } from "../../model/facts";
import { inAgentLoop, type Round } from "../../model/rounds";
import { isAutomatic, type Thread, type Turn } from "../../model/session";
import { firstOf, maxBy, once } from "../../util/collections";
import { estimateTokens } from "../../util/text";
import { opensWithWrapper } from "../../util/wrappers";
import type { Placed } from "../order";

/** How a program that fills a template marks a field, as DSPy does. */
const FIELD_MARK = /^\[\[ ## \w+ ## \]\] (?=\S)/;
/** A prompt's preview is one line, so a heading is known to end only where the next begins. */
const DOCUMENT = /^(?<lead>[^#]{1,60}[:：] )?#{1,2} (?:plan ?: )?(?<heading>[^#].*?)(?<next> #{2,4} .*)?$/i;
const MAX_REPLY_TOKENS = 3;

/** A document that is handed over goes by its heading, as the words before it are the same each time. */
function headline(prompt: string): string {
  const text = prompt.replace(FIELD_MARK, "");
  const { lead, heading, next } = text.match(DOCUMENT)?.groups ?? {};
  return heading && (!lead || next || /plan: $/i.test(lead)) ? heading : text;
}

/** Neither a one-word reply, such as "continue" or a menu's number, nor a line for the shell. */
function namesTask({ prompt, origin }: Turn): boolean {
  if (origin === "command") return !prompt.startsWith("!");
  return prompt.includes(" ") || estimateTokens(prompt) > MAX_REPLY_TOKENS;
}

const isPrompt = ({ prompt }: Turn): boolean => prompt !== "" && !opensWithWrapper(prompt);
const isTelling = (turn: Turn): boolean => isPrompt(turn) && (turn.origin !== "command" || turn.prompt.includes(" "));

/** The turns that a title may be made from. None after the first that names a task has a say. */
export function openingTurns(turns: Turn[]): Turn[] {
  const first = turns.findIndex((turn) => isTelling(turn) && !isAutomatic(turn) && namesTask(turn));
  return first < 0 ? turns : turns.slice(0, first + 1);
}

export function titleOf(facts: Placed[], rounds: Round[], turns: Turn[], threads: Thread[]): string {
  const entries = once(() => new Set(facts.map((fact) => fact.entry)));
  const titles = factsOf(facts, "session").flatMap(({ title }) =>
    title && (!title.ifEntry || entries().has(title.ifEntry)) ? title : [],
  );
  // Titles carry no time, so the order of their rows says which is the latest.
  const given = maxBy(titles.reverse(), (title) => title.rank)?.text;
  const prompts = turns.filter(isPrompt);
  const telling = prompts.filter(isTelling);
  // Where the task came only as an attachment, a later notice or command says nothing of it.
  const isAttached = turns.some((turn) => opensWithWrapper(turn.prompt));
  // A teammate's task is its lead's first message.
  const asking = telling.filter((turn) => !isAutomatic(turn) || (turn === turns[0] && turn.origin === "agent"));
  const asked = asking.find(namesTask) ?? asking[0];
  const opening = asked ?? (isAttached ? undefined : (telling[0] ?? prompts.at(-1)));
  const working = threads.filter(({ id }) => rounds.some(({ thread, kind }) => thread === id && kind === "subagent"));
  const unprompted =
    firstOf(working, (thread) => thread.description) ?? rounds.find((round) => inAgentLoop(round) && round.text)?.text;
  return (
    given ??
    (opening && headline(opening.prompt)) ??
    unprompted ??
    (rounds.length === 0 || rounds.some(inAgentLoop) ? "Untitled session" : "Side requests only")
  );
}
