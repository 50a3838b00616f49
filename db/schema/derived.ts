// The tables that are made from the evidence, and thrown away whenever the readers change.

import { sql } from "drizzle-orm";
import { blob, index, integer, primaryKey, real, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { TextKind } from "../../core/analysis/why/searchable";
import type { Alert } from "../../core/model/alerts";
import type { Pricing } from "../../core/model/pricing";
import type { SessionEvents } from "../../core/model/rules";
import type { Summary, Thread, Turn } from "../../core/model/session";
import type { SessionHealth } from "../../core/model/session-use";
import type { Usage } from "../../core/model/usage";
import type { Write } from "../../core/model/writes";
import type { Ruling } from "../../core/session/deciders/rulings";
import type { Find } from "../../core/util/secrets/vocabulary";
import type { Denial } from "../../core/views/start-page/attention";
import { packedJson } from "./packed-json";
import { packedRound } from "./packed-round";

export const counters = sqliteTable("counters", {
  name: text()
    .$type<
      | "derivation"
      | "read_up_to"
      | "indexed_up_to"
      | "revision"
      | "limits"
      | "config"
      | "erasures"
      | "unscrubbed_since"
      | "backlog_top"
      | "backlog_total"
      | "backlog_done"
      | "logs_left"
    >()
    .primaryKey(),
  value: integer().notNull(),
});

/** `name` is what the evidence calls their session, and `session` is where the ties lead from that. */
export const facts = sqliteTable(
  "facts",
  {
    name: text().notNull(),
    session: text().notNull(),
    evidence: integer().notNull(),
    deflated: blob({ mode: "buffer" }).notNull(),
    /** Of a transcript: how many facts each of its lines gave, whatever their session. */
    perLine: text("per_line", { mode: "json" }).$type<number[]>(),
  },
  (table) => [
    primaryKey({ columns: [table.name, table.evidence] }),
    index("facts_by_session").on(table.session, table.evidence),
    index("facts_by_evidence").on(table.evidence),
  ],
);

export const ties = sqliteTable(
  "ties",
  { name: text().notNull(), to: text().notNull(), strength: integer().notNull() },
  (table) => [primaryKey({ columns: [table.name, table.to, table.strength] }), index("ties_by_target").on(table.to)],
);

/** What each export holds of a trace. `name` leads to its session through `facts`. */
export const traces = sqliteTable(
  "traces",
  {
    trace: text().notNull(),
    evidence: integer().notNull(),
    name: text(),
    title: text().notNull(),
    service: text().notNull(),
    startedAt: integer("started_at").notNull(),
    endedAt: integer("ended_at").notNull(),
    spans: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.trace, table.evidence] }), index("traces_by_evidence").on(table.evidence)],
);

/** The evidence that waits its turn, under the sessions that it is of, and when those ended. */
export const backlog = sqliteTable(
  "backlog",
  {
    evidence: integer().notNull(),
    /** Until it is listed, the path of its log. */
    session: text().notNull(),
    at: integer().notNull(),
    toList: integer("to_list", { mode: "boolean" }).notNull().default(false),
    /** Nobody has taken it on. */
    isFree: integer("is_free", { mode: "boolean" }).notNull().default(true),
    /** It stays until its session is assembled. */
    isRead: integer("is_read", { mode: "boolean" }).notNull().default(false),
  },
  (table) => [
    primaryKey({ columns: [table.evidence, table.session] }),
    index("backlog_by_session").on(table.session, table.evidence),
    index("backlog_by_time").on(table.at),
    index("backlog_in_order").on(table.isFree, table.toList, table.at),
  ],
);

/** Sessions with facts that they were not yet assembled from. */
export const stale = sqliteTable("stale", {
  session: text().primaryKey(),
  /** The last such evidence. */
  evidence: integer().notNull(),
});

export const problems = sqliteTable(
  "problems",
  { id: integer().primaryKey(), evidence: integer().notNull(), message: text().notNull() },
  (table) => [index("problems_by_evidence").on(table.evidence)],
);

