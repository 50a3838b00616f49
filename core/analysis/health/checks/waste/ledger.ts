// Adds up one session's savings, by kind and subject.

import type { Round } from "../../../../model/rounds";
import { type Amount, added, NOTHING, type Saving, type SavingKind } from "../../../../model/waste";
import { remembered } from "../../../../util/memo";

export function weightOf({ cost, unpriced }: Amount): number {
  return cost + unpriced / 1e6;
}

export class Ledger {
  private readonly rows = new Map<string, Saving>();
  private readonly heaviest = new Map<Saving, number>();

  row(kind: SavingKind, subject = ""): Saving {
    return remembered(this.rows, `${kind} ${subject}`, () => ({ kind, subject, times: 0, spared: NOTHING }));
  }

  spare(row: Saving, amount: Amount, round: Round, text: string, times = 1): void {
    row.times += times;
    row.spared = added([row.spared, amount]);
    row.hadOccasion = true;
    if (weightOf(amount) < (this.heaviest.get(row) ?? 0)) return;
    this.heaviest.set(row, weightOf(amount));
    row.example = { at: round.startedAt, round: round.id, text };
  }

  pay(row: Saving, amount: Amount): void {
    row.price = { ...added([row.price, amount]), times: (row.price?.times ?? 0) + 1 };
  }

  all(): Saving[] {
    return [...this.rows.values()];
  }
}
