import type { Detector } from "../detector";
import { WORK_PITFALLS } from "./work";

export const PITFALL_DETECTORS: readonly Detector[] = [...WORK_PITFALLS];
