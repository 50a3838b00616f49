// Assembles one stale session and saves it: whole, or from its latest checkpoint that still holds.

import { and, eq, sql } from "drizzle-orm";
import { detectAlerts, doubtfulRounds, suspectAlerts } from "../../core/analysis/alerts";
import { startOfStretch } from "../../core/analysis/alerts/loops/nudges";
import type { Fact } from "../../core/model/facts";
import { type Assembly, assembleSession, type Detect } from "../../core/session/assemble";
import type { Earlier } from "../../core/session/assemble/earlier";
import { type Assemble, type Checkpoint, type Made, nextCheckpoint, resume } from "../../core/session/checkpoints";
import type { Spacing } from "../../core/session/checkpoints/cut";
import { firstOf } from "../../core/util/collections";
import { errorMessage } from "../../core/util/text";
import { extentOf } from "../evidence/extent";
import { factLoader, isHeld, sessionFacts } from "../evidence/facts";
import { problems, stale } from "../schema";
import { loadSummary } from "../sessions";
import { type KeptCheckout, keepCheckout, placementOf } from "../sessions/checkouts";
import { keepAssembled } from "../sessions/contexts";
import { heldRounds } from "../sessions/copies";
import { priceBook, saveLearnedPrices } from "../sessions/prices";
import { placeRulings } from "../sessions/rulings";
import { loadTurns } from "../sessions/turns";
import type { Settings } from "../store/config";
import { isDatabaseFault, perStore, type Store, writing } from "../store/connection";
import { checkpointsOf, dropCheckpointsAfter, keepCheckpoint } from "./checkpoints";
import { isUnreviewed, noteReviewed, planReview, type Spotted } from "./reviews";
import { packRoundsAhead } from "./save-rounds";
import { saveLatest, saveSession } from "./save-session";

/** How many rounds of a stretch a spot check takes in before the new ones. */
const LOOK_BACK = 200;

const statements = perStore((store) => {
  const ofSession = eq(stale.session, sql.placeholder("session"));
  return {
    mark: store.select().from(stale).where(ofSession).prepare(),
    unmark: store
      .delete(stale)
      .where(and(ofSession, eq(stale.evidence, sql.placeholder("evidence"))))
      .prepare(),
  };
});

type Mark = typeof stale.$inferSelect;

class Assembler {
  /** The answer to which repository it is of, where that is to be kept. */
  checkout?: KeptCheckout;

  constructor(
    private readonly store: Store,
    private readonly mark: Mark,
    private readonly settings: Settings,
  ) {}

  readonly whole = (known: Fact[]): Assembly =>
    this.assemble(known, (activity, report) => detectAlerts(activity, this.settings.limits, report));

  readonly latest = (known: Fact[], earlier: Earlier): Assembly =>
    this.assemble(known, (activity) => suspectAlerts(activity, this.settings.limits), earlier);

  readonly trial = (known: Fact[], earlier: Earlier): Assembly => this.assemble(known, () => [], earlier);

  /** The ids of the rounds at which the detectors that need the whole session may raise an alert. */
  doubtful: string[] = [];

  readonly spot = (known: Fact[], earlier: Earlier): Assembly =>
    this.assemble(
      known,
      (activity) => {
        this.doubtful = doubtfulRounds(activity, this.settings.limits);
        return suspectAlerts(activity, this.settings.limits);
      },
      earlier,
    );

  private assemble(known: Fact[], detect: Detect, earlier?: Earlier): Assembly {
    const { store, settings } = this;
    const { session, evidence } = this.mark;
    // Looking for clues to its repository takes the whole session, so that waits for the review too.
    const hasNews = !earlier && (evidence > 0 || isUnreviewed(store, session));
    const assembly = assembleSession(
      known,
      factLoader(store),
      detect,
      (reported, isImported) => {
        const { placement, toKeep } = placementOf(store, session, reported, { isImported, hasNews });
        this.checkout = toKeep;
        return placement;
      },
      priceBook(store, session, settings.prices),
      earlier,
    );
    // All its facts may have moved to another session.
    assembly.session.id = session;
    return assembly;
  }
}

interface Outcome {
  known: Fact[];
  assembly: Assembly;
  from?: Checkpoint;
}

function fromCheckpoint(store: Store, session: string, assemble: Assemble, open?: number): Outcome | undefined {
  for (const { checkpoint, closed, fresh } of checkpointsOf(store, session, open)) {
    const assembly = resume(checkpoint, closed, fresh, assemble);
    if (assembly) return { known: [...checkpoint.facts, ...fresh], assembly, from: checkpoint };
  }
  return undefined;
}

