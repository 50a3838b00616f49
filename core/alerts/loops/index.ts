import type { Alert } from "../../vocabulary";
import type { Detector } from "../detector";

export const LOOP_DETECTORS: readonly Detector[] = [];

export function oneAlertPerLoop(alerts: Alert[]): Alert[] {
  return alerts;
}
