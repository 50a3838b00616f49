// Answers the replay's questions from the data in the page, as the dashboard's routes do from the database.

import type { ReplaySource, Views } from "@/components/replay/source";
import type { Deed } from "@/core/analysis/why/bearing";
import { findCandidates } from "@/core/analysis/why/candidates";
import type { Piece } from "@/core/model/context";
import { inAgentLoop, type Round } from "@/core/model/rounds";
import { compareWindows, type Windows } from "@/core/session/context/differences";
import type { Requests } from "@/core/session/context/stretches";
import type { PageData, PageRound } from "@/core/sharing/files/page-data";
import { textAt } from "@/core/sharing/files/text-pool";
import type { RawRecord } from "@/core/views/round/raw";
import { sawView, tokenScale } from "@/core/views/round/saw";

export function embeddedSource({ session, pool, ...data }: PageData): ReplaySource {
  const [rounds, turns] = [new Map(data.rounds), new Map(data.turns)];
  const [volatile, withoutHeadings] = [new Set(data.volatile), new Map(data.withoutHeadings)];
  const read = <View>(number = -1): View => JSON.parse(textAt(pool, number));
  const viewsOf = (id: string): PageRound => {
    const views = rounds.get(id);
    if (!views) throw new Error("No such round");
    return views;
  };
  const requestOf = (id: string): ReturnType<Requests["of"]> => {
    const { pieces, count, system, ...quality } = viewsOf(id).request;
    const shared = read<Piece[]>(pieces).slice(0, count);
    if (system === undefined) return { ...quality, pieces: shared };
    return { ...quality, pieces: [...read<Piece[]>(system), ...shared.filter(({ part }) => part !== "system")] };
  };
  const windows: Windows & Requests = {
    harness: {
      messages: { isVolatile: (text) => volatile.has(text) },
      provenance: { withoutHeading: (text) => withoutHeadings.get(text) ?? text },
    },
    lane: (thread) => session.rounds.filter((round) => inAgentLoop(round) && round.thread === thread),
    of: ({ id }) => requestOf(id),
  };
  const find = (id: string | undefined): Round | undefined => session.rounds.find((round) => round.id === id);
  const roundOf = (id: string): Round => {
    const round = find(id);
    if (!round) throw new Error("No such round");
    return round;
  };
  const answers: { [View in keyof Views]: (id: string, about?: string) => Views[View] } = {
    detail: (id) => read(viewsOf(id).detail),
    outcome: () => data.outcome,
    context: (id) => sawView(windows, roundOf(id)),
    ways: (id) => read(viewsOf(id).ways),
    hooks: (id) => read(viewsOf(id).hooks),
    raw: (id) =>
      read<RawRecord<number>[]>(viewsOf(id).raw).map(({ text, ...rest }) => ({
        ...rest,
        text: typeof text === "string" ? text : textAt(pool, text),
      })),
    turn: (id) => read(turns.get(id)),
    changes(id, about) {
      const { previous, cacheMiss } = viewsOf(id);
      const [round, base] = [roundOf(id), find(about) ?? find(previous)];
      return {
        ...compareWindows(windows, round, base),
        cacheMiss: base?.id === previous ? cacheMiss : undefined,
        tokensPerChar: tokenScale(windows, round).tokensPerChar,
      };
    },
    candidates(id, call = "") {
      const { pieces, missing, isWhole } = requestOf(id);
      const deed = new Map(read<[string, Deed][]>(viewsOf(id).deeds)).get(call);
      return { ...findCandidates(pieces, deed ?? { text: "" }), missing: isWhole ? undefined : missing };
    },
  };
  return async (view, id, about) => answers[view](id, about);
}
