// What is typed while the model works waits in a queue. Many versions log such a prompt nowhere else, and do not say what
// left the queue, so its fate is told from the rows that follow.

import type { Claim } from "../../../model/claims";
import { type Entry, type Fact, type FactOf, factsOf, type LoadFact, loadAs } from "../../../model/facts";
import { MAIN_THREAD, type TurnOrigin } from "../../../model/session";
import { contentText, textsOf } from "../../../protocols/wire/anthropic-messages";
import { injectionClaim } from "../../../protocols/wire/claims";
import { groupBy, once, sum } from "../../../util/collections";
import { flag, type JsonObject, object, parseJson, text } from "../../../util/json";
import { midTurnClaims, readPrompt } from "../common/prompts";
import { STEER_LABEL } from "../common/sources";

export const QUEUE_ROW = "queue-operation";

/** A command waits for the end of the turn. */
const COMMAND = /^\/[\w:-]+(\s|$)/;

/** Whether a `queued_command` attachment is a person's. */
export function isSteer({ commandMode = "prompt", origin, isMeta, prompt }: JsonObject): boolean {
  const isHuman = commandMode === "prompt" && !flag(isMeta) && (object(origin).kind ?? "human") === "human";
  return isHuman && midTurnClaims([contentText(prompt)], {}).length > 0;
}

const JOB_ENDED =
  /^<task-notification>\s*<task-id>([\w-]+)<\/task-id>.{0,2000}?<summary>Background command .{0,2000}?exit code (\d+)\)?<\/summary>/s;

function enqueuedClaims(content: unknown): Claim[] {
  const typed = textsOf(content).join("\n").trim();
  const [, job, code] = typed.match(JOB_ENDED) ?? [];
  if (job) return [{ type: "job", job, exitCode: Number(code) }];
  // The client queues a note of each task that it starts.
  if (typed.startsWith("{") && "task_id" in object(parseJson(typed))) return [];
  const prompt = midTurnClaims(textsOf(content), { midTurn: "queued" });
  if (prompt.length === 0) return [];
  return [
    ...prompt,
    { type: "entry", role: "user", sizes: { user: typed.length }, content: [{ type: "text", text: typed }] },
    injectionClaim(typed, [{ length: typed.length, source: { kind: "user" }, label: STEER_LABEL }]),
  ];
}

export function queueClaims({ operation, content, reason }: JsonObject): Claim[] {
  if (operation === "enqueue") return enqueuedClaims(content);
  if (operation === "dequeue") return [{ type: "dequeued", to: "next_turn" }];
  const named = textsOf(content).join("\n");
  const isSent = operation === "remove" && (text(reason) ?? "absorbed").startsWith("absorbed");
  return [
    {
      type: "dequeued",
      to: isSent ? "running_turn" : "person",
      text: readPrompt(named)?.preview ?? text(named.slice(0, 40)),
    },
  ];
}

interface Waiting {
  prompt: FactOf<"prompt">;
  /** When it left the queue for the running turn. */
  sentAt?: number;
  /** The first row of the response to it. */
  answer?: Entry;
  /** It opened a turn, and the conversation was compacted before its row was written. */
  wasCompacted?: boolean;
}

function isNext({ prompt, sentAt }: Waiting, dequeuedAt = 0): boolean {
  return sentAt === undefined && (prompt.at ?? 0) <= dequeuedAt && !COMMAND.test(prompt.prompt.preview);
}

const ALONE: TurnOrigin[] = ["task", "command"];
const recordOf = ({ ref, part }: Fact): string => `${ref[0]}:${part}`;

