// Most requests only add to the one before. Of such a run of rounds the last request holds all that any of them did,
// which is what makes searching a long session cheap.

import type { Round } from "../../model/vocabulary";
import type { Conversation, Measure } from "../context/conversation";
import type { Draft } from "./drafts";
import { said } from "./requests";

/** Which record a round's context is built from. */
function basisOf({ round, request }: Draft): "listing" | "body" | "entries" {
  if (round.fidelity === "verified") return "listing";
  return request && said(request, "lineage") ? "body" : "entries";
}

export function historyOf(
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
