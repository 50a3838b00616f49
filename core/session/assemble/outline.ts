// The steps of assembling that the list depends on: a session's title, times, rounds and cost.

import type { Fact, LoadFact } from "../../model/facts";
import type { PriceBook } from "../../model/price-book";
import { reportedIn } from "../../model/projects";
import { Conversation } from "../context/conversation";
import { inOrder } from "../order";
import { type Assembled, claimOf, draftRounds, type Locate } from ".";
import { placeCosts } from "./costs";
import { summarise } from "./summary";
import { subagentThreads } from "./threads";
import { Turns } from "./turns";
import { dateByParent } from "./windows";

/** Its rounds have no calls, and nothing is decided in them. */
export function outlineSession(known: Fact[], load: LoadFact, locate: Locate, prices: PriceBook): Assembled {
  const facts = inOrder(known, load);
  const { drafts } = draftRounds(facts);
  const learned = placeCosts(facts, drafts, prices);
  const threads = subagentThreads(facts, drafts);
  const turns = new Turns(facts, drafts).list.map(({ turn }) => turn);
  const conversation = new Conversation(facts);
  for (const draft of drafts) dateByParent(draft, conversation.parentOfResponse(draft.request?.facts ?? []));
  const rounds = drafts.map(({ round }) => round);
  const summary = summarise(facts, rounds, turns, threads);
  const placement = locate(reportedIn(facts), summary.imported ?? false);
  return {
    session: { ...summary, ...placement, pending: true, turns, threads, rounds, alerts: [] },
    claims: new Map(drafts.map((draft) => [draft.round.id, claimOf(draft)])),
    learned,
  };
}
