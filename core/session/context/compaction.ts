// What became of each standing instruction when the conversation was summarised.

import { isStanding } from "../../model/sources";
import { groupBy } from "../../util/collections";
import { type Passage, pieceKey, substanceOf } from "./passages";

export interface Fate {
  passage: Passage;
  fate: "survived" | "sent_again" | "replaced" | "lost";
}

export interface Headings {
  provenance?: { withoutHeading(text: string): string };
}

const plain = (text: string): string => text.replace(/\s+/g, " ").trim();

/** The texts of each message, and with them those of the message before, which say where in the history it stands. */
function places(passages: Passage[]): Map<Passage, string> {
  const messages = groupBy(passages, ({ message }) => message);
  const lastResponse = new Map<number, string>();
  let response = "";
  for (const [index, own] of messages) {
    if (own[0]?.source.kind === "model") response = own.map(pieceKey).join();
    lastResponse.set(index, response);
  }
  const place = (passage: Passage): string => {
    if (passage.message === undefined) return pieceKey(passage);
    const follows = lastResponse.get(passage.message);
    return follows ? `${follows}\0${messages.get(passage.message)?.map(pieceKey).join()}` : "";
  };
  return new Map(passages.filter(({ source }) => isStanding(source.kind)).map((passage) => [passage, place(passage)]));
}

export function fatesAtCompaction(before: Passage[], after: Passage[], { provenance }: Headings): Fate[] {
  const substanceIn = (passage: Passage): string =>
    plain(
      passage.source.kind === "hook" && provenance
        ? provenance.withoutHeading(substanceOf(passage))
        : substanceOf(passage),
    );
  const [oldPlaces, newPlaces] = [places(before), places(after)];
  const kept = new Set([...newPlaces.values()].filter(Boolean));
  const summary = plain(
    after
      .filter(({ source }) => source.kind === "summary")
      .map(({ text }) => text)
      .join(" "),
  );
  const present = [...newPlaces.keys()].map((passage) => ({ substance: substanceIn(passage), passage }));
  const own = [...oldPlaces.keys()].filter(
    ({ part, source }) => source.kind !== "harness" && (part === "messages" || source.path),
  );
  return [...groupBy(own, substanceIn)].flatMap(([substance, copies]): Fate[] => {
    const [passage] = copies;
    if (!passage) return [];
    if (copies.some((copy) => kept.has(oldPlaces.get(copy) ?? ""))) return [{ passage, fate: "survived" }];
    const isFileAgain = ({ source }: Passage): boolean =>
      source.kind !== "hook" && source.path !== undefined && source.path === passage.source.path;
    if (present.some((other) => other.substance.includes(substance))) return [{ passage, fate: "sent_again" }];
    if (present.some((other) => isFileAgain(other.passage))) return [{ passage, fate: "replaced" }];
    return [{ passage, fate: summary.includes(substance) ? "survived" : "lost" }];
  });
}
