// Telemetry logs the sending of a request and the end of its response apart, with nothing but their order to join them.

import { apiError } from "../../../model/decisions";
import { type Fact, type FactOf, factsOf } from "../../../model/facts";
import { COMPLETED, SENT } from ".";

type Request = FactOf<"request">;

/** `own` are the facts of one thread, from all channels. `isTimed`: this version times each response but a warm-up's. */
export function telemetryRounds(own: Fact[], isTimed: boolean): Request[] {
  const all = factsOf(own, "request");
  // A failed attempt has no id or usage by which it could be joined to the proxy's record of it.
  const isProxied = all.some(({ channel }) => channel === "wire");
  const logged = all.filter(({ channel }) => channel === "otel");
  const prompts = factsOf(own, "prompt").filter(({ channel }) => channel === "otel");
  return logged.flatMap((fact, index): Request[] => {
    const [before, after] = [logged[index - 1], logged[index + 1]];
    if (fact.facet === SENT) {
      if (!fact.error || isProxied) return [];
      const retried = after && !prompts.some(({ at = 0 }) => at > (fact.at ?? 0) && at <= (after.at ?? 0));
      return [{ ...fact, retried, end: apiError("inferred", fact.error) }];
    }
    if (fact.facet !== COMPLETED && (isTimed || fact.usage?.output === 0)) return [];
    return [{ ...fact, facet: COMPLETED, startedAt: before?.facet === SENT ? before.startedAt : undefined }];
  });
}
