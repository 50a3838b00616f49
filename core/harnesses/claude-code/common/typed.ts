// A person's words that are not a prompt of their own: typed while the model worked, or in reply to one of its calls.

type Span = [start: number, end: number];

const STEER_OPENING =
  /^\s*(?:<system-reminder>\s*)?The user sent (?:a new|the following) message(?: while you were working)?:\n/;
const STEER_CLOSING =
  /\n\n(?:This is how Claude Code surfaces|IMPORTANT: After completing|Please address this message)|\n<\/system-reminder>/;

export const opensSteer = (text: string): boolean => STEER_OPENING.test(text);

/** Where the words stand in the reminder that passes on a prompt typed mid-turn. */
export function steerSpan(text: string): Span | undefined {
  const start = text.match(STEER_OPENING)?.[0].length;
  if (start === undefined) return undefined;
  const length = text.slice(start).search(STEER_CLOSING);
  return [start, length < 0 ? text.length : start + length];
}

/** Opens a text in which the client repeats, beside a refusal, the words that the refusal holds. */
export const REFUSAL_ECHO = "[Tool call refused by user] ";

const REFUSAL =
  /^(?:The user doesn't want to (?:proceed|take this action)|Permission for this tool use was denied)[^\n]{0,300}?(?:[Tt]he user said|reason for the rejection):\s*/;
/** What the client sends as a refusal's words when a person would rather talk than answer its questions. */
const CLARIFYING = "The user wants to clarify these questions.";
const CLARIFIED = /^ {2}(?:Answer|User notes): (.+)/dgm;
const ANSWERED = /^(?:User has answered your questions|Your questions have been answered|The user answered): "/;
const ANSWER =
  /(?:"="| user notes: )(.*?)(?:"?(?=, "[^\n]{1,1000}?"="|\. (?:You can now continue|Read the answers))|"(?= user notes: | selected preview:)|$)/dgs;
const APPENDED = /\n+<system-reminder>\n|\n\nNote: The user's next message may contain/;

function spansOf(pattern: RegExp, text: string): Span[] {
  const found = [...text.matchAll(pattern)].filter(([, words]) => words?.trim());
  // A note may repeat the answer that it is on.
  const isNew = ([, words]: RegExpExecArray, index: number): boolean => words?.trim() !== found[index - 1]?.[1]?.trim();
  return found.filter(isNew).flatMap(({ indices }) => (indices?.[1] ? [indices[1]] : []));
}

export function typedIn(result: string, isError: boolean): Span[] {
  const start = isError ? result.match(REFUSAL)?.[0].length : undefined;
  if (start === undefined && !ANSWERED.test(result)) return [];
  const own = result.split(APPENDED, 1).join().trimEnd();
  if (start === undefined) return spansOf(ANSWER, own);
  if (own.startsWith(CLARIFYING, start)) return spansOf(CLARIFIED, own);
  return start < own.length ? [[start, own.length]] : [];
}