function save(store: Store, { known, assembly, from }: Outcome): void {
  const { session } = assembly;
  if (from) {
    dropCheckpointsAfter(store, session.id, from.earlier.size.rounds);
    const growth = saveLatest(store, assembly, from.earlier.size);
    placeRulings(
      store,
      session,
      known,
      factLoader(store),
      [...growth.changed, ...session.turns].map(({ id }) => id),
    );
    planReview(store, growth);
    return;
  }
  const firstChanged = saveSession(store, assembly);
  if (firstChanged !== undefined) dropCheckpointsAfter(store, session.id, firstChanged);
  placeRulings(store, session, known, factLoader(store));
  saveLearnedPrices(store, assembly);
  noteReviewed(store, session.id);
  if (isHeld(store, session.id)) keepAssembled(store, assembly, known);
}

/** What it returns saves the result, under the write lock. */
function prepare(store: Store, mark: Mark, settings: Settings, live?: Spacing): () => void {
  const { session } = mark;
  const assembler = new Assembler(store, mark, settings);
  // Any other mark is for a change of the settings or the repository, which bears on all its rounds.
  const isGrowing = live && mark.evidence > 0 && (loadSummary(store, session)?.counts.rounds ?? 0) >= live.first;
  const resumed = isGrowing ? fromCheckpoint(store, session, assembler.latest) : undefined;
  const known = resumed?.known ?? sessionFacts(store, session);
  const outcome = resumed ?? { known, assembly: assembler.whole(known) };
  const cutLeaving = (spacing: Spacing, times: number): Made | undefined =>
    nextCheckpoint(known, outcome.assembly, resumed?.from, assembler.trial, { ...spacing, open: spacing.open * times });
  // Without any checkpoint the next round would be assembled whole too, so one further back is worth trying.
  const made = isGrowing ? firstOf(resumed ? [1] : [1, 4, 16], (times) => cutLeaving(live, times)) : undefined;
  const extent = made && extentOf(store, session);
  if (isHeld(store, session)) packRoundsAhead(outcome.assembly.session.rounds);
  return () => {
    if (assembler.checkout) keepCheckout(store, assembler.checkout);
    if (isGrowing && !resumed) dropCheckpointsAfter(store, session, 0);
    save(store, outcome);
    if (made && extent) keepCheckpoint(store, session, extent, made);
  };
}

/** With `live`, a long session is assembled from a checkpoint, and its review is left for later. */
export function assemble(store: Store, session: string, settings: Settings, live?: Spacing): void {
  // Whatever is read after the mark is dropped with it, should the session change meanwhile.
  const mark = statements(store).mark.get({ session });
  if (!mark) return;
  const settle = (work: () => void): void =>
    writing(store, () => {
      if (statements(store).unmark.run(mark).changes > 0) work();
    });
  try {
    settle(prepare(store, mark, settings, live));
  } catch (error) {
    if (isDatabaseFault(error)) throw error;
    // The fault may be one of a checkpoint alone.
    if (live) return assemble(store, session, settings);
    const message = `Could not assemble session ${session}: ${errorMessage(error)}`;
    settle(() => {
      store.insert(problems).values({ evidence: mark.evidence, message }).run();
      noteReviewed(store, session);
    });
  }
}

/** Assembles the rounds from a position on, with the start of their stretch, and saves nothing. */
export function spot(store: Store, session: string, from: number, settings: Settings): Spotted | undefined {
  const assembler = new Assembler(store, { session, evidence: 0 }, settings);
  const earliest = Math.max(0, from - LOOK_BACK);
  const times = heldRounds(store, session, earliest).map(({ startedAt }) => startedAt);
  const since = startOfStretch(loadTurns(store, session), times[from - earliest] ?? 0);
  // A round is compared with the one before it.
  const start = Math.min(from - 1, earliest + times.findIndex((at) => at >= since));
  try {
    const { assembly, from: checkpoint } = fromCheckpoint(store, session, assembler.spot, start) ?? {};
    if (!assembly || !checkpoint) return undefined;
    const ids = assembly.session.rounds.map(({ id }) => id);
    const changed = new Set(ids.slice(from - checkpoint.earlier.size.rounds));
    return { rounds: new Set(ids), changed, suspects: assembly.session.alerts, doubtful: assembler.doubtful };
  } catch (error) {
    if (isDatabaseFault(error)) throw error;
    // The review will meet the fault too, and report it.
    return undefined;
  }
}
