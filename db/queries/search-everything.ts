// Ctrl-K. Evidence is read only for as many results as are shown, and for one more, to say that there are more.

import { desc, sql } from "drizzle-orm";
import { excerptOf, type Query } from "../../core/analysis/why/query";
import {
  type FoundLine,
  type FoundSession,
  SEARCH_PAGE,
  type SearchHit,
  type SearchReach,
  type SearchResults,
  stepsOf,
} from "../../core/analysis/why/search";
import { searchableTexts } from "../../core/analysis/why/searchable";
import { projectOf } from "../../core/model/projects";
import type { Session, Turn } from "../../core/model/vocabulary";
import { groupBy } from "../../core/util/collections";
import { remembered } from "../../core/util/memo";
import { foldCase } from "../../core/views/session-filter";
import { factLoader } from "../evidence/facts";
import { sessions } from "../schema";
import { type CandidateUse, candidateUses } from "../search/candidates";
import { loadSession } from "../sessions";
import type { Store } from "../store/connection";

const HITS_PER_SESSION = 3;
const KINDS: SearchHit["kind"][] = ["prompt", "call", "answer"];

function take<Item>(count: number, items: Iterable<Item>): Item[] {
  const taken: Item[] = [];
  for (const item of items) if (taken.push(item) >= count) break;
  return taken;
}

class Search {
  private readonly load: ReturnType<typeof factLoader>;
  private readonly holding = new Map<number, boolean>();

  constructor(
    private readonly store: Store,
    private readonly query: Query,
  ) {
    this.load = factLoader(store);
  }

  /** The ids of the sessions that have it, those that asked for it first. */
  *sessions(uses: Map<string, CandidateUse[]>): Generator<{ id: string; isAsked: boolean }> {
    const title = sql<
      string | null
    >`iif(instr(${sessions.searched}, ${foldCase(this.query.text)}), ${sessions.summary} ->> 'title', null)`;
    const all = this.store
      .select({ id: sessions.id, title })
      .from(sessions)
      .orderBy(desc(sessions.endedAt), sessions.id)
      .all();
    const has = (id: string, isPrompt: boolean): boolean =>
      (uses.get(id) ?? []).some((use) => (use.kind === "prompt") === isPrompt && this.holds(use));
    const rest: string[] = [];
    for (const { id, title } of all)
      if ((title && this.query.isIn(title)) || has(id, true)) yield { id, isAsked: true };
      else rest.push(id);
    for (const id of rest) if (has(id, false)) yield { id, isAsked: false };
  }

  *hits(session: Session, uses: CandidateUse[]): Generator<SearchHit> {
    const told = new Set<string>();
    const opensWithIt = ({ ref }: Turn): boolean => !ref || this.textOf({ kind: "prompt", ref }) !== undefined;
    for (const kind of KINDS)
      for (const use of uses.filter((own) => own.kind === kind)) {
        const [fact, text = ""] = [this.load(use.ref), this.textOf(use)];
        const [match] = this.query.matches(text);
        if (!fact || !match) continue;
        const steps = stepsOf(fact, session, opensWithIt);
        for (const step of steps.length > 0 ? steps : [undefined]) {
          const hit = { kind, tool: fact.type === "call" ? fact.tool : undefined, step, ...excerptOf(text, match) };
          // Several channels record the same.
          const key = JSON.stringify([kind, step, hit.excerpt]);
          if (!told.has(key)) yield hit;
          told.add(key);
        }
      }
  }

  /** One line for each file, however many versions and sessions it had. */
  *lines(): Generator<FoundLine> {
    const [read, told] = [new Set<number>(), new Set<string>()];
    for (const { text: id, session, ref } of candidateUses(this.store, this.query, ["file"])) {
      const fact = read.has(id) ? undefined : this.load(ref);
      read.add(id);
      for (const { path, text = "" } of (fact?.type === "snapshot" && fact.content) || []) {
        const [match] = told.has(path) ? [] : this.query.matches(text);
        if (!match) continue;
        told.add(path);
        yield { path, session, line: text.slice(0, match[0]).split("\n").length, ...excerptOf(text, match) };
      }
    }
  }

  private holds(use: CandidateUse): boolean {
    return remembered(this.holding, use.text, () => this.textOf(use) !== undefined);
  }

  private textOf({ kind, ref }: Pick<CandidateUse, "kind" | "ref">): string | undefined {
    const fact = this.load(ref);
    return fact && searchableTexts(fact).find((own) => own.kind === kind && this.query.isIn(own.text))?.text;
  }
}

/** Titles, prompts, instructions, calls and answers. */
export function searchEverything(
  store: Store,
  query: Query,
  { limit, unfolded }: SearchReach = { limit: SEARCH_PAGE, unfolded: [] },
): SearchResults {
  const search = new Search(store, query);
  const uses = groupBy(candidateUses(store, query, KINDS), ({ session }) => session);
  const found = take(limit + 1, search.sessions(uses));
  const described = ({ id }: { id: string }): FoundSession[] => {
    const session = loadSession(store, id);
    if (!session) return [];
    const { title, startedAt } = session;
    const room = unfolded.includes(id) ? Infinity : HITS_PER_SESSION;
    const hits = take(room + 1, search.hits(session, uses.get(id) ?? []));
    const about = { session: id, title, project: projectOf(session), startedAt, inTitle: query.matches(title)[0] };
    return [{ ...about, hits: hits.slice(0, room), hasMore: hits.length > room }];
  };
  const shown = found.slice(0, limit);
  const lines = take(limit + 1, search.lines());
  return {
    asked: shown.filter(({ isAsked }) => isAsked).flatMap(described),
    instructions: lines.slice(0, limit),
    others: shown.filter(({ isAsked }) => !isAsked).flatMap(described),
    hasMoreSessions: found.length > limit,
    hasMoreInstructions: lines.length > limit,
  };
}
