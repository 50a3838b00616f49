import type { Check } from "../../../health/check";
import { alwaysApproved } from "./always-approved";
import { hookFailing } from "./hook-failing";
import { hookNeverFired } from "./hook-never-fired";
import { hookSlow } from "./hook-slow";
import { hookUnheard } from "./hook-unheard";
import { permissionRuleUnused } from "./permission-rule-unused";
import { recurringPitfall } from "./recurring-pitfall";
import { ruleNeverLoaded } from "./rule-never-loaded";
import { unusedCapability } from "./unused-capability";

export const RECORDED_CHECKS: readonly Check[] = [
  hookFailing,
  hookUnheard,
  hookSlow,
  hookNeverFired,
  ruleNeverLoaded,
  recurringPitfall,
  unusedCapability,
  permissionRuleUnused,
  alwaysApproved,
];