/** The prompts that were not withdrawn, and have no other row. `facts` are the main thread's, in the order of their rows. */
function followQueue(facts: Fact[], load: LoadFact): Waiting[] {
  let waiting: Waiting[] = [];
  const compacted: Waiting[] = [];
  let isDequeuing = false;
  /** When something last left the queue to open a turn, while no row has told what it was. */
  let untoldAt: number | undefined;
  let wasReset = false;
  const responses = new Set<string>();
  const whole = ({ ref }: Fact): string => loadAs(load, "prompt", ref)?.content ?? "";
  const rows = once(() => new Map(factsOf(facts, "entry").map((entry) => [recordOf(entry), entry])));
  const lengthOf = (fact: Fact): number => sum(Object.values(rows().get(recordOf(fact))?.sizes ?? {}), Number);
  /** Typed prompts that leave the queue together may be joined. Their texts are read only where the row has room for both. */
  const isJoined = (row: FactOf<"prompt">, { prompt }: Waiting, twin: Waiting | undefined): boolean =>
    !ALONE.includes(row.prompt.origin) &&
    (lengthOf(row) || Infinity) >= lengthOf(prompt) + (twin ? lengthOf(twin.prompt) : 0) &&
    `\n${whole(row)}\n`.includes(`\n${whole(prompt)}\n`);
  const isNamed = ({ prompt }: Waiting, name: string | undefined): boolean => !name || prompt.prompt.preview === name;

  for (const fact of facts) {
    if (fact.type === "prompt" && fact.midTurn === "queued") waiting.push({ prompt: fact });
    else if (fact.type === "prompt" && !fact.call) {
      untoldAt = undefined;
      // A `remove` may have been another item's, which only a `dequeue` can show once the model has gone on.
      const open = waiting.filter(({ answer }) => !answer || isDequeuing);
      const twin = open.findLast((own) => isNamed(own, fact.prompt.preview));
      const joined = isDequeuing ? open.filter((own) => own !== twin && !own.answer && isJoined(fact, own, twin)) : [];
      waiting = waiting.filter((own) => own !== twin && !joined.includes(own));
    } else if (fact.type === "dequeued") {
      if (fact.to === "next_turn") [isDequeuing, untoldAt, wasReset] = [true, fact.at, false];
      else if (fact.to === "person") waiting = waiting.filter((own) => own.answer || !isNamed(own, fact.text));
      else
        for (const own of waiting)
          if (isNamed(own, fact.text) && !COMMAND.test(own.prompt.prompt.preview)) own.sentAt ??= fact.at;
    } else if (fact.type === "entry" && fact.resets) wasReset = true;
    else if (fact.type === "entry" && fact.message && !responses.has(fact.message)) {
      responses.add(fact.message);
      const opener = wasReset && untoldAt !== undefined && waiting.find((own) => isNext(own, untoldAt));
      if (opener) compacted.push({ ...opener, sentAt: untoldAt, wasCompacted: true });
      if (opener) waiting = waiting.filter((own) => own !== opener);
      [isDequeuing, untoldAt] = [false, undefined];
      for (const own of waiting) if (own.sentAt !== undefined) own.answer ??= fact;
    }
  }
  return [...waiting, ...compacted];
}

/** Such a row is no entry of the log. */
const isOfQueue = ({ entry, key, type }: Fact): boolean => !entry && key.startsWith(QUEUE_ROW) && type !== "job";
const bearsOnQueue = (fact: Fact): boolean =>
  fact.type === "prompt" || fact.type === "entry" || fact.type === "dequeued" || isOfQueue(fact);

/** Keeps what only the queue tells of, and puts what was sent into the conversation, before the response to it. */
export function relateQueue(facts: Fact[], load: LoadFact): Fact[] {
  const others = facts.filter((fact) => !isOfQueue(fact));
  if (!facts.some((fact) => fact.type === "prompt" && fact.midTurn === "queued")) return others;
  const rows = facts.filter(
    (fact) => bearsOnQueue(fact) && fact.channel === "transcript" && fact.thread === MAIN_THREAD,
  );
  const byRow = groupBy(rows.filter(isOfQueue), ({ part = 0 }) => part);
  const lastBefore = new Map<Fact, string>();
  const kept = followQueue(
    rows.toSorted((a, b) => (a.part ?? 0) - (b.part ?? 0)),
    load,
  ).flatMap(({ prompt, sentAt, answer, wasCompacted }): Fact[] => {
    if (wasCompacted) return [{ ...prompt, midTurn: undefined, at: sentAt }];
    if (sentAt === undefined) return [prompt];
    return (byRow.get(prompt.part ?? 0) ?? []).flatMap((fact): Fact[] => {
      if (fact.type === "prompt") return [{ ...fact, midTurn: "sent", at: sentAt }];
      if (fact.type !== "entry") return [fact];
      if (!answer) return [];
      const parent = lastBefore.get(answer) ?? answer.parent;
      lastBefore.set(answer, fact.key);
      return [{ ...fact, entry: fact.key, parent, at: sentAt }];
    });
  });
  if (lastBefore.size === 0) return others.concat(kept);
  return others.map((fact) => (lastBefore.has(fact) ? { ...fact, parent: lastBefore.get(fact) } : fact)).concat(kept);
}
