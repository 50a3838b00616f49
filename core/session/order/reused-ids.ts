// Some gateways give every response the same id, and number each response's tool calls from zero. An id that is seen to
// stand for different things identifies nothing, so it is not used.

import { type Fact, type FactOf, factsOf, type RequestIds } from "../../model/facts";
import { groupBy } from "../../util/collections";

function reused(
  answers: FactOf<"request">[],
  idOf: (ids: RequestIds) => string | undefined,
  markOf: (ids: RequestIds) => string | undefined,
): Set<string | undefined> {
  const uses = groupBy(answers, (fact) => idOf(fact.ids) && `${fact.channel}:${idOf(fact.ids)}`);
  const isAmbiguous = (own: typeof answers): boolean => groupBy(own, ({ ids }) => markOf(ids)).size > 1;
  return new Set([...uses.values()].filter(isAmbiguous).map(([first]) => first && idOf(first.ids)));
}

export function withoutReusedIds<Known extends Fact>(facts: Known[]): Known[] {
  const answers = factsOf(facts, "request").filter((fact) => fact.answered);
  const byLink = ({ link }: RequestIds): string | undefined => link;
  const requests = new Set([
    ...reused(
      answers,
      (ids) => ids.request,
      (ids) => ids.message,
    ),
    ...reused(answers, (ids) => ids.request, byLink),
  ]);
  const messages = reused(answers, (ids) => ids.message, byLink);
  if (requests.size + messages.size === 0) return facts;
  return facts.map((fact) => {
    if (!("ids" in fact) || !fact.ids) return fact;
    const { request, message, link } = fact.ids;
    const kept = {
      request: requests.has(request) ? undefined : request,
      message: messages.has(message) ? undefined : message,
    };
    return { ...fact, ids: { ...kept, link: link ?? ((kept.request ?? kept.message) ? undefined : fact.key) } };
  });
}
