// A record that does not name its session is kept under a name of its own, and tied to wherever it may belong. Its
// strongest tie wins, so the result is the same in whatever order the records come.

import type { ClaimOf } from "../../model/claims";
import type { Usage } from "../../model/usage";
import { allTokens, windowTokens } from "../../model/usage";
import { compareText } from "../../util/collections";
import { digest } from "../../util/digest";
import { type JsonObject, objects } from "../../util/json";
import { blocksOf, messageHash } from "./anthropic-messages";

export type Tie = ClaimOf<"tie">;

const STRENGTHS = { conversation: 0, run: 10, alike: 20, shared: 30, named: 40 };
const KEY = "key:";

/** `rank` orders ties of one kind. */
export function tie(name: string, to: string, by: keyof typeof STRENGTHS, rank = 0): Tie {
  return { type: "tie", name, to, strength: STRENGTHS[by] + rank };
}

/** A name at which the records of two channels can meet. It is never a session: a tie to it holds only if it leads on. */
export function joinKey(...parts: (string | undefined)[]): string {
  return KEY + digest(parts.join("\0"));
}

export const isJoinKey = (name: string): boolean => name.startsWith(KEY);

export const runName = (run: string): string => `run-${run}`;

/** A session that is known only by its opening words. */
export const isConversation = (name: string): boolean => name.startsWith("api-");

/** It rests on an id. */
export const isExact = ({ strength }: Pick<Tie, "strength">): boolean => strength > STRENGTHS.alike;

/** Of a body in the Messages shape. Only the first block counts, as a harness may add others for one request. */
export function conversationOf(body: JsonObject): string | undefined {
  const opening = objects(body.messages).find(({ role }) => role !== "system");
  return opening && `api-${digest(messageHash({ ...opening, content: blocksOf(opening.content).slice(0, 1) }))}`;
}

/** What two records of one response share, whether or not each counts cached tokens among the input. */
export function usageMarks(usage: Usage | undefined): string[] {
  if (!usage || allTokens(usage) === 0) return [];
  return [...new Set([windowTokens(usage), usage.input])].map((input) => `${input}:${usage.output}`);
}

/** Where two records of a request that share no id can meet, the most telling first. */
export function likenessKeys(run: string | undefined, conversation: string | undefined, usage?: Usage): string[] {
  const marks = [...usageMarks(usage), ...(conversation ? [""] : [])];
  return marks.map((mark) => joinKey("alike", run, conversation, mark));
}

/** A key leads from a request to its telemetry. This one leads back, for telemetry that names no session. */
export function returnKey(key: string): string {
  return joinKey("return", key);
}

/** With nothing better, a record belongs to its run, or else to the conversation that it opens with. */
export function fallbackTies(name: string, run: string | undefined, conversation: string | undefined): Tie[] {
  return run ? [tie(name, runName(run), "run")] : conversation ? [tie(name, conversation, "conversation")] : [];
}

/** The session that a name stands for. */
export function sessionOfName(name: string, tiesOf: (name: string) => Pick<Tie, "to" | "strength">[]): string {
  const seen = new Set<string>();
  const follow = (from: string): string | undefined => {
    if (seen.has(from)) return undefined;
    seen.add(from);
    for (const { to } of tiesOf(from).toSorted((a, b) => b.strength - a.strength || compareText(a.to, b.to))) {
      const session = follow(to);
      if (session !== undefined) return session;
    }
    return isJoinKey(from) ? undefined : from;
  };
  return follow(name) ?? name;
}