export const sessions = sqliteTable(
  "sessions",
  {
    id: text().primaryKey(),
    endedAt: integer("ended_at").notNull(),
    revision: integer().notNull(),
    summary: text({ mode: "json" }).$type<Summary>().notNull(),
    threads: text({ mode: "json" }).$type<Thread[]>().notNull(),
    // The rest repeat the summary, to filter and add up by.
    /** Its repository, else its working folder. */
    project: text(),
    harness: text().notNull().default(""),
    startedAt: integer("started_at").notNull().default(0),
    searched: text().notNull().default(""),
    hasWork: integer("has_work", { mode: "boolean" }).notNull().default(true),
    roundCount: integer("round_count").notNull().default(0),
    tokens: integer().notNull().default(0),
    cost: real(),
    unpriced: integer().notNull().default(0),
    undercounted: integer().notNull().default(0),
    estimated: integer().notNull().default(0),
    branch: text(),
    files: integer().notNull().default(0),
    /** The names of `NOTABLE` that hold, each between spaces. */
    notable: text().notNull().default(""),
  },
  (table) => [
    index("sessions_by_end").on(table.endedAt),
    index("sessions_by_revision").on(table.revision),
    index("sessions_with_gaps").on(table.endedAt).where(sql`summary -> 'gaps' is not null`),
    index("sessions_by_branch").on(table.branch, table.project, table.endedAt).where(sql`branch is not null`),
    index("sessions_listed").on(
      table.project,
      table.harness,
      table.endedAt,
      table.startedAt,
      table.hasWork,
      table.roundCount,
      table.tokens,
      table.cost,
      table.unpriced,
      table.undercounted,
      table.estimated,
      table.branch,
      table.files,
      table.notable,
      table.searched,
      table.id,
    ),
  ],
);

export const turns = sqliteTable(
  "turns",
  { session: text().notNull(), position: integer().notNull(), turn: text({ mode: "json" }).$type<Turn>().notNull() },
  (table) => [primaryKey({ columns: [table.session, table.position] })],
);

export const rounds = sqliteTable(
  "rounds",
  {
    session: text().notNull(),
    id: text().notNull(),
    position: integer().notNull(),
    revision: integer().notNull(),
    /** How strong this session's claim to have made the request is; a fork holds copies. */
    claim: integer().notNull(),
    /** Retries included. */
    usage: text({ mode: "json" }).$type<Usage>().notNull(),
    cost: real(),
    undercounted: integer({ mode: "boolean" }).notNull().default(false),
    estimated: integer({ mode: "boolean" }).notNull().default(false),
    /** This and `round` are empty while its session is only listed. */
    digest: text().notNull(),
    round: packedRound().notNull(),
    startedAt: integer("started_at").notNull().default(0),
    /** Null where there are none. */
    denials: text({ mode: "json" }).$type<Denial[]>(),
  },
  (table) => [
    primaryKey({ columns: [table.session, table.id] }),
    index("rounds_in_order").on(table.session, table.position),
    index("rounds_by_id").on(table.id),
    index("rounds_with_denials").on(table.startedAt).where(sql`denials is not null`),
  ],
);

/** Where the assembly of a long live session can be taken up. `position` is that of the first round after it. */
export const checkpoints = sqliteTable(
  "checkpoints",
  {
    session: text().notNull(),
    position: integer().notNull(),
    /** The last evidence that it takes in, and the sum of the ids of all such evidence. */
    evidence: integer().notNull(),
    checksum: integer().notNull(),
    /** The hashes of the names that were given since the checkpoint before, as sorted doubles. */
    names: blob({ mode: "buffer" }).notNull(),
    packed: blob({ mode: "buffer" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.session, table.position] })],
);

/** Sessions with rounds that their alerts, gaps and drift do not take in yet. */
export const unreviewed = sqliteTable("unreviewed", {
  session: text().primaryKey(),
  /** How many rounds they do take in. */
  rounds: integer().notNull(),
  dueAt: integer("due_at").notNull(),
  /** The position of the first round that has changed since the last spot check, and when the next is due. */
  checkFrom: integer("check_from"),
  checkAt: integer("check_at"),
});

