// Ctrl-K. Evidence is read only for as many results as are shown, and for one more, to say that there are more.

import { sql } from "drizzle-orm";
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
import { searchableTexts, type TextKind } from "../../core/analysis/why/searchable";
import { projectOf } from "../../core/model/projects";
import type { Session, Turn } from "../../core/model/session";
import { compareText } from "../../core/util/collections";
import { remembered } from "../../core/util/memo";
import { foldCase } from "../../core/views/session-filter";
import { factLoader } from "../evidence/facts";
import { sessions } from "../schema";
import { type CandidateUse, candidateUses, type SessionUses } from "../search/candidates";
import { loadSession, loadSummary } from "../sessions";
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
  /** By session, the latest first. */
  private readonly uses: Map<string, SessionUses>;
  private readonly holding = new Map<number, boolean>();

  constructor(
    private readonly store: Store,
    private readonly query: Query,
  ) {
    this.load = factLoader(store);
    this.uses = new Map(candidateUses(store, query).map((own) => [own.id, own]));
  }

  /** The ids of the sessions that have it, those that asked for it first. */
  *sessions(): Generator<{ id: string; isAsked: boolean }> {
    const named = this.store
      .select({ id: sessions.id, endedAt: sessions.endedAt })
      .from(sessions)
      .where(sql`instr(${sessions.searched}, ${foldCase(this.query.text)})`)
      .all();
    const namedIds = new Set(named.map(({ id }) => id));
    const all = [...this.uses.values(), ...named.filter(({ id }) => !this.uses.has(id))].sort(
      (a, b) => b.endedAt - a.endedAt || compareText(a.id, b.id),
    );
    const hasTitle = (id: string): boolean =>
      namedIds.has(id) && this.query.isIn(loadSummary(this.store, id)?.title ?? "");
    const has = (id: string, kind: TextKind): boolean => this.usesOf(id, kind).some((use) => this.holds(use));
    const rest: string[] = [];
    for (const { id } of all)
      if (hasTitle(id) || has(id, "prompt")) yield { id, isAsked: true };
      else rest.push(id);
    for (const id of rest) if (has(id, "call") || has(id, "answer")) yield { id, isAsked: false };
  }

  *hits(session: Session): Generator<SearchHit> {
    const told = new Set<string>();
    const opensWithIt = ({ ref }: Turn): boolean => !ref || this.textOf({ kind: "prompt", ref }) !== undefined;
    for (const kind of KINDS)
      for (const use of this.usesOf(session.id, kind)) {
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
    for (const session of this.uses.keys())
      for (const { text: id, ref } of this.usesOf(session, "file")) {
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

  private usesOf(session: string, kind: TextKind): CandidateUse[] {
    return this.uses.get(session)?.of(kind) ?? [];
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
  const found = take(limit + 1, search.sessions());
  const described = ({ id }: { id: string }): FoundSession[] => {
    const session = loadSession(store, id);
    if (!session) return [];
    const { title, startedAt } = session;
    const room = unfolded.includes(id) ? Infinity : HITS_PER_SESSION;
    const hits = take(room + 1, search.hits(session));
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
