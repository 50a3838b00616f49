// From a question about a round to the requests that answer it, and what they will cost. Throws where it cannot be asked.

import type { ExchangeMeta } from "../../model/evidence";
import type { Pricing } from "../../model/pricing";
import type { Round } from "../../model/rounds";
import { isStanding } from "../../model/sources";
import { anthropicMessages } from "../../protocols/wire/anthropic-messages";
import { requestPieces } from "../../protocols/wire/pieces";
import type { SessionContexts } from "../../session/context/session-contexts";
import { groupBy } from "../../util/collections";
import { plural, relativeTo } from "../../util/format";
import { type JsonObject, list, text } from "../../util/json";
import { withSlashes } from "../../util/recorded-paths";
import { preview } from "../../util/text";
import { parseQuery, Query } from "../why/query";
import { limitOutput, settleThinking, withoutSideEffects } from "./control";
import { ceilingOf, estimate } from "./cost";
import { linesOf, type Passage, type PlacedLine, shownLine, withoutPassages } from "./lines";
import { isMatch, parseExpectation } from "./matching";
import { recordedContent } from "./occurrence";
import { type Request, requestOfRound } from "./request";
import { searchSize } from "./search";
import { slotsOf } from "./slots";
import { couldShowDrop } from "./statistics";
import type { Plan, Question } from "./vocabulary";

export interface Design {
  question: Question;
  session: string;
  request: Request;
  expectation: RegExp;
  /** What to leave out, or else the circles of a search. */
  passages: Passage[];
  circles: Passage[][];
  bodyWithout(passages: Passage[]): JsonObject;
  /** The most that one call can cost. Known only under a budget, which limits the output. */
  ceiling: number;
  pricing?: Pricing;
  maxSamples: number;
  plan: Omit<Plan, "upstream">;
}

/** Under a budget a response may be this many times as long as the recorded one, and never has less room than this. */
const OUTPUT_ROOM = { factor: 4, least: 2048 };
/** A search in noise, or for several lines, takes more than one for a clear cause. */
const SEARCH_ROOM = 4;

/** The client's tags stay, so that what remains is framed as it was. */
const isTag = ({ text }: PlacedLine): boolean => /^<\/?[\w -]+>$/.test(text);

/** Every line that a match touches. The text is found as `reins why` finds it. */
function passagesWithText(body: JsonObject, lines: PlacedLine[], given: string): Passage[] {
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
function passagesFromSource(lines: PlacedLine[], given: string, project: string | null): Passage[] {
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
function suspectsOf(lines: PlacedLine[]): Passage[][] {
  const standing = lines.filter(
    (line) => (isStanding(line.source.kind) || line.source.kind === "unknown") && !isTag(line),
  );
  const all = [
    ...groupBy(standing, ({ source, label, text }) => JSON.stringify([source, label, text])).values(),
  ].reverse();
  const own = all.filter(([line]) => line?.source.path || /^(hook|instructions|memory)$/.test(line?.source.kind ?? ""));
  return [own.length < all.length ? own : [], all].filter((circle) => circle.length > 0);
}

export function designExperiment(
  question: Question,
  contexts: SessionContexts,
  round: Round,
  meta: ExchangeMeta | undefined,
): Design {
  const { samples, maxUsd, replace } = question;
  const { project } = contexts.session;
  const expectation = parseExpectation(question.expect);
  if ("problem" in expectation) throw new Error(expectation.problem);
  const request = requestOfRound(contexts, round, meta);
  const { body, notes } = withoutSideEffects(request);
  const model = text(body.model) ?? round.model ?? "the model";

  const lines = linesOf(body, contexts.of(round).pieces);
  const passages = [
    ...question.without.flatMap((given) => passagesWithText(body, lines, given)),
    ...question.withoutSource.flatMap((given) => passagesFromSource(lines, given, project)),
  ];
  const circles = passages.length > 0 ? [] : suspectsOf(lines);
  const touched = (circles.at(-1) ?? passages).flat();
  if (touched.length === 0) throw new Error("This request has no instructions to search. Name a text to leave out.");
  // The tools stand before every message.
  const hasAllTools = list(body.tools).length === list(request.body.tools).length;
  const firstChanged = touched.reduce((first, { message = 0 }) => Math.min(first, message), hasAllTools ? Infinity : 0);
  notes.push(...settleThinking(structuredClone(body), firstChanged));

  const room = Math.max(OUTPUT_ROOM.least, OUTPUT_ROOM.factor * (round.usage?.output ?? 0));
  const outputLimit = maxUsd === undefined ? 0 : limitOutput(body, request, room);
  const bodyWithout = (removed: Passage[]): JsonObject => {
    const changed = withoutPassages(body, removed, replace);
    settleThinking(changed, firstChanged);
    return changed;
  };

  const size = circles.length > 0 ? searchSize(circles, samples) : { arms: 2, calls: 2 * samples };
  const maxSamples = size.calls * (circles.length > 0 ? SEARCH_ROOM : 1);
  const { pricing } = round;
  const load = { model, pricing, body, usage: round.usage, added: (replace ?? "").repeat(passages.length) };
  const { cost, sentence } = estimate(load, size, request.protocol !== anthropicMessages);
  if (!cost && maxUsd !== undefined)
    throw new Error(`Reins knows no price for ${model}, so it cannot keep to a budget. Limit the samples instead.`);
  const calls =
    circles.length > 0
      ? `A search of ${plural(circles.at(-1)?.length ?? 0, "line")} takes about ${size.calls} calls (at most ${maxSamples})`
      : plural(size.calls, "call");
  const limit = maxUsd === undefined ? "" : ` It stops before it could pass $${maxUsd}.`;

  const left = requestPieces(request.protocol.asMessages(bodyWithout(passages)), contexts.harness).filter(
    ({ action }) => action,
  );
  for (const given of question.without)
    if (left.some((piece) => new Query(given).isIn(piece.text)))
      notes.push(`“${preview(given, 60)}” also stands in an earlier call by the model, which is left as it was.`);
  if (isMatch(expectation, recordedContent(contexts, round)) === false)
    notes.push("The recorded response does not match the expression.");
  if (!couldShowDrop({ hits: samples, samples }, samples))
    notes.push(`With ${plural(samples, "sample")} in each arm, no result can pass the test.`);
  return {
    question: { ...question, round: round.id },
    session: contexts.session.id,
    request,
    expectation,
    passages,
    circles,
    bodyWithout,
    pricing,
    ceiling: ceilingOf(load, outputLimit),
    maxSamples,
    plan: {
      project,
      model,
      lines: [...new Set(passages.flat())].map(shownLine),
      calls: size.calls,
      cost,
      estimate: `${calls} to ${model}, ${sentence}${limit}`,
      notes,
    },
  };
}
