import { setFlagsFromString } from "node:v8";
import type { Why } from "../../core/analysis/why";
import { alikeHits, reachOf, unsentSections } from "../../core/analysis/why/answer";
import type { Hit } from "../../core/analysis/why/hits";
import { type Excerpt, parseQuery, type Query } from "../../core/analysis/why/query";
import { basisOf, isStanding, placeOf, SOURCE_NAMES } from "../../core/model/sources";
import { plural, shortId } from "../../core/util/format";
import { preview } from "../../core/util/text";
import { askWhy, mostRounds } from "../../db/queries/search";
import type { Store } from "../../db/store/connection";
import { onlySession, openCaughtUp } from "../input/reading";
import { harmless, type JsonOption, paint, print, printJson, tell, UsageError } from "../output/terminal";

const LATEST_SESSIONS = 10;
const MAX_ECHOES = 10;
const LONG_SESSION_ROUNDS = 10_000;

function excerptLine({ excerpt, match: [start, end] }: Excerpt): string {
  return `    ${harmless(excerpt.slice(0, start))}${paint("yellow", harmless(excerpt.slice(start, end)))}${harmless(excerpt.slice(end))}`;
}

export function whyLines(found: Why, showsAll: boolean): string[] {
  const { answer, hits, notSent, sessions } = found;
  const projectOf = (id: string): string | null => sessions.find((session) => session.id === id)?.project ?? null;
  const entry = (name: (string | undefined)[], note: string, excerpt: Excerpt): string[] => [
    `  ${harmless(preview(name.filter(Boolean).join(" · ")))}  ${paint("dim", harmless(note))}`,
    excerptLine(excerpt),
  ];
  const hitLines = (hit: Hit, others: string[] = []): string[] => {
    const more = `; also in ${showsAll ? others.map(shortId).join(", ") : plural(others.length, "other session")}`;
    const basis = hit.certainty === "inferred" ? `, ${basisOf(hit)}` : "";
    return entry(
      [SOURCE_NAMES[hit.source.kind], placeOf(hit.source, projectOf(hit.session)) ?? hit.label, hit.reason],
      `session ${shortId(hit.session)}, ${reachOf(hit)}${basis}${others.length > 0 ? more : ""}`,
      hit,
    );
  };
  const standing = alikeHits(
    hits.filter(({ source }) => isStanding(source.kind)),
    found,
  );
  const section = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", paint("bold", title), ...lines] : [];
  const echoes = hits.filter(({ source }) => !isStanding(source.kind));
  const hidden = showsAll ? 0 : Math.max(0, echoes.length - MAX_ECHOES);
  return [
    harmless(answer),
    ...section(
      "Standing instructions",
      standing.flatMap(({ hit, others }) => hitLines(hit, others)),
    ),
    ...unsentSections(notSent).flatMap(([title, entries]) =>
      section(
        title,
        entries.flatMap((own) => [
          ...entry([placeOf(own, projectOf(own.session))], `session ${shortId(own.session)}`, own),
          `    ${harmless(own.reason)}`,
        ]),
      ),
    ),
    ...section("In the conversation", [
      ...echoes.slice(0, echoes.length - hidden).flatMap((hit) => hitLines(hit)),
      ...(hidden > 0 ? [`  … and ${plural(hidden, "more hit")}. Use --all.`] : []),
    ]),
  ];
}

type WhyOptions = JsonOption & { all?: boolean; session?: string };

export async function why(words: string[], options: WhyOptions): Promise<void> {
  const query = parseQuery(words.join(" "));
  if ("problem" in query) throw new UsageError(query.problem);
  printWhy(await openCaughtUp({ search: options.session === undefined }), query, options);
}

export function printWhy(store: Store, query: Query, { json, all = false, session: prefix }: WhyOptions): void {
  const session = prefix === undefined ? undefined : onlySession(store, prefix);
  // V8 would let the heap grow to four times the session's size, with texts that have been searched.
  if (mostRounds(store) > LONG_SESSION_ROUNDS) setFlagsFromString("--heap-growing-percent=20");
  const found = askWhy(store, query, { session, limit: json || all ? Number.POSITIVE_INFINITY : LATEST_SESSIONS });
  if (json) return printJson(found);
  print(whyLines(found, all));
  if (found.hasMore) tell(`These are the latest ${LATEST_SESSIONS} sessions that have it. Use --all for the rest.`);
}
