// Which lines of a request a question is about.

import { isStanding } from "../../model/vocabulary";
import { groupBy } from "../../util/collections";
import { relativeTo } from "../../util/format";
import type { JsonObject } from "../../util/json";
import { withSlashes } from "../../util/recorded-paths";
import { preview } from "../../util/text";
import { parseQuery } from "../why/query";
import type { Passage, PlacedLine } from "./lines";
import { slotsOf } from "./slots";

/** The client's tags stay, so that what remains is framed as it was. */
const isTag = ({ text }: PlacedLine): boolean => /^<\/?[\w -]+>$/.test(text);

/** Every line that a match touches. The text is found as `reins why` finds it. */
export function passagesWithText(body: JsonObject, lines: PlacedLine[], given: string): Passage[] {
  const query = parseQuery(given);
  if ("problem" in query) throw new Error(query.problem);
  const bySlot = groupBy(lines, ({ slot }) => slot);
  const passages = slotsOf(body).flatMap(({ text }, slot) =>
    query
      .matches(text)
      .map(([from, to]) => (bySlot.get(slot) ?? []).filter(({ start, end }) => start < to && end > from)),
  );
  if (passages.length > 0) return passages;
  throw new Error(
    `No line that can be left out of this request holds “${preview(given, 60)}”. reins why shows where it stands, or why it was not sent.`,
  );
}

/** `given` is a whole path, one within the project, the end of one, or a hook's command. */
export function passagesFromSource(lines: PlacedLine[], given: string, project: string | null): Passage[] {
  const wanted = withSlashes(given).replace(/^(\.|~)\//, "");
  const paths = [...new Set(lines.flatMap(({ source }) => source.path ?? []))];
  const shown = (path: string): string => withSlashes(relativeTo(project, path));
  const exact = given.startsWith("~") ? [] : paths.filter((path) => [withSlashes(path), shown(path)].includes(wanted));
  const found = exact.length > 0 ? exact : paths.filter((path) => shown(path).endsWith(`/${wanted}`));
  if (found.length > 1) throw new Error(`"${given}" could mean ${found.map(shown).join(", or ")}.`);
  const own = lines.filter((line) => {
    const { path, hook } = line.source;
    return ((path !== undefined && path === found[0]) || hook === given) && !isTag(line);
  });
  if (own.length > 0) return [...groupBy(own, ({ group }) => group).values()];
  const known = paths.length > 0 ? ` It has text from ${preview(paths.map(shown).join(", "), 600)}.` : "";
  throw new Error(`Nothing in this request came from "${given}".${known}`);
}

/**
 * What a search tries: first the lines of the user's own files and hooks, then all instructions. The copies of one line
 * go together. The last lines come first, so that most arms share the start of the request, which is cached.
 */
export function suspectsOf(lines: PlacedLine[]): Passage[][] {
  const standing = lines.filter(
    (line) => (isStanding(line.source.kind) || line.source.kind === "unknown") && !isTag(line),
  );
  const all = [
    ...groupBy(standing, ({ source, label, text }) => JSON.stringify([source, label, text])).values(),
  ].reverse();
  const own = all.filter(([line]) => line?.source.path || /^(hook|instructions|memory)$/.test(line?.source.kind ?? ""));
  return [own.length < all.length ? own : [], all].filter((circle) => circle.length > 0);
}
