import type { Detector } from "../detector";

export const PITFALL_DETECTORS: readonly Detector[] = [];
