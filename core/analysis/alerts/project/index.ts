import type { Detector } from "../../../model/interfaces/detector";
import { brokenLesson } from "./broken-lesson";
import { knownPitfall } from "./known-pitfall";
import { lintRule } from "./lint-rule";

export const PROJECT_DETECTORS: readonly Detector[] = [lintRule, knownPitfall, brokenLesson];
