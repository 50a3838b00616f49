// What filled the context window in each round, and how well its request is known.

import type { Entry, LoadFact } from "../../model/facts";
import type { Round } from "../../model/rounds";
import { inAgentLoop } from "../../model/rounds";
import { MAIN_THREAD } from "../../model/session";
import type { SourceSizes } from "../../model/sources";
import { addSizes, windowTokens } from "../../model/usage";
import { sum } from "../../util/collections";
import { CHARS_PER_TOKEN } from "../../util/text";
import type { Measure } from "../context/conversation";
import { Conversation } from "../context/conversation";
import { Listings } from "../context/listing";
import type { Placed } from "../order";
import type { Draft } from "./drafts";
import type { Cut, Earlier } from "./earlier";
import { said } from "./requests";

// Most requests only add to the one before. Of such a run of rounds the last request holds all that any of them did,
// which is what makes searching a long session cheap.

/** Which record a round's context is built from. */
function basisOf({ round, request }: Draft): "listing" | "body" | "entries" {
  if (round.fidelity === "verified") return "listing";
  return request && said(request, "lineage") ? "body" : "entries";
}

function historyOf(
  draft: Draft,
  previous: Draft | undefined,
  logged: Measure,
  conversation: Conversation,
): Round["history"] {
  const { request } = draft;
  if (!request) return undefined;
  const earlier = previous && basisOf(previous) === basisOf(draft) ? previous.request : undefined;
  const listing = said(request, "listing");
  const earlierListing = earlier?.facts.findLast((fact) => fact.listing)?.listing;
  const hasSameShape = listing?.shape === earlierListing?.shape;
  switch (basisOf(draft)) {
    case "body": {
      const length = Number.parseInt(request.facts.find((fact) => fact.lineage)?.history ?? "0", 10);
      return {
        length,
        extends: earlier !== undefined && said(request, "lineage")?.before === said(earlier, "lineage")?.whole,
      };
    }
    case "listing": {
      const listed = request.facts.filter((fact) => fact.listing);
      const buildsOnIt = listed.some(
        (fact) =>
          earlier?.facts.some(({ ids }) => ids.link === fact.listing?.base) &&
          fact.listing?.keep === previous?.round.history?.length,
      );
      return { length: (listing?.keep ?? 0) + (listing?.tail.length ?? 0), extends: buildsOnIt && hasSameShape };
    }
    case "entries": {
      const response = earlier && conversation.responseOf(earlier.facts);
      return {
        length: logged.messages,
        extends: response !== undefined && response === logged.lastResponse && hasSameShape,
      };
    }
  }
}

function total(sizes: SourceSizes): number {
  return sum(Object.values(sizes), Number);
}

function scaled(sizes: SourceSizes, tokens: number): SourceSizes {
  const factor = tokens / (total(sizes) || 1);
  return Object.fromEntries(Object.entries(sizes).map(([kind, size]) => [kind, Math.round(size * factor)]));
}

/** An older transcript has no row for a request, which went out right after the entry before its response. */
export function dateByParent({ round, request }: Draft, parent: Entry | undefined): void {
  if (!request || round.durationMs !== undefined || parent?.at === undefined || parent.at > round.startedAt) return;
  round.durationMs = Math.max(...request.facts.map((fact) => fact.endedAt ?? 0)) - parent.at;
  round.startedAt = parent.at;
}

/** What the rounds before a checkpoint leave to those after it. */
export interface Measured {
  /** By entry. */
  measures: Record<string, Measure>;
  /** By the link of a listed request: how many of its messages are at hand. */
  found: Record<string, number>;
  /** The main thread's tokens that no entry accounts for. */
  unlogged?: number;
}

/** Returns what is needed to go on from a cut. */
export function measureWindows(
  facts: Placed[],
  drafts: Draft[],
  load: LoadFact,
  earlier?: Earlier,
): (cut: Cut) => Measured {
  const before = earlier?.measured;
  const conversation = new Conversation(facts, before?.measures);
  const listings = new Listings(facts, conversation, load, before?.found);
  /** By thread: the tokens of its first request that no entry accounts for, mostly system prompt and tools. */
  const unlogged = new Map<string, number | undefined>([[MAIN_THREAD, before?.unlogged]]);
  /** When the main thread's was found. */
  let foundAt = 0;
  const previous = new Map<string, Draft>();

  for (const draft of drafts) {
    const { round, request } = draft;
    if (!request) continue;
    const listed = request.facts.find((fact) => fact.listing);
    const isVerified = listed && listings.isVerified(listed);
    if (round.fidelity === "partial" && isVerified) round.fidelity = "verified";
    const sent = request.facts.find(({ channel, body }) => channel === "wire" && body === "exact");
    draft.isUnmatched = listed && (!isVerified || (sent && !listings.endsAs(listed, sent.history)));

    const parent = conversation.parentOfResponse(request.facts);
    dateByParent(draft, parent);

    const logged = conversation.measure(parent);
    round.history = historyOf(draft, inAgentLoop(round) ? previous.get(round.thread) : undefined, logged, conversation);
    if (inAgentLoop(round)) previous.set(round.thread, draft);

    const shape = listings.shape(listed ?? listings.named(logged.inherits));
    const whole = said(request, "sizes") ?? (shape && addSizes([shape.sizes, logged.sizes]));
    const sizes = whole ?? logged.sizes;
    const estimate = total(sizes) / CHARS_PER_TOKEN;
    const tokens = (round.usage && windowTokens(round.usage)) || estimate;
    if (whole) {
      round.window = scaled(whole, tokens);
      continue;
    }
    const baseline = unlogged.get(round.thread) ?? Math.max(0, Math.round(tokens - estimate));
    if (round.usage && unlogged.get(round.thread) === undefined && draft.at >= (earlier?.until ?? -Infinity)) {
      unlogged.set(round.thread, baseline);
      if (round.thread === MAIN_THREAD) foundAt = draft.at;
    }
    const unknown = Math.round(estimate === 0 ? tokens : Math.max(0, Math.min(baseline, tokens - estimate / 2)));
    round.window = addSizes([{ unknown }, scaled(sizes, tokens - unknown)]);
  }

  return ({ first, leadIn }) => {
    const requests = leadIn.flatMap(({ request }) => request ?? []);
    const parents = requests.flatMap((request) => conversation.parentOfResponse(request.facts) ?? []);
    // Rows may be written long after their date, so a later request may build on any branch that starts in the lead-in.
    const branches = conversation.branchesAfter((leadIn[0] ?? first).at).filter(({ at = 0 }) => at < first.at);
    const measured = [...parents, ...branches];
    const listed = requests.flatMap((request) => request.facts.filter((fact) => fact.listing));
    return {
      measures: Object.fromEntries(measured.map((entry) => [entry.entry, conversation.measure(entry)])),
      found: Object.fromEntries(listed.map((fact) => [fact.ids.link, listings.foundPrefix(fact)])),
      unlogged: foundAt < first.at ? unlogged.get(MAIN_THREAD) : undefined,
    };
  };
}
