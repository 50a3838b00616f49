import type { Check } from "../../../../model/interfaces/check";
import { alwaysApproved } from "./always-approved";
import { hookFailing } from "./hook-failing";
import { hookNeverFired } from "./hook-never-fired";
import { hookSlow } from "./hook-slow";
import { hookUnheard } from "./hook-unheard";
import { permissionRuleUnused } from "./permission-rule-unused";
import { redLineBroken } from "./red-line-broken";
import { ruleNeverLoaded } from "./rule-never-loaded";
import { unusedCapability } from "./unused-capability";

export const RECORDED_CHECKS: readonly Check[] = [
  hookFailing,
  hookUnheard,
  hookSlow,
  hookNeverFired,
  redLineBroken,
  ruleNeverLoaded,
  unusedCapability,
  permissionRuleUnused,
  alwaysApproved,
];
