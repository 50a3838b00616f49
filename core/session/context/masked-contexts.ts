// A session as it may leave: whatever is read through it is masked, before anything can cut or search it.

import type { TracedContext } from "../../model/context";
import type { Ref } from "../../model/evidence";
import type { Fact, LoadFact } from "../../model/facts";
import type { Round } from "../../model/rounds";
import { remembered } from "../../util/memo";
import type { Masker } from "../../util/secrets/masker";
import { type Run, SessionContexts } from "./session-contexts";

function maskedLoader(load: LoadFact, masker: Masker): LoadFact {
  const masked = new WeakMap<Fact, Fact>();
  return (ref) => {
    const fact = load(ref);
    return fact && remembered(masked, fact, () => masker.maskData(fact));
  };
}

export class MaskedContexts extends SessionContexts {
  private readonly rounds: Map<string, Round>;
  private readonly masked = new WeakMap<TracedContext, TracedContext>();

  /** `masker` knows the secrets of the whole session, and so also the starts of them at which its previews end. */
  constructor(
    private readonly plain: SessionContexts,
    known: Fact[],
    readonly masker: Masker,
  ) {
    super(masker.maskData(plain.session), known, maskedLoader(plain.load, masker));
    this.rounds = new Map(plain.session.rounds.map((round) => [round.id, round]));
  }

  override runFrom(first: Round): Run {
    const run = this.plain.runFrom(this.rounds.get(first.id) ?? first);
    for (const step of run.earlier) step.system &&= this.masker.maskData(step.system);
    return run;
  }

  /** A part of a request is not enough to mask it by. */
  override outlineOf(): undefined {
    return undefined;
  }

  /** A request is rebuilt from the records as they are, as they name one another by hashes. */
  override of(round: Round, attempt?: Ref): TracedContext {
    const context = this.plain.of(this.rounds.get(round.id) ?? round, attempt);
    return remembered(this.masked, context, () => this.masker.maskData(context));
  }
}
