// A fork subagent starts from its parent's conversation. Its log repeats the response that started it, and it is given
// results of its own for that response's calls. Neither is anything that the fork did.

import { type Entry, type Fact, factsOf } from "../../../model/facts";
import { groupBy } from "../../../util/collections";

const recordOf = ({ ref, part }: Fact): string => `${ref[0]}:${part}`;

/** What a request or a row says about calls, as opposed to what it is itself. */
const ABOUT_CALLS: Fact["type"][] = ["result", "gate", "prompt", "hook", "patch", "delegated"];

export function relateForks(facts: Fact[]): Fact[] {
  const openings = factsOf(facts, "thread").filter(({ role, promptDigest }) => role === "fork" && promptDigest);
  if (openings.length === 0) return facts;
  const entries = factsOf(facts, "entry");
  const byId = new Map(entries.map((entry) => [entry.entry, entry]));
  const responses = groupBy(entries, ({ message }) => message);
  const links = new Map(factsOf(facts, "request").map(({ entry, ids }) => [entry, ids.link]));
  const copies = new Set<string | undefined>();
  const changed = new Map<Fact, Entry>();

  for (const { entry, thread } of openings) {
    const opening = entry ? byId.get(entry) : undefined;
    const rows = responses.get(byId.get(opening?.parent)?.message ?? "") ?? [];
    const own = (id: string | undefined): string | undefined => id && `${id}:${thread}`;
    const renamed = (row: Entry): Entry => ({
      ...row,
      message: own(row.message),
      calls: row.calls?.flatMap((call) => own(call) ?? []),
    });
    if (opening) changed.set(opening, renamed(opening));
    const original = rows.find(({ parent, thread: other }) => other !== thread && parent && !byId.get(parent)?.message);
    for (const row of rows.filter((other) => other.thread === thread)) {
      copies.add(recordOf(row));
      const head = row.parent === undefined && { parent: original?.parent, inherits: links.get(row.entry) };
      changed.set(row, { ...renamed(row), ...head });
    }
  }
  const opened = new Set(openings.map(recordOf));
  return facts.flatMap((fact) => {
    if (fact.type === "entry") return changed.get(fact) ?? fact;
    const record = recordOf(fact);
    return copies.has(record) || (opened.has(record) && ABOUT_CALLS.includes(fact.type)) ? [] : fact;
  });
}
