import { z } from "zod";
import { FIDELITY_NOTES, pieceTitle } from "../../../../core/model/context";
import { SOURCE_KINDS } from "../../../../core/model/sources";
import { roundLabels } from "../../../../core/model/timeline";
import { gistOf, type Passage, passagesOf } from "../../../../core/session/context/passages";
import { groupBy, sum } from "../../../../core/util/collections";
import { formatTokens, plural } from "../../../../core/util/format";
import { preview } from "../../../../core/util/text";
import { defineTool, ROUND, SESSION } from "./tool";

/** The outline of a long session takes several pages. This says on the first what they hold. */
function sizesBySource(passages: Passage[]): string {
  const sizes = [...groupBy(passages, ({ source }) => source.kind)]
    .map(([kind, own]) => ({ kind, size: sum(own, ({ text }) => text.length) }))
    .sort((a, b) => b.size - a.size);
  return `By source, in chars: ${sizes.map(({ kind, size }) => `${kind} ${formatTokens(size)}`).join(", ")}`;
}

export const context = defineTool({
  name: "context",
  title: "See a round's context",
  description:
    "Outlines what the model was sent in one round, passage by passage, each with its source and size. Use it to check whether a file was in the window, or what fills it. Give passage or source to read the text itself.",
  input: z.object({
    round: ROUND.describe("Its number in the replay, or its id. Default: the session's last"),
    session: SESSION,
    passage: z.number().int().positive().optional().describe("Read this passage of the outline in full"),
    source: z.enum(SOURCE_KINDS).optional().describe("Read all passages from this kind of source in full"),
  }),
  answer({ round: name, session: prefix, passage: wanted, source }, scope) {
    const { contexts, round } = scope.round(name, prefix);
    const { session } = contexts;
    const seen = contexts.of(round);
    const passages = passagesOf(seen.pieces);
    if (wanted && wanted > passages.length)
      throw new Error(`That round has ${plural(passages.length, "passage")}. Leave out passage for their outline.`);
    const isOutline = !wanted && !source;
    const lines = passages.flatMap((passage, index) => {
      const title = `${index + 1}. ${preview(pieceTitle(passage, session.project), 300)}`;
      if (isOutline) return `${title} (${formatTokens(passage.text.length)} chars): ${preview(gistOf(passage), 80)}`;
      const isWanted = wanted ? wanted === index + 1 : source === passage.source.kind;
      return isWanted ? ["", `── ${title}`, passage.text.trimEnd()] : [];
    });
    return {
      lines: [
        `Round ${roundLabels(session).get(round.id) || "on the side"} (${round.id}) of session ${session.id}.`,
        `${seen.fidelity}: ${seen.missing ?? FIDELITY_NOTES[seen.fidelity]}`,
        ...(isOutline && passages.length > 0 ? [sizesBySource(passages)] : []),
        ...(lines.length > 0 ? lines : [source ? "No passage is from that source." : "No passage is on record."]),
      ],
      hint: isOutline ? "To read one, call again with this session, this round and its number as passage." : undefined,
    };
  },
});
