// The spans of a session that mean something, as a tree.

import { type Fact, type FactOf, factsOf } from "../../model/facts";
import { groupBy, maxBy } from "../../util/collections";

export type Span = FactOf<"span">;

/** A span's start is read from a coarser clock than its length. */
const SLACK_MS = 2;

function isWithin({ at = 0, endedAt }: Span, outer: Span): boolean {
  return at >= (outer.at ?? 0) - SLACK_MS && endedAt <= outer.endedAt + SLACK_MS;
}

const lengthOf = ({ at = 0, endedAt }: Span): number => endedAt - at;

export class SpanTree {
  readonly spans: Span[];
  private readonly byEntry: Map<string | undefined, Span>;
  private readonly parents = new Map<Span, Span | undefined>();

  constructor(facts: readonly Fact[]) {
    this.spans = factsOf(facts, "span");
    this.byEntry = new Map(this.spans.map((span) => [span.entry, span]));
    const agents = groupBy(this.spans, ({ role, trace }) => (role === "agent" ? trace : undefined));
    // Spans that mean nothing are not kept, so what stands below one goes to the innermost agent at work then.
    const agentAround = (span: Span): Span | undefined =>
      maxBy(
        agents.get(span.trace)?.filter((agent) => lengthOf(agent) > lengthOf(span) && isWithin(span, agent)) ?? [],
        (agent) => -lengthOf(agent),
      );
    for (const span of this.spans)
      if (span.parent) this.parents.set(span, this.byEntry.get(span.parent) ?? agentAround(span));
  }

  /** The span that a fact was read from, or that was open when its record was logged. */
  of({ entry }: Fact): Span | undefined {
    return entry === undefined ? undefined : this.byEntry.get(entry);
  }

  /** The nearest first. */
  ancestors(span: Span): Span[] {
    const path = new Set([span]);
    for (let up = this.parents.get(span); up && !path.has(up); up = this.parents.get(up)) path.add(up);
    return [...path].slice(1);
  }

  /** The spans that have one of this role below them. */
  above(role: Span["role"]): Set<Span> {
    return new Set(this.spans.flatMap((span) => (span.role === role ? this.ancestors(span) : [])));
  }
}
