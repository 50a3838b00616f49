// Answers the replay's questions from the data in the page, as the dashboard's routes do from the database.

import type { ReplaySource, Views } from "@/components/replay/source";
import type { Deed } from "@/core/analysis/why/bearing";
import { findCandidates } from "@/core/analysis/why/candidates";
import { compareWindows, type Windows } from "@/core/session/context/differences";
import type { PageData, PageRound } from "@/core/sharing/files/page-data";
import { textAt } from "@/core/sharing/files/text-pool";
import type { SawView } from "@/core/views/round/views";

export function embeddedSource({ session, pool, ...data }: PageData): ReplaySource {
  const [rounds, turns] = [new Map(data.rounds), new Map(data.turns)];
  const [volatile, withoutHeadings] = [new Set(data.volatile), new Map(data.withoutHeadings)];
  const read = <View>(number = -1): View => JSON.parse(textAt(pool, number));
  const viewsOf = (id: string): PageRound => {
    const views = rounds.get(id);
    if (!views) throw new Error("No such round");
    return views;
  };
  const sawIn = (id: string): SawView => read(viewsOf(id).context);
  const windows: Windows = {
    harness: {
      messages: { isVolatile: (text) => volatile.has(text) },
      provenance: { withoutHeading: (text) => withoutHeadings.get(text) ?? text },
    },
    of({ id }) {
      const { pieces, missing } = sawIn(id);
      return { pieces: pieces.map(({ entered: _entered, ...piece }) => piece), missing, isWhole: viewsOf(id).isWhole };
    },
  };
  const roundOf = (id: string | undefined) => session.rounds.find((round) => round.id === id);
  const answers: { [View in keyof Views]: (id: string, about?: string) => Views[View] } = {
    detail: (id) => read(viewsOf(id).detail),
    outcome: () => data.outcome,
    context: sawIn,
    ways: (id) => read(viewsOf(id).ways),
    hooks: (id) => read(viewsOf(id).hooks),
    raw: (id) => read(viewsOf(id).raw),
    turn: (id) => read(turns.get(id)),
    changes(id, about) {
      const { previous, cacheMiss } = viewsOf(id);
      const [round, base] = [roundOf(id), roundOf(about) ?? roundOf(previous)];
      const comparison = round ? compareWindows(windows, round, base) : { changes: [] };
      return {
        ...comparison,
        cacheMiss: base?.id === previous ? cacheMiss : undefined,
        tokensPerChar: sawIn(id).tokensPerChar,
      };
    },
    candidates(id, call = "") {
      const { pieces, missing } = sawIn(id);
      const deed = new Map(read<[string, Deed][]>(viewsOf(id).deeds)).get(call);
      return { ...findCandidates(pieces, deed ?? { text: "" }), missing: viewsOf(id).isWhole ? undefined : missing };
    },
  };
  return async (view, id, about) => answers[view](id, about);
}
