import type { Alert } from "../../model/alerts";
import type { Gap } from "../../model/gaps";
import type { Activity, Detector } from "../../model/interfaces/detector";
import { compareText } from "../../util/collections";
import { digest } from "../../util/digest";
import { errorMessage, preview } from "../../util/text";
import { LOOP_DETECTORS, oneAlertPerLoop } from "./loops";
import { PITFALL_DETECTORS } from "./pitfalls";
import { PROJECT_DETECTORS } from "./project";

export const DETECTORS: readonly Detector[] = [...LOOP_DETECTORS, ...PITFALL_DETECTORS, ...PROJECT_DETECTORS];

/** By kind, the thresholds that the user changed. */
export type Limits = Record<string, Record<string, number> | undefined>;

function limitsOf({ kind, thresholds }: Detector, limits: Limits): Record<string, number> {
  const standard = Object.fromEntries(Object.entries(thresholds).map(([name, { standard }]) => [name, standard]));
  return { ...standard, ...limits[kind] };
}

function alertsOf(detector: Detector, activity: Activity, limits: Limits): Alert[] {
  const { family, kind } = detector;
  const { id, rounds, startedAt } = activity.session;
  return detector.detect(activity, limitsOf(detector, limits)).map(({ key, ...found }) => ({
    id: digest([id, kind, key].join("\0")),
    family,
    kind,
    ...found,
    at: rounds.find((round) => round.id === found.round)?.startedAt ?? startedAt,
  }));
}

/** In the order in which they were raised. A detector that throws costs only its own, and is reported. */
export function detectAlerts(
  activity: Activity,
  limits: Limits,
  report?: (gap: Gap) => void,
  detectors = DETECTORS,
): Alert[] {
  const found = detectors.flatMap((detector) => {
    try {
      return alertsOf(detector, activity, limits);
    } catch (error) {
      const message = `The ${detector.kind} detector failed, so its alerts are missing: ${preview(errorMessage(error))}`;
      report?.({ cause: "detector_failed", count: 1, message, certainty: "reported" });
      return [];
    }
  });
  return oneAlertPerLoop(found).sort((a, b) => a.at - b.at || compareText(a.id, b.id));
}

/** What a session's latest rounds show by themselves. It is a reason to look at the whole session, and no more. */
export function suspectAlerts(activity: Activity, limits: Limits): Alert[] {
  const detectors = DETECTORS.filter(({ isQuiet, mayRaise }) => !isQuiet && !mayRaise);
  return detectAlerts(activity, limits, undefined, detectors).filter(({ level }) => level === "alert");
}

/** The rounds at which the detectors that `suspectAlerts` leaves out may raise an alert. */
export function doubtfulRounds(activity: Activity, limits: Limits): string[] {
  const rounds = DETECTORS.flatMap((detector) => detector.mayRaise?.(activity, limitsOf(detector, limits)) ?? []);
  return rounds.map(({ id }) => id);
}

export const mayBeRetracted = ({ kind, level }: Alert): boolean =>
  level === "alert" && DETECTORS.some((detector) => detector.kind === kind && detector.mayRetract);
