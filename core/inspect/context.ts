// What the model saw in a round, from the best record that there is of its request.

import { inOrder } from "../assemble/order";
import { Conversation, type Entry } from "../context/conversation";
import { Listings, messageOf } from "../context/listing";
import { type Fact, factsOf, type LoadFact, loadAs } from "../facts";
import { harnessNamed } from "../harnesses";
import { isObject, type JsonObject, list, object, parseJson } from "../json";
import type { Context, Fidelity, Ref, Round } from "../vocabulary";
import { requestPieces } from "../wire/pieces";

const MISSING = {
  redacted: "Telemetry leaves out the model's thinking.",
  cut: "Telemetry cut this request short. Raise CLAUDE_CODE_OTEL_CONTENT_MAX_LENGTH, or log bodies to files.",
  unmatched: "Rebuilt from the transcript, but some messages did not match the hashes that the client logged.",
  unlogged: "Rebuilt from the transcript, which lacks the system prompt, the tool definitions and most reminders.",
  unseen: "No channel recorded this request. The proxy, a transcript or telemetry with raw bodies would show it.",
};

function contextOf(body: JsonObject, harness: string, fidelity: Fidelity, missing?: string): Context {
  const pieces = requestPieces(body, harnessNamed(harness));
  return {
    fidelity,
    missing,
    system: body.system ?? null,
    tools: list(body.tools),
    messages: list(body.messages),
    pieces,
  };
}

/** Neighbouring entries of one role are one message. */
function toMessages(entries: Entry[], load: LoadFact): JsonObject[] {
  const runs: Entry[][] = [];
  for (const entry of entries.filter(({ role }) => role)) {
    const run = runs.at(-1);
    if (run && run[0]?.role === entry.role) run.push(entry);
    else runs.push([entry]);
  }
  return runs.map((run) => messageOf(run, load));
}

function fromTranscript(round: Round, known: Fact[], load: LoadFact): Context | undefined {
  const facts = inOrder(known);
  const refs = new Set(round.refs.evidence.map(([evidence, index]) => `${evidence}:${load([evidence, index])?.part}`));
  const own = factsOf(facts, "request").filter(
    (fact) => fact.channel === "transcript" && refs.has(`${fact.ref[0]}:${fact.part}`),
  );
  const harness = own[0]?.harness;
  if (!harness) return undefined;
  const conversation = new Conversation(facts);
  const listings = new Listings(facts, conversation, load);
  const listed = own.findLast((fact) => fact.listing);
  const shape = object(loadAs(load, "blob", listings.shape(listed)?.ref)?.content);
  if (listed && listings.isVerified(listed))
    return contextOf({ ...shape, messages: listings.messages(listed) }, harness, "verified");
  const parent = conversation.parentOfResponse(own.findLast((fact) => fact.ids.message)?.ids.message);
  const messages = toMessages(conversation.upTo(parent), load);
  return contextOf({ ...shape, messages }, harness, "partial", listed ? MISSING.unmatched : MISSING.unlogged);
}

/** The context in a recorded body, if it is whole. */
export function bodyContext(request: Ref | undefined, load: LoadFact): Context | undefined {
  const fact = loadAs(load, "request", request);
  const body = parseJson(fact?.content?.body);
  if (!fact || !isObject(body)) return undefined;
  return fact.body === "exact"
    ? contextOf(body, fact.harness, "exact")
    : contextOf(body, fact.harness, "partial", MISSING.redacted);
}

export function roundContext(round: Round, sessionFacts: () => Fact[], load: LoadFact): Context {
  const recorded = round.fidelity === "verified" ? undefined : bodyContext(round.refs.request, load);
  const missing = round.refs.request ? MISSING.cut : MISSING.unseen;
  return recorded ?? fromTranscript(round, sessionFacts(), load) ?? contextOf({}, "", "partial", missing);
}
