// A stream gives each response only the usage that it opened with, and the true totals at the end of the turn.

import { type Fact, factsOf, type Request } from "../../../model/facts";
import { MAIN_THREAD } from "../../../model/session";
import type { Usage } from "../../../model/usage";
import { allTokens, totalUsage, usageLess, windowTokens } from "../../../model/usage";
import { groupBy, maxBy, sum } from "../../../util/collections";
import { digest } from "../../../util/digest";

interface Response {
  /** Its last row. */
  fact: Request;
  usage: Usage;
  /** Its output has been counted to the end. */
  isClosed: boolean;
  size: number;
}

const usageOf = (own: { usage?: Usage }[]): Usage => totalUsage(own.map(({ usage }) => usage));

function responsesIn(facts: Fact[]): Response[] {
  const responses = new Map<string | undefined, Response>();
  const latest = new Map<string | undefined, Response>();
  const sizes = new Map(factsOf(facts, "entry").map(({ entry, sizes }) => [entry, sizes?.model ?? 0]));
  for (const fact of factsOf(facts, "request")) {
    const known = responses.get(fact.ids.message);
    if (fact.facet === "response" && fact.usage) {
      const size = (known?.size ?? 1) + (sizes.get(fact.entry) ?? 0);
      const response = { fact, usage: { ...fact.usage }, isClosed: fact.stopReason !== undefined, size };
      responses.set(fact.ids.message, response);
      latest.set(fact.thread, response);
    }
    const closed = fact.facet === "closing" && (fact.ids.message ? known : latest.get(fact.thread));
    if (closed && fact.usage) {
      Object.assign(closed, {
        isClosed: true,
        fact: { ...closed.fact, stopReason: fact.stopReason, extras: fact.extras ?? closed.fact.extras },
      });
      closed.usage.output = fact.usage.output;
    }
  }
  return [...responses.values()];
}

/** By the length of what each wrote. */
function shareOutput(tokens: number, responses: Response[]): void {
  const open = responses.filter(({ isClosed }) => !isClosed);
  let [left, size] = [tokens, sum(open, (response) => response.size)];
  for (const response of open) {
    const share = Math.round((left * response.size) / size);
    response.usage.output += share;
    left -= share;
    size -= response.size;
  }
}

/** The requests that make a turn's usage whole: one more record of each response, and one for all that it lacks. */
export function closingUsage(facts: Fact[]): Request[] {
  const responses = responsesIn(facts);
  const byFacet = groupBy(factsOf(facts, "request"), ({ facet }) => facet);
  const loop = byFacet.get("loop") ?? [];
  const totals = byFacet.get("total") ?? [];
  const main = responses.filter(({ fact }) => fact.thread === MAIN_THREAD);
  // The totals count an advisor's tokens, which are paid for with the response that called it.
  const advice = responses.flatMap(({ fact }) => fact.extras?.inner?.filter(({ model }) => model) ?? []);
  const unseen = (): Usage =>
    totals.length > 0 ? usageLess(usageOf(totals), usageOf([...responses, ...advice])) : unseenInLoop();
  const unseenInLoop = (): Usage => usageLess(usageOf(loop), usageOf(main));

  shareOutput(Math.min(unseenInLoop().output, unseen().output), main);
  if (windowTokens(unseen()) === 0) shareOutput(unseen().output, responses);

  const [result] = loop;
  const records = responses.map(({ fact, usage }) => ({
    ...fact,
    key: `${fact.key}:closed`,
    usage,
    written: result ? undefined : fact.written,
  }));
  if (!result || allTokens(unseen()) === 0) return records;
  const shown = (model: string | undefined): Usage => usageOf(responses.filter(({ fact }) => fact.model === model));
  const mostUnseen = maxBy(totals, (total) => allTokens(usageLess(usageOf([total]), shown(total.model))));
  const rest: Request = {
    ...result,
    ids: { message: `reins_${digest(`${result.session}:${result.at}:${result.part}`)}` },
    kind: "auxiliary",
    purpose: "requests that the stream leaves out",
    model: (mostUnseen ?? main[0]?.fact)?.model,
    usage: unseen(),
    answered: true,
  };
  return [...records, rest];
}
