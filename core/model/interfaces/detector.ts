import type { Alert } from "../alerts";
import type { Fact, LoadFact } from "../facts";
import type { Round } from "../rounds";
import type { Session } from "../session";
import type { Setting, Snapshot } from "../snapshots";
import type { Contexts } from "./contexts";

/** What a detector looks at. It runs on a live session's latest rounds each time, so it loads texts only where it has cause to. */
export interface Activity {
  session: Session;
  /** In order, and without their content. */
  facts: readonly Fact[];
  load: LoadFact;
  /** The harness files. */
  setting: Setting;
  /** Their copies, the earliest first. */
  snapshots: Snapshot[];
  /** Costly: it rebuilds whole requests. */
  contexts(): Contexts;
  /** Set where it has only the rounds from `until` on. `copies` counts the texts that the main thread was given before. */
  earlier?: { until: number; copies?: Record<string, number> };
}

export interface Threshold {
  standard: number;
  meaning: string;
}

/** An alert as a detector finds it. `key` stays the same while the alert grows, and is unique in its session and kind. */
export type Detection = Omit<Alert, "id" | "family" | "kind" | "at"> & { key: string };

export interface Detector<Name extends string = string> {
  family: Alert["family"];
  kind: string;
  title: string;
  /** When it fires, as one sentence for the manual. */
  description: string;
  /** Its notes show only in their round and in JSON. */
  isQuiet?: true;
  /** Later rounds may take one of its alerts back. */
  mayRetract?: true;
  thresholds: Record<Name, Threshold>;
  detect(activity: Activity, limits: Record<Name, number>): Detection[];
  /** Set where it rebuilds requests, which takes the whole session. The rounds whose figures leave room for an alert. */
  mayRaise?(activity: Activity, limits: Record<Name, number>): Round[];
}
