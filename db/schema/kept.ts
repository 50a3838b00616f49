// The tables that cannot be made again.

import { blob, index, integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { EvalRun } from "../../core/analysis/evals/vocabulary";
import type { Experiment } from "../../core/analysis/prove/vocabulary";
import type { Channel } from "../../core/model/channels";
import type { Scan } from "../../core/model/health";
import { packedMeta } from "./packed-meta";

// ---- Evidence ----

/** The chunks of one body in order: those listed in each of the `groups` chunks, then the `tail`. */
export interface Manifest {
  groups: number[];
  tail: number[];
}

export const chunks = sqliteTable("chunks", {
  id: integer().primaryKey(),
  hash: blob({ mode: "buffer" }).notNull().unique(),
  deflated: blob({ mode: "buffer" }).notNull(),
});

export const evidence = sqliteTable(
  "evidence",
  {
    id: integer().primaryKey({ autoIncrement: true }),
    digest: blob({ mode: "buffer" }).notNull().unique(),
    channel: text().$type<Channel | "snapshot" | "gap">().notNull(),
    receivedAt: integer("received_at").notNull(),
    /** The `reins run` that recorded it. */
    run: text(),
    meta: packedMeta().notNull(),
    body: text({ mode: "json" }).$type<Manifest>().notNull(),
    reply: text({ mode: "json" }).$type<Manifest>(),
  },
  (table) => [index("evidence_by_run").on(table.run), index("evidence_by_channel").on(table.channel, table.receivedAt)],
);

/** How far each transcript file has been read. */
export const files = sqliteTable("files", {
  path: text().primaryKey(),
  offset: integer().notNull(),
  lines: integer().notNull(),
  /** Size and change times, to skip a file that was not touched. */
  stamp: text().notNull(),
  /** Of the bytes read so far, to notice a rewrite. */
  fingerprint: text().notNull(),
});

// ---- The user's choices ----

/** Alerts that were dismissed, by id, and kinds that were muted, by name. */
export const silenced = sqliteTable("silenced", {
  name: text().primaryKey(),
  /** Of a loop. Its id is that of the round at which it was raised, which moves with the thresholds. */
  session: text(),
  rounds: text({ mode: "json" }).$type<string[]>(),
});

/** What is not to be stored again: each name of a pruned or excluded session, by its digest. */
export const withheld = sqliteTable(
  "withheld",
  {
    name: text().primaryKey(),
    /** Records from after this time are stored. */
    until: integer(),
    /** The digest of the folder in config.json. The row holds only while that is listed. */
    exclusion: text(),
    /** Records that arrived since this time may have been stored, and are yet to be looked for. */
    sweepFrom: integer("sweep_from"),
  },
  (table) => [index("withheld_to_sweep").on(table.sweepFrom)],
);

/** Which repository a session is of. Its folder may be deleted, or have been on another machine. */
export const checkouts = sqliteTable(
  "checkouts",
  {
    session: text().primaryKey(),
    /** The working folder that the answer is for. */
    folder: text().notNull(),
    repository: text(),
    root: text(),
    /** The user tied it, the disk showed it, or only its clues can tell. */
    basis: text().$type<"user" | "disk" | "clues">().notNull(),
    /** The digest of the repositories against which its clues were last tried. */
    tried: text(),
  },
  (table) => [index("checkouts_by_basis").on(table.basis, table.repository, table.tried)],
);

// ---- Health scans ----

/** A scan is added when its findings differ from the last. Otherwise it replaces that one, which keeps its `since`. */
export const scans = sqliteTable(
  "scans",
  {
    id: integer().primaryKey(),
    project: text().notNull(),
    since: integer().notNull(),
    scan: text({ mode: "json" }).$type<Scan>().notNull(),
  },
  (table) => [index("scans_by_project").on(table.project, table.id)],
);

export const evalRuns = sqliteTable(
  "eval_runs",
  {
    id: integer().primaryKey(),
    project: text().notNull(),
    run: text({ mode: "json" }).$type<EvalRun>().notNull(),
  },
  (table) => [index("eval_runs_by_project").on(table.project, table.id)],
);

// ---- Experiments: kept as long as their session ----

export const experiments = sqliteTable(
  "experiments",
  {
    id: text().primaryKey(),
    session: text().notNull(),
    round: text().notNull(),
    at: integer().notNull(),
    experiment: text({ mode: "json" }).$type<Experiment>().notNull(),
  },
  (table) => [index("experiments_by_round").on(table.round), index("experiments_by_session").on(table.session)],
);

// ---- Export ----

/** One row: the random name by which this store knows its own exports when they come back. */
export const identity = sqliteTable("identity", { id: text().primaryKey() });

/** The backends that sessions are forwarded to, each by the digest of its address, and since when. */
export const backends = sqliteTable("backends", { id: text().primaryKey(), since: integer().notNull() });

/** The spans of a session that a backend has acknowledged. */
export const forwarded = sqliteTable(
  "forwarded",
  {
    backend: text().notNull(),
    session: text().notNull(),
    spans: text({ mode: "json" }).$type<string[]>().notNull(),
    /** Of the session, when nothing of it was left to send. */
    revision: integer().notNull(),
  },
  (table) => [primaryKey({ columns: [table.backend, table.session] })],
);
