import type { Detector } from "../detector";

export const PROJECT_DETECTORS: readonly Detector[] = [];
