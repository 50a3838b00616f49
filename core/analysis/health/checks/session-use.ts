// What a scan keeps of a session of any harness. A harness with checks of its own adds what those need.

import { type Fact, factsOf } from "../../../model/facts";
import type { Mask } from "../../../model/interfaces/check";
import type { Contexts } from "../../../model/interfaces/contexts";
import type { Round } from "../../../model/rounds";
import type { SessionEvents } from "../../../model/rules";
import { MAIN_THREAD, type Session } from "../../../model/session";
import type { HarnessUse, SessionUse } from "../../../model/session-use";
import { maxBy } from "../../../util/collections";
import { withSlashes } from "../../../util/recorded-paths";
import { breachesOf } from "../../rules/red-lines";
import { remarksOf } from "./corrections/remarks";
import { failuresOf } from "./failures/rows";
import { pitfallsOf } from "./recurring-pitfall";
import { wasteOf } from "./waste/use";

const NOTHING_SEEN: HarnessUse = {
  hasTranscript: false,
  hasAllInputs: false,
  logsLoads: false,
  listsServers: false,
  inPlace: [],
  loaded: {},
  ruledAt: {},
  edited: [],
  listed: {},
  called: {},
  projectServers: [],
  hooks: [],
  occasions: {},
  matchedRules: [],
  answers: [],
};

/** A fork copies the rows before it, ids and all. */
function rootOf({ id }: Session, facts: readonly Fact[]): string {
  const rows = factsOf(facts, "entry").filter(({ role, thread }) => role === "assistant" && thread === MAIN_THREAD);
  return maxBy(rows, ({ at = 0, part = 0 }) => -at - part / 1e6)?.entry ?? id;
}

function textsSentFirst(contexts: Contexts): SessionUse["loaded"] {
  const [first] = contexts.lane(MAIN_THREAD);
  return Object.fromEntries(
    (first ? contexts.of(first).pieces : []).flatMap(({ source: { kind, path } }) =>
      path && ["instructions", "memory", "output_style"].includes(kind)
        ? [[withSlashes(path), contexts.session.startedAt]]
        : [],
    ),
  );
}

/** `copied` are the rounds that count in another session. */
export function sessionUseOf(
  contexts: Contexts,
  facts: readonly Fact[],
  mask: Mask,
  copied: ReadonlySet<string>,
  events: SessionEvents,
): SessionUse {
  const { session, harness } = contexts;
  const calls = session.rounds.flatMap(({ toolCalls }) => toolCalls);
  const own = harness.health?.useOf(contexts, facts, mask) ?? NOTHING_SEEN;
  const recovering = new Set<Round>();
  const failures = failuresOf(contexts, facts, recovering);
  return {
    ...own,
    ...failures,
    session: session.id,
    harness: session.harness,
    root: rootOf(session, facts),
    project: withSlashes(session.project ?? ""),
    startedAt: session.startedAt,
    endedAt: session.endedAt,
    rounds: session.counts.rounds,
    calls: calls.length,
    tools: [...new Set(calls.map(({ tool }) => tool))],
    remarks: remarksOf(contexts, facts),
    loaded: { ...textsSentFirst(contexts), ...own.loaded },
    breaches: breachesOf(contexts, events, mask),
    pitfalls: pitfallsOf(session.alerts, mask),
    waste: wasteOf(contexts, facts, copied, recovering, events.windows),
  };
}