/** The requests that count in a session, by the quarter of an hour in which they were made. */
export const spending = sqliteTable(
  "spending",
  {
    session: text().notNull(),
    slot: integer().notNull(),
    requests: integer().notNull(),
    tokens: integer().notNull(),
    cost: real().notNull(),
    unpriced: integer().notNull(),
    undercounted: integer().notNull().default(0),
    estimated: integer().notNull().default(0),
  },
  (table) => [primaryKey({ columns: [table.session, table.slot] })],
);

/** Each session's models that the price library lacks. `pricing` is null where its client reported no cost. */
export const learnedPrices = sqliteTable(
  "learned_prices",
  {
    session: text().notNull(),
    model: text().notNull(),
    at: integer().notNull(),
    pricing: text({ mode: "json" }).$type<Pricing>(),
  },
  (table) => [primaryKey({ columns: [table.session, table.model] })],
);

/** Failed attempts, which have request ids of their own. */
export const retries = sqliteTable(
  "retries",
  { session: text().notNull(), id: text().notNull(), round: text().notNull() },
  (table) => [primaryKey({ columns: [table.session, table.id] }), index("retries_by_id").on(table.id)],
);

/** What each rule and hook did. `step` is a round, or a turn that had none. */
export const rulings = sqliteTable(
  "rulings",
  {
    session: text().notNull(),
    step: text().notNull(),
    isTurn: integer("is_turn", { mode: "boolean" }).notNull(),
    at: integer().notNull(),
    name: text().notNull(),
    path: text(),
    effect: text().notNull(),
    ruling: text({ mode: "json" }).$type<Ruling>().notNull(),
  },
  (table) => [
    index("rulings_by_step").on(table.session, table.step),
    index("rulings_by_name").on(table.name, table.at),
  ],
);

/** The files and commits that each session wrote. `name` is a file's without its folder, or a commit's hash. */
export const writes = sqliteTable(
  "writes",
  {
    session: text().notNull(),
    /** Its round, a space, and a digest of `write`. */
    id: text().notNull(),
    kind: text().$type<Write["kind"]>().notNull(),
    name: text().notNull(),
    write: text({ mode: "json" }).$type<Write>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.session, table.id] }), index("writes_by_name").on(table.kind, table.name)],
);

export const alerts = sqliteTable(
  "alerts",
  {
    id: text().primaryKey(),
    session: text().notNull(),
    kind: text().notNull(),
    at: integer().notNull(),
    alert: text({ mode: "json" }).$type<Alert>().notNull(),
  },
  (table) => [index("alerts_by_session").on(table.session), index("alerts_by_kind").on(table.kind, table.at)],
);

export const sessionHealth = sqliteTable("session_health", {
  session: text().primaryKey(),
  /** Of the session, when this was worked out. */
  revision: integer().notNull(),
  health: text({ mode: "json" }).$type<SessionHealth>().notNull(),
  /** What rules are judged on. It is apart from `health`, which every scan reads. */
  events: packedJson().$type<SessionEvents>(),
  /** What the masker found in the session. Null until a finding quotes it. */
  secrets: text({ mode: "json" }).$type<Find[]>(),
});

/** The distinct texts. The full-text table `text_index`, which Drizzle cannot describe, has a row for each. */
export const texts = sqliteTable("texts", { id: integer().primaryKey(), digest: text().notNull().unique() });

/** Each row of a log that holds a text. Of other facts, which repeat one another, only the first of each session. */
export const textUses = sqliteTable(
  "text_uses",
  {
    text: integer().notNull(),
    session: text().notNull(),
    kind: text().$type<TextKind>().notNull(),
    evidence: integer().notNull(),
    fact: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.text, table.session, table.kind, table.evidence, table.fact] })],
);

/** Those of the texts that are prompts, as the list searches them. */
export const promptTexts = sqliteTable("prompt_texts", { id: integer().primaryKey(), text: text().notNull() });

/** Besides `sessions` itself, the tables that are emptied of a session when it is forgotten or derived anew. */
export const SESSION_TABLES = [
  turns,
  checkpoints,
  unreviewed,
  rounds,
  retries,
  rulings,
  writes,
  alerts,
  sessionHealth,
  spending,
  learnedPrices,
  stale,
];
