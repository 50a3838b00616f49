// Which session a span belongs to. Often only its root says, and that arrives last.

import type { TelemetryRecord } from "../../model/evidence";
import { firstOf } from "../../util/collections";
import { text } from "../../util/json";
import { conversationOf, fallbackTies, joinKey, likenessKeys, returnKey, type Tie, tie } from "../wire/ties";
import type { ModelCall } from "./operation";

const NAMING = [
  "gen_ai.conversation.id",
  "session.id",
  "traceloop.association.properties.thread_id",
  "traceloop.association.properties.session_id",
];
/** Some gateways number their responses, and so give unrelated ones the same id. */
const MIN_UNIQUE_ID = 16;

export function namedSession({ attributes }: TelemetryRecord): string | undefined {
  return firstOf(NAMING, (name) => text(attributes[name]));
}

/** The name that a record is kept under, and where that leads: to its root's session, its own, or its trace's. */
export function traceTies(record: TelemetryRecord, own: string, session: string | undefined): [string, Tie[]] {
  const { traceId = own, type, parentSpanId, run } = record;
  const [trace, root] = [`trace-${traceId}`, joinKey("root", traceId)];
  const ties = [tie(trace, root, "named", 1), ...fallbackTies(trace, run, undefined)];
  if (session === undefined) return [trace, ties];
  const name = `${trace}:${session}`;
  return [
    name,
    [
      ...ties,
      tie(name, root, "named", 1),
      tie(name, session, "named"),
      tie(trace, session, "named"),
      ...(type === "span" && !parentSpanId ? [tie(root, session, "named")] : []),
    ],
  ];
}

/** A trace may hold several conversations, such as those of its subagents. It belongs to the first. */
export function conversationTie(name: string, conversation: string | undefined, at: number): Tie[] {
  return conversation ? [tie(name, conversation, "conversation", -at)] : [];
}

/** Brings in the proxy's record of the same call. */
export function callTies(name: string, { body, response, usage }: ModelCall, { run, at }: TelemetryRecord): Tie[] {
  const conversation = body && conversationOf(body);
  const keys = [
    ...(response && conversation ? [joinKey(response, conversation)] : []),
    ...(response && (!conversation || response.length >= MIN_UNIQUE_ID) ? [joinKey(response)] : []),
    ...likenessKeys(run, conversation, response ? undefined : usage),
  ];
  return [
    ...keys.map((key) => tie(key, name, "shared")),
    // The opening alone is too little: sessions that the wire tells apart may share it.
    ...keys
      .filter((key) => key !== likenessKeys(run, conversation)[0])
      .map((key, index) => tie(name, returnKey(key), "shared", -index)),
    ...conversationTie(name, conversation, at),
  ];
}
