// The instruction files that a session's requests held.

import type { Contexts } from "../../model/interfaces/contexts";
import type { Round } from "../../model/rounds";
import type { InstructionWindow } from "../../model/rules";
import { groupBy, splitWhere } from "../../util/collections";
import { digestOfFile } from "../../util/digest";
import { remembered } from "../../util/memo";
import { withSlashes } from "../../util/recorded-paths";
import { maskFile } from "../../util/secrets/files";
import { estimateTokens } from "../../util/text";
import { lessonPath } from "../lessons/calls";

type Files = Pick<InstructionWindow, "files" | "tokens">;

/** An instruction file's name in a window. */
export function instructionName({ session, setting }: Contexts, path: string): string {
  const real = setting.files.find((file) => file.path === path)?.realPath ?? path;
  return lessonPath(session, real) ?? lessonPath(session, path) ?? withSlashes(path);
}

function unmaskedIn(contexts: Contexts, round: Round): Map<string, string> {
  const byPath = groupBy(contexts.of(round).pieces, ({ source }) =>
    source.kind === "instructions" ? source.path : undefined,
  );
  const named = [...byPath].map(([path, pieces]): [string, string] => {
    const texts = pieces.flatMap(({ group, text }) => (group === pieces.at(-1)?.group ? text : []));
    return [instructionName(contexts, path), texts.join("")];
  });
  return new Map(named);
}

/** By name, the text of each instruction file that the round's request holds. */
export function instructionsIn(contexts: Contexts, round: Round): Map<string, string> {
  return new Map([...unmaskedIn(contexts, round)].map(([name, text]) => [name, maskFile(text)]));
}

/** Of these rounds, the runs in which each request only adds to the one before. */
function runsAmong(contexts: Contexts, rounds: Round[]): Round[][] {
  const wanted = new Set(rounds);
  return [...new Set(rounds.map(({ thread }) => thread))]
    .flatMap((thread) =>
      splitWhere(
        contexts.lane(thread),
        (before, next) =>
          !next.history?.extends || next.instructionsAt !== before.instructionsAt || next.fidelity !== before.fidelity,
      ),
    )
    .map((run) => run.filter((round) => wanted.has(round)));
}

/**
 * The files of each of these rounds of the agent loop. Rebuilding a request takes as long as the conversation is. But
 * where both ends of a run have the same instructions, so have all the rounds between them.
 */
export function instructionsOfRounds(contexts: Contexts, rounds: Round[]): Map<Round, Files> {
  const found = new Map<Round, Files>();
  const [marks, digests] = [new Map<Round, string>(), new Map<string, string>()];
  const digestOf = (text: string): string => remembered(digests, text, () => digestOfFile(maskFile(text)));
  const markOf = (round: Round): string =>
    remembered(marks, round, () => {
      const texts = [...unmaskedIn(contexts, round)];
      const files = Object.fromEntries(texts.map(([name, text]) => [name, digestOf(text)]));
      const tokens = Object.fromEntries(texts.map(([name, text]) => [name, estimateTokens(text)]));
      found.set(round, { files, tokens });
      // A file may have been changed, and changed back.
      const copies = contexts.of(round).pieces.filter(({ source }) => source.kind === "instructions");
      return JSON.stringify([files, copies.length]);
    });
  const settle = (run: Round[]): void => {
    const [first, last, middle] = [run[0], run.at(-1), run.length >> 1];
    if (!first || !last) return;
    if (markOf(first) === markOf(last))
      for (const round of run) found.set(round, found.get(first) ?? { files: {}, tokens: {} });
    else if (run.length > 2) for (const half of [run.slice(0, middle + 1), run.slice(middle)]) settle(half);
  };
  for (const run of runsAmong(contexts, rounds)) settle(run);
  return found;
}
